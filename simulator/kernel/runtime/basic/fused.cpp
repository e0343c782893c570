// The vector calls that take several steps.
#include <iterator>

#include "common.h"

namespace opsmith::basic {
namespace {

// By Fused.
constexpr const char* NAMES[] = {"AddReluCast",
                                 "SubReluCast",
                                 "MulCast",
                                 "MulsCast",
                                 "AddDeqRelu",
                                 "MulAddRelu",
                                 "AbsSub",
                                 "ExpSub",
                                 "Abs of a complex tensor",
                                 "ShiftRight with rounding",
                                 "Truncate"};
static_assert(std::size(NAMES) == size_t(Fused::Truncate) + 1);

// One repeat of a call, with room for its intermediate results.
class Steps {
public:
    Steps(const Call& call, int lanes) : call(call), lanes(lanes) {}

    Elements apply(Primitive primitive, std::initializer_list<Elements> sources)
    {
        const Elements result = room(sources.begin()->type);
        basic::apply(call, primitive, result, sources, lanes);
        return result;
    }
    Elements cast(const Elements& source, DType type, Rounding rounding = Rounding::RINT,
                  Formula::Method method = Formula::CONVERT)
    {
        const bool clamps = chipMode().saturates && type == DType::float16;
        const Formula formula = {
            Primitive::cast, {}, rounding, {clamps || isInteger(type), clamps}, method, core->registers.dequantScale};
        const Elements result = room(type);
        computeLanes(call, formula, result, &source, 1, lanes);
        return result;
    }
    // The real or the imaginary parts.
    Elements part(const Elements& source, int which)
    {
        const Elements result = room(partOf(source.type));
        moveElements(call, result.bytes, source.bytes, lanes * sizeOf(source.type), sizeOf(result.type), lanes,
                     [&](int lane) { return 2 * lane + which; });
        return result;
    }
    // Unlike a Cast to the same dtype, this keeps -0.
    Elements roundToWhole(const Elements& source, Rounding rounding)
    {
        const Elements wide = cast(source, DType::float32);
        opsmith::roundToWhole(rounding, wide.bytes.as<float>(), lanes);
        return cast(wide, source.type);
    }

private:
    Elements room(DType type) { return {rooms[used++].bytes(), type}; }

    const Call& call;
    int lanes, used = 0;
    Staging<8 * REPEAT_BYTES> rooms[6];
};

// `old` is what the target holds.
Elements evaluate(Steps& steps, Fused kind, const Elements& old, const Elements& a, const Elements& b)
{
    using P = Primitive;
    const DType type = old.type;
    // A narrow sum or product is not rounded before its conversion.
    auto widened = [&](const Elements& source) {
        return sizeOf(source.type) == 2 ? steps.cast(source, DType::float32) : source;
    };
    switch (kind) {
        case Fused::AddReluCast: return steps.cast(steps.apply(P::add_relu, {widened(a), widened(b)}), type);
        case Fused::SubReluCast: return steps.cast(steps.apply(P::subtract_relu, {widened(a), widened(b)}), type);
        case Fused::MulCast: return steps.cast(steps.apply(P::multiply, {a, b}), type);
        case Fused::MulsCast: return steps.cast(steps.apply(P::multiply, {a, b}), type, Rounding::ROUND);
        case Fused::AddDeqRelu:
            return steps.apply(P::relu,
                               {steps.cast(steps.apply(P::add, {a, b}), type, Rounding::RINT, Formula::SCALED)});
        case Fused::MulAddRelu: return steps.apply(P::relu, {steps.apply(P::fma, {a, old, b})});
        case Fused::AbsSub: return steps.apply(P::abs, {steps.apply(P::subtract, {a, b})});
        case Fused::ExpSub:
            return steps.cast(steps.apply(P::exp, {steps.apply(P::subtract, {widened(a), widened(b)})}), type);
        case Fused::ComplexAbs: {
            const Elements real = steps.part(a, 0), imaginary = steps.part(a, 1);
            const Elements squares[] = {steps.apply(P::multiply, {real, real}),
                                        steps.apply(P::multiply, {imaginary, imaginary})};
            return steps.apply(P::sqrt, {steps.apply(P::add, {squares[0], squares[1]})});
        }
        case Fused::RoundedShift: {
            const uint64_t one = 1, shorter = *b.bytes.as<uint64_t>() - 1;
            if (!*b.bytes.as<uint64_t>()) return a;
            const Elements lastOut = steps.apply(P::right_shift, {a, scalarOf(shorter, type)});
            return steps.apply(P::add, {steps.apply(P::right_shift, {a, b}),
                                        steps.apply(P::bitwise_and, {lastOut, scalarOf(one, type)})});
        }
        case Fused::Truncate: return steps.roundToWhole(a, Rounding(*b.bytes.data - 1));
    }
    return old;
}

}  // namespace

void fused(Fused kind, const Operand& target, const Operand& a, const Operand& b, const Extent& extent, Site site)
{
    const Call call = beginCall(NAMES[int(kind)], VECTOR, site);
    requireInstruction(call, a.type);
    const Repeats repeats = resolveExtent(call, extent, std::max(bitsOf(target.type), bitsOf(a.type)));
    if (!repeats.count) return;
    Staging<REPEAT_BYTES> rooms[3];
    const Operand* operands[] = {&a, &b, &target};
    Window windows[3];
    Elements lanes[3];
    for (int i = 0; i < 3; ++i) {
        const Operand& operand = *operands[i];
        const int size = sizeOf(operand.type);
        lanes[i] = {rooms[i].bytes(), operand.type};
        if (!operand.view) {
            lanes[i] = scalarOf(operand.scalar, operand.type);
        } else if (operand.isSingle) {
            lanes[i] = {access(call, *operand.view, {0, size}, Use::READ, size), operand.type, true};
        } else if (!(windows[i] = Window(call, operand, repeats, &operand == &target ? Use::WRITE : Use::READ))) {
            return;
        }
        if (!lanes[i].bytes) return;
    }
    for (int i = 0; i < 2; ++i) {
        if (windows[i]) checkOverlap(call, windows[2], windows[i], repeats);
    }
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat) {
        const int count = repeats.lanesIn(repeat);
        for (int i = 0; i < (kind == Fused::MulAddRelu ? 3 : 2); ++i) {
            if (windows[i]) windows[i].read(call, repeat, count, lanes[i].bytes);
        }
        Steps steps(call, count);
        windows[2].write(call, repeat, repeats, evaluate(steps, kind, lanes[2], lanes[0], lanes[1]).bytes);
    }
}

void multiplyWide(const View& low, const View& high, const Operand& a, const Operand& b, int64_t count, Site site)
{
    const Call call = beginCall("Mull", VECTOR, site);
    if (!requireInstruction(call, a.type) || sizeOf(a.type) != 4 || !countsWork(call, a.type, count)) return;
    const Span span = {0, 4 * count};
    const Bytes left = access(call, *a.view, span, Use::READ), right = access(call, *b.view, span, Use::READ);
    const Bytes to[] = {access(call, low, span, Use::WRITE), access(call, high, span, Use::WRITE)};
    if (!left || !right || !to[0] || !to[1]) return;
    const Scratch room(8 * count);
    const DType wide = a.type == DType::int32 ? DType::int64 : DType::uint64;
    apply(call, Primitive::multiply, {room.bytes(), wide}, {{left, a.type}, {right, a.type}}, count);
    for (int side = 0; side < 2; ++side)
        moveElements(call, to[side], room.bytes(), 8 * count, 4, count, [&](int64_t i) { return 2 * i + side; });
}

void requantize(const Operand& target, const Operand& source, bool byLane, bool toHighHalf, const Extent& extent,
                Site site)
{
    constexpr int PER_BLOCK = BLOCK_BYTES / 2;
    const Call call = beginCall("CastDequant", VECTOR, site);
    requireInstruction(call, source.type);
    const Repeats repeats = resolveExtent(call, extent, 16);
    if (!repeats.count) return;
    Operand blocks = target;
    blocks.type = DType::int16;
    Repeats filled = repeats;
    filled.lanes = divideUp(repeats.lanes, PER_BLOCK) * PER_BLOCK;
    filled.lastLanes = divideUp(repeats.lastLanes, PER_BLOCK) * PER_BLOCK;
    const Window from(call, source, repeats, Use::READ), to(call, blocks, filled, Use::WRITE);
    const Bytes words = byLane ? access(call, core->registers.requantizations, {0, 8 * PER_BLOCK}, Use::READ)
                               : scalarOf(core->registers.requantization, DType::uint64).bytes;
    Staging<REPEAT_BYTES> given;
    for (int64_t repeat = 0; from && to && words && repeat < repeats.count; ++repeat) {
        from.read(call, repeat, repeats.lanesIn(repeat), given.bytes());
        for (int lane = 0; lane < repeats.lanesIn(repeat); ++lane) {
            if (!repeats.isActive(lane)) continue;
            // The scale keeps 10 bits of its mantissa, and the product and the offset have 9 bits.
            const uint64_t word = words.as<uint64_t>()[byLane ? lane % PER_BLOCK : 0];
            const float product =
                given.bytes().as<int16_t>()[lane] * __builtin_bit_cast(float, uint32_t(word & 0xFFFFE000));
            const int sum =
                int(std::clamp(__builtin_nearbyintf(product), -256.0f, 255.0f)) + (int64_t(word << 18) >> 55);
            const Bytes result = to.bytes + (repeat * to.repeatStride + lane / PER_BLOCK * to.blockStride +
                                             (toHighHalf ? PER_BLOCK : 0) + lane % PER_BLOCK);
            *result.data = word >> 46 & 1 ? std::clamp(sum, -128, 127) : std::clamp(sum, 0, 255);
            const Origin origin = originOf(call, given.bytes(), 2 * lane, 2);
            if (origin) {
                markUndefined(result, 1, origin);
            } else {
                markDefined(result, 1);
            }
        }
    }
}

}  // namespace opsmith::basic
