// The calls that work lane by lane, and casts.
#include "machine/support.h"
#include "step.h"

namespace opsmith::reg {
namespace {

constexpr int CAST_NONE = 0, CAST_RINT = 1, CAST_HYBRID = 7;

Bytes scalarBytes(const uint64_t& code) { return {(uint8_t*)&code, nullptr, nullptr, REGISTER, true}; }

Elements computed(const Step& step, const Formula& formula, DType type, std::initializer_list<Elements> sources,
                  int count, Room& room)
{
    computeLanes(step.call, formula, {room.bytes(), type}, sources.begin(), sources.size(), count);
    return {room.bytes(), type};
}

Elements converted(const Step& step, const Elements& source, DType type, int count, Room& room)
{
    return computed(step, {Primitive::cast}, type, {source}, count, room);
}

void writeBits(Step& step, Vector& target, const Bytes& bits, int lanes, Mask& mask)
{
    Room room;
    const int pitch = quotient(VECTOR_BYTES, lanes);
    Selection(step.bits(mask, pitch), pitch, 1, lanes).apply(bits);
    step.write(target, widened(bits, pitch, 0, 1, lanes, room));
}

void writeActive(Step& step, Operand target, const Bytes& lanes, Mask& mask)
{
    step.select(&mask, target).apply(lanes);
    step.write(target, lanes);
}

// float8_e8m0 is the exponent of a bfloat16, and the chip converts between them by shifting.
void shiftExponents(const Bytes& to, const Bytes& from, bool toExponent, int count)
{
    constexpr int MANTISSA_BITS = 7, QUIET = 1 << (MANTISSA_BITS - 1);
    markDefined(to, toExponent ? count : 2 * count);
    for (int i = 0; i < count; ++i) {
        if (toExponent) {
            to.data[i] = from.as<uint16_t>()[i] >> MANTISSA_BITS;
            taint(to + i, 1, firstJunk(from + 2 * i, 2));
        } else {
            to.as<uint16_t>()[i] = from.data[i] << MANTISSA_BITS | (from.data[i] == 0xFF ? QUIET : 0);
            taint(to + 2 * i, 2, firstJunk(from + i, 1));
        }
    }
}

void convertLanes(const Step& step, const Elements& target, const Elements& source, Conversion conversion, int count)
{
    auto isBetween = [&](DType a, DType b) { return source.type == a && target.type == b; };
    if (isBetween(DType::bfloat16, DType::float8_e8m0) || isBetween(DType::float8_e8m0, DType::bfloat16)) {
        return shiftExponents(target.bytes, source.bytes, source.type == DType::bfloat16, count);
    }
    const bool rounds =
        hasCastMode(source.type, target.type, CAST_RINT) || hasCastMode(source.type, target.type, CAST_HYBRID);
    const bool isForTensors = source.type == target.type || source.type == DType::float64 ||
                              target.type == DType::float64 || kindOf(source.type) == Kind::COMPLEX ||
                              isBetween(DType::int32, DType::float16);
    int mode = !rounds ? CAST_NONE : conversion.mode == CAST_NONE ? CAST_RINT : conversion.mode;
    if (isForTensors) {
        fault("unsupported_cast", step.call.site, "there is no Cast from %s to %s between registers",
              nameOf(source.type), nameOf(target.type));
    } else if (mode > CAST_HYBRID) {
        fault("unsupported_cast", step.call.site, "Cast from %s to %s rounds; give its CastTrait a RoundMode",
              nameOf(source.type), nameOf(target.type));
        mode = CAST_RINT;
    }
    const Formula formula = castFormula(step.call, source.type, target.type, mode, conversion.saturates);
    if (!source.bytes.isClean || std::min(bitsOf(source.type), bitsOf(target.type)) < 8)
        return computeLanes(step.call, formula, target, &source, 1, count);
    const void* in[3] = {source.bytes.data};
    computeValues(formula, target.type, target.bytes.data, &source.type, in, count);
    markDefined(target.bytes, count * sizeOf(target.type));
}

int checkedSlot(const Step& step, int slot, int slots)
{
    if (slots == 1) return 0;
    if (slot >= 0 && slot < slots) return slot;
    fault("invalid_argument", step.call.site,
          "%s has %d narrow elements to each wide one; give it a RegLayout from ZERO to %s", step.call.name, slots,
          slots == 2 ? "ONE" : "THREE");
    return 0;
}

// The common case, of single registers with no junk, needs no copy. False if this is not it.
bool computeInPlace(Step& step, const Lanewise& instruction, FloatMode mode)
{
    const Operand& target = instruction.target;
    if (target.count > 1 || bitsOf(target.type) < 8) return false;
    alignas(64) uint8_t scalars[VECTOR_BYTES];
    const void* in[3] = {};
    for (int i = 0; i < instruction.sourceCount; ++i) {
        if (Vector* source = instruction.sources[i].vectors) {
            if (!step.read(*source).isClean) return false;
            in[i] = source->data;
        } else {
            fillLanes(scalars, scalarBytes(instruction.scalar).data, sizeOf(target.type), lanesIn(target));
            in[i] = scalars;
        }
    }
    compute(instruction.primitive, target.type, mode, target.vectors->data, in, lanesIn(target));
    step.wroteValues(*target.vectors);
    return true;
}

StepCost costOf(Primitive primitive, Operand operand)
{
    using P = Primitive;
    switch (primitive) {
        case P::exp:
        case P::log:
        case P::log2:
        case P::log10:
        case P::sqrt:
        case P::divide: return slowCost(lanesIn(operand));
        case P::add:
        case P::subtract:
        case P::multiply:
        case P::fma:
        case P::abs:
        case P::negative: return {ARITHMETIC, operand.count * (isInteger(operand.type) ? 2 : 1)};
        default: return {ARITHMETIC, operand.count};
    }
}

}  // namespace

void lanewise(const Lanewise& instruction, Site site)
{
    const Operand& target = instruction.target;
    const bool compares = givesBool(instruction.primitive);
    const Operand& shape = compares ? instruction.sources[0] : target;
    Step step(instruction.name, shape.type, site);
    step.cost = costOf(instruction.primitive, shape);
    const auto& [first, second, third] = instruction.sources;
    const int count = instruction.sourceCount;
    if (step.skips(target, {first, count > 1 ? second : Operand(), count > 2 ? third : Operand()}, instruction.mask))
        return;
    const Selection active = step.select(instruction.mask, shape);
    Formula formula = {instruction.primitive, chipMode()};
    formula.mode.flushesSubnormals &= !instruction.modes.keepsSubnormals;
    if (active.isAll() && !compares && computeInPlace(step, instruction, formula.mode)) return;
    Room rooms[3], result;
    Elements sources[3];
    for (int i = 0; i < instruction.sourceCount; ++i) {
        const Operand& source = instruction.sources[i];
        sources[i] = {source.vectors ? step.read(source, rooms[i]) : scalarBytes(instruction.scalar), shape.type,
                      !source.vectors};
        // Junk is slow to follow, and a tail's lies in lanes that the mask leaves out.
        if (source.vectors) sources[i].bytes.isClean = !active.coversJunk(sources[i].bytes);
    }
    computeLanes(step.call, formula, {result.bytes(), target.type}, sources, instruction.sourceCount, lanesIn(shape));
    if (compares) return writeBits(step, *target.vectors, result.bytes(), lanesIn(shape), *instruction.mask);
    active.apply(result.bytes(), instruction.modes.merges && !active.isAll() ? step.read(target, rooms[0]) : Bytes());
    step.write(target, result.bytes());
}

void select(const char* name, Operand target, Operand chosen, Operand other, Mask& mask, Site site)
{
    Step step(name, site);
    if (step.skips(target, {chosen, other}, &mask)) return;
    Room room, result;
    copyBytes(result.bytes(), step.read(chosen, room), bytesIn(target));
    step.select(&mask, target).apply(result.bytes(), step.read(other, room));
    step.write(target, result.bytes());
}

void magnitude(Operand target, Operand source, Mask& mask, Site site)
{
    Step step("Abs", site);
    Room room, real, imaginary, result;
    const int size = sizeOf(target.type), lanes = lanesIn(source);
    const Bytes numbers = step.read(source, room);
    zeroed(result.bytes(), VECTOR_BYTES);
    computed(step, {Primitive::hypot, chipMode()}, target.type,
             {{narrowed(numbers, 2 * size, 0, size, lanes, real), target.type},
              {narrowed(numbers, 2 * size, size, size, lanes, imaginary), target.type}},
             lanes, result);
    Selection(step.read(mask), VECTOR_BYTES / lanes, size, lanes).apply(result.bytes());
    step.write(target, result.bytes());
}

void multiplyLong(Operand low, Operand high, Operand a, Operand b, Mask& mask, Site site)
{
    Step step({"Mull", "Reg::Mull"}, a.type, site);
    constexpr int LANES = VECTOR_BYTES / 4;
    Room product, half;
    computed(step, {Primitive::multiply}, DType::int64,
             {{step.read(*a.vectors), a.type}, {step.read(*b.vectors), b.type}}, LANES, product);
    writeActive(step, low, narrowed(product.bytes(), 8, 0, 4, LANES, half), mask);
    writeActive(step, high, narrowed(product.bytes(), 8, 4, 4, LANES, half), mask);
}

void addWithCarry(Name name, bool subtracts, Mask& carry, Operand target, Operand a, Operand b, Mask* carryIn,
                  Mask& mask, Site site)
{
    Step step(name, a.type, site);
    constexpr int LANES = VECTOR_BYTES / 4;
    const uint64_t one = 1, firstCarry = subtracts ? 1 : 0;
    Room rooms[2], partial, sum;
    Elements addend = {step.read(*b.vectors), DType::uint32}, carried = {scalarBytes(firstCarry), DType::uint64, true};
    if (subtracts) addend = computed(step, {Primitive::invert}, DType::uint32, {addend}, LANES, rooms[0]);
    if (carryIn) {
        carried =
            computed(step, {Primitive::bitwise_and}, DType::uint32,
                     {{step.read(*carryIn), DType::uint32}, {scalarBytes(one), DType::uint32, true}}, LANES, rooms[1]);
    }
    const Elements both = computed(step, {Primitive::add}, DType::uint64,
                                   {{step.read(*a.vectors), DType::uint32}, addend}, LANES, partial);
    computed(step, {Primitive::add}, DType::uint64, {both, carried}, LANES, sum);
    writeActive(step, {target.vectors, DType::uint32}, narrowed(sum.bytes(), 8, 0, 4, LANES, partial), mask);
    writeBits(step, carry, narrowed(sum.bytes(), 8, 4, 1, LANES, partial), LANES, mask);
}

void arange(Operand target, uint64_t start, bool decreases, Site site)
{
    Step step({"Arange", "Reg::Arange"}, target.type, site);
    const int lanes = lanesIn(target);
    Room indices, steps, result;
    for (int i = 0; i < lanes; ++i) indices.data[i] = decreases ? lanes - 1 - i : i;
    markDefined(indices.bytes(), lanes);
    const Elements offsets = converted(step, {indices.bytes(), DType::uint8}, target.type, lanes, steps);
    computed(step, {Primitive::add, {chipMode().saturates}}, target.type,
             {offsets, {scalarBytes(start), target.type, true}}, lanes, result);
    step.write(target, result.bytes());
}

void cast(const char* name, Operand target, Operand source, Conversion conversion, Mask& mask, Site site)
{
    Step step(name, site);
    // Only the casts between floats of 16 bits or more run at the full rate.
    auto isWideFloat = [](DType type) { return !isInteger(type) && bitsOf(type) >= 16; };
    step.cost.slots = isWideFloat(source.type) && isWideFloat(target.type) ? 1 : 2;
    if (step.skips(target, {source}, &mask)) return;
    // Elements of 4 bits go in pairs, so a lane then has two of each dtype.
    const int perLane = std::min(bitsOf(source.type), bitsOf(target.type)) < 8 ? 2 : 1;
    const int fromSize = packedSize(source.type, perLane), toSize = packedSize(target.type, perLane);
    const int lanes = std::min(quotient(bytesIn(source), fromSize), quotient(bytesIn(target), toSize));
    const int pitch = quotient(VECTOR_BYTES, lanes);
    const int slot = checkedSlot(step, conversion.slot, quotient(pitch, std::min(fromSize, toSize)));
    const int fromOffset = fromSize < pitch ? slot * fromSize : 0;

    Room joined, packed, result, spread;
    Bytes from = step.read(source, joined), to = result.bytes();
    const bool isClean = from.isClean;
    if (fromSize < pitch) from = narrowed(from, pitch, fromOffset, fromSize, lanes, packed);
    const Bytes bits = step.bits(mask, pitch, fromOffset);
    from.isClean = isClean || !Selection(bits, pitch, fromSize, lanes).coversJunk(from);
    convertLanes(step, {to, target.type}, {from, source.type}, conversion, lanes * perLane);
    Selection(bits, pitch, toSize, lanes).apply(to);
    if (toSize < pitch) to = widened(to, pitch, slot * toSize, toSize, lanes, spread);
    if (conversion.merges) step.select(&mask, target).apply(to, step.read(target, joined));
    step.write(target, to);
}

void roundToWhole(Operand target, Operand source, int mode, Mask& mask, Site site)
{
    Step step({"Truncate", "Reg::Truncate"}, source.type, site);
    Room room, result;
    const bool saturates = chipMode().saturates && source.type == DType::float16;
    const Formula formula = {Primitive::cast,
                             {},
                             Rounding(std::max(mode, CAST_RINT) - CAST_RINT),
                             {saturates, saturates},
                             Formula::TO_WHOLE};
    computed(step, formula, target.type, {{step.read(source, room), source.type}}, lanesIn(source), result);
    writeActive(step, target, result.bytes(), mask);
}

void expOfDifference(Name name, Operand target, Operand a, Operand b, int slot, Mask& mask, Site site)
{
    Step step(name, a.type, site);
    const int size = sizeOf(a.type), width = sizeOf(target.type), lanes = VECTOR_BYTES / width;
    step.cost = slowCost(lanes);
    if (size > width || step.skips(target, {a, b}, &mask)) return;
    const int offset = checkedSlot(step, slot, width / size) * size;
    Room rooms[2], difference, result;
    const Elements exponents =
        computed(step, {Primitive::subtract, chipMode()}, target.type,
                 {{narrowed(step.read(*a.vectors), width, offset, size, lanes, rooms[0]), a.type},
                  {narrowed(step.read(*b.vectors), width, offset, size, lanes, rooms[1]), b.type}},
                 lanes, difference);
    computed(step, {Primitive::exp, chipMode()}, target.type, {exponents}, lanes, result);
    writeActive(step, target, result.bytes(), mask);
}

}  // namespace opsmith::reg
