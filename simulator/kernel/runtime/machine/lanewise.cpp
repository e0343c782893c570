// The tensor calls that work lane by lane.
#include "local_access.h"
#include "overlap.h"
#include "scalar.h"
#include "support.h"

namespace opsmith {
namespace {

// A repeat of the narrowest type has this many lanes, and widening them takes no more than a repeat's bytes.
using Repeat = Staging<REPEAT_BYTES>;

bool mayAccumulate(Primitive primitive)
{
    using P = Primitive;
    constexpr P LISTED[] = {P::add, P::subtract, P::multiply, P::maximum, P::minimum, P::add_relu, P::subtract_relu};
    return std::count(std::begin(LISTED), std::end(LISTED), primitive);
}

// Whether one pass over all lanes gives what the chip gives repeat by repeat: the operands are apart, or coincide.
bool isIndependent(const Window& target, const Window& source, const Repeats& repeats)
{
    const int64_t ahead = source.bytes.data - target.bytes.data, count = repeats.elements();
    if (ahead >= packedSize(target.type, count) || -ahead >= packedSize(source.type, count)) return true;
    return ahead == 0 && bitsOf(target.type) == bitsOf(source.type);
}

constexpr int64_t SCALAR_START = -1;

// Most calls are plain: packed lanes of whole bytes, well inside their buffers, with no junk and no partial overlap,
// and of one dtype unless they cast. For any other this returns false, and has changed nothing.
template <int count, bool isCast = false>
[[gnu::noinline, gnu::flatten]] bool runPlain(const Call& call, const Formula& formula, const Operand& result,
                                              const Operand* operands, int64_t lanes)
{
    LocalMemory& memory = core->memory(Space::UB);
    uint8_t *const data = memory.bytes.data, *const junk = memory.bytes.junk;
    const int64_t size = bitsOf(result.type) >> 3, sourceSize = isCast ? bitsOf(operands->type) >> 3 : size;
    if (!size || !sourceSize || result.isStrided || memory.overflowSite || setup.isTimeOnly) return false;
    const int64_t out = result.view->address - data, written = lanes * size, read = lanes * sourceSize;
    if (out % BLOCK_BYTES || written > result.view->bytes || !isSound(*result.view, out, written)) return false;
    int64_t starts[count];
    JunkSearch search;
#pragma GCC unroll 3
    for (int i = 0; i < count; ++i) {
        const Operand& operand = operands[i];
        if (!isCast && operand.type != result.type) return false;
        starts[i] = SCALAR_START;
        if (!operand.view) continue;
        const int64_t start = starts[i] = operand.view->address - data;
        if (operand.isStrided || operand.isSingle || start % BLOCK_BYTES) return false;
        if (start < out + written && out < start + read && (start != out || read != written)) return false;
        if (read > operand.view->bytes || !isSound(*operand.view, start, read)) return false;
        search.add(junk + start, read);
    }
    if (search.hasFound()) return false;

    alignas(32) uint8_t scalars[count][CHUNK_LANES * sizeof(uint64_t)];
    const Access reading = accessBy(VECTOR, Use::READ, call.site), writing = accessBy(VECTOR, Use::WRITE, call.site);
#pragma GCC unroll 3
    for (int i = 0; i < count; ++i) {
        if (starts[i] != SCALAR_START) {
            logUsualAccess(call, memory.log, *operands[i].view, starts[i], starts[i] + read, reading);
        } else {
            fillLanes(scalars[i], (const uint8_t*)&operands[i].scalar, size, std::min<int64_t>(lanes, CHUNK_LANES));
        }
    }
    logUsualAccess(call, memory.log, *result.view, out, out + written, writing);
    memset(junk + out, 0, written);
    for (int64_t first = 0; first < lanes; first += CHUNK_LANES) {
        const int chunk = std::min<int64_t>(lanes - first, CHUNK_LANES);
        const void* in[3] = {};
#pragma GCC unroll 3
        for (int i = 0; i < count; ++i)
            in[i] = starts[i] == SCALAR_START ? scalars[i] : data + starts[i] + first * sourceSize;
        if (isCast) {
            computeValues(formula, result.type, data + out + first * size, &operands->type, in, chunk);
        } else {
            compute(formula.primitive, result.type, formula.mode, data + out + first * size, in, chunk);
        }
    }
    const int widest = std::max(size, sourceSize);
    resetMask();
    countVectorCall(call, lanes, uint64_t(lanes * widest + REPEAT_BYTES - 1) / REPEAT_BYTES,
                    REPEAT_BYTES >> __builtin_ctz(widest), timing::paceOfSources(operands, count));
    return true;
}

[[gnu::noinline]] void runRepeats(const Call& call, const Formula& formula, const Operand& result,
                                  const Operand* operands, int count, const Extent& extent)
{
    int widest = bitsOf(result.type);
    for (int i = 0; i < count; ++i) widest = std::max(widest, bitsOf(operands[i].type));
    const Repeats repeats = resolveExtent(call, extent, widest, 255, timing::paceOfOperands(result, operands, count));
    if (!repeats.count) return;
    Window windows[3];
    Elements sources[3];
    bool isUsable = true, isOnePass = !repeats.hasHoles;
    for (int i = 0; i < count; ++i) {
        const Operand& operand = operands[i];
        if (!operand.view) {
            sources[i] = {{(uint8_t*)&operand.scalar, nullptr, nullptr, REGISTER, true}, operand.type, true};
            continue;
        }
        if (operand.isSingle) {
            const int size = sizeOf(operand.type);
            sources[i] = {access(call, *operand.view, {0, size}, Use::READ, size), operand.type, true};
            isUsable &= bool(sources[i].bytes);
            continue;
        }
        windows[i] = Window(call, operand, repeats, Use::READ);
        sources[i] = {windows[i].bytes, operand.type};
        isUsable &= bool(windows[i]);
        isOnePass &= windows[i].isPacked;
    }
    const Window target(call, result, repeats, Use::WRITE);
    if (!isUsable || !target) return;

    isOnePass &= target.isPacked;
    for (int i = 0; isOnePass && i < count; ++i) {
        if (!sources[i].isScalar) isOnePass = isIndependent(target, windows[i], repeats);
    }
    if (isOnePass) return computeLanes(call, formula, {target.bytes, result.type}, sources, count, repeats.elements());

    for (int i = 0; i < count; ++i) {
        // Axpy and its kin read their own result.
        if (sources[i].isScalar || (formula.primitive == Primitive::fma && operands[i].view == result.view)) continue;
        checkOverlap(call, target, windows[i], repeats, i == 1 && mayAccumulate(formula.primitive));
    }
    Repeat rooms[3], staged;
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat) {
        const int lanes = repeats.lanesIn(repeat);
        for (int i = 0; i < count; ++i) {
            if (sources[i].isScalar) continue;
            sources[i].bytes = rooms[i].bytes();
            windows[i].read(call, repeat, lanes, sources[i].bytes);
        }
        // A last, partial byte keeps its other lanes.
        if (lanes * bitsOf(result.type) % 8) target.read(call, repeat, lanes, staged.bytes());
        computeLanes(call, formula, {staged.bytes(), result.type}, sources, count, lanes);
        target.write(call, repeat, repeats, staged.bytes());
    }
}

[[gnu::always_inline]] inline void run(const Call& call, const Formula& formula, const Operand& result,
                                       const Operand* operands, int count, const Extent& extent)
{
    const int64_t lanes = extent.count;
    if (extent.form == Extent::COUNT && extent.setsMask && lanes > 0 && lanes < INT32_MAX &&
        (formula.primitive == Primitive::cast ? runPlain<1, true>(call, formula, result, operands, lanes)
         : count == 1                         ? runPlain<1>(call, formula, result, operands, lanes)
         : count == 2                         ? runPlain<2>(call, formula, result, operands, lanes)
                                              : runPlain<3>(call, formula, result, operands, lanes)))
        return;
    runRepeats(call, formula, result, operands, count, extent);
}

void checkShift(const Call& call, const Operand& distance)
{
    static const bool takesAnyDistance = setupNumber("npu_arch") > 3000;
    const int bits = bitsOf(distance.type);
    const bool isNegative = kindOf(distance.type) == Kind::INT && distance.scalar >> (bits - 1);
    if (distance.view || (!isNegative && (takesAnyDistance || distance.scalar <= uint64_t(bits)))) return;
    fault("invalid_argument", call.site, "%s is given a distance that is %s; %s takes 0 to %d", call.name,
          isNegative ? "negative" : "too long", nameOf(distance.type), bits);
}

// On most chips a comparison ignores the mask, and with a count skips what is left after the last whole repeat.
Extent comparedExtent(const Call& call, const Lanewise& instruction)
{
    Extent extent = instruction.extent;
    static const bool takesAnyCount = setupNumber("compares_any_count");
    if (extent.form == Extent::LEADING_LANES && takesAnyCount) return extent;
    if (extent.form != Extent::COUNT) return {Extent::EVERY_LANE, false, 0, extent.repeats};
    const DType type = instruction.sources[0].type;
    const int64_t skipped = takesAnyCount ? 0 : extent.count % (REPEAT_BYTES / sizeOf(type));
    if (skipped) {
        fault("partial_repeat", call.site,
              "%s is given {n:%ld} elements of %s, which is not a multiple of 256 B, so it skips the last %ld; round "
              "the count up",
              call.name, extent.count, nameOf(type), skipped);
    }
    extent.count -= skipped;
    return extent;
}

}  // namespace

void lanewise(const Lanewise& instruction, Site site, bool keepsSubnormals)
{
    const Call call = beginCall(instruction.name, VECTOR, site);
    const Primitive primitive = instruction.primitive;
    Formula formula = {primitive, chipMode()};
    if (keepsSubnormals) formula.mode.flushesSubnormals = false;
    const DType type = instruction.sources[0].type;
    for (int i = 0; i < instruction.sourceCount; ++i) {
        const Operand& source = instruction.sources[i];
        if (!source.view) checkScalarIsSet(source.scalar, packedSize(source.type, 1), call.site);
    }
    if (!givesBool(primitive)) {
        requireInstruction(call, type);
        if (primitive == Primitive::left_shift || primitive == Primitive::right_shift)
            checkShift(call, instruction.sources[1]);
        // Select takes scratch space unless every repeat uses the same bits.
        if (primitive == Primitive::where && !instruction.sources[2].isStrided) core->selectSite = call.site;
        return run(call, formula, instruction.target, instruction.sources, instruction.sourceCount, instruction.extent);
    }
    const char* equality = instruction.sources[1].view ? "Compare.EQ" : "CompareScalar.EQ";
    if (primitive != Primitive::equal || !hasInstruction(equality, type)) requireInstruction(call, type);
    run(call, formula, instruction.target, instruction.sources, instruction.sourceCount,
        comparedExtent(call, instruction));
}

void cast(const Operand& target, const Operand& source, int mode, const Extent& extent, Site site)
{
    const Call call = beginCall("Cast", VECTOR, site);
    if ((target.type == DType::int4 || source.type == DType::int4) && extent.setsMask && extent.count % 2) {
        fault("odd_count", call.site, "Cast is given {n:%ld} elements, but int4 ones go in pairs; round the count up",
              extent.count);
    }
    run(call, castFormula(call, source.type, target.type, mode), target, &source, 1, extent);
}

}  // namespace opsmith
