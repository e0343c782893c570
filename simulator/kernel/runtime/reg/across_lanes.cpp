// The calls that reduce a register or move its lanes about.
#include "function.h"
#include "machine/reduce.h"
#include "timing/time_only.h"

namespace opsmith::reg {
namespace {

// What a maximum or minimum of no lanes gives.
void storeIdentity(Primitive primitive, DType type, const Bytes& to)
{
    const float extreme = primitive == Primitive::maximum ? -__builtin_inff() : __builtin_inff();
    convert({DType::float32, type}, to.data, &extreme, 1);
}

// The tree of sumRows on values alone: neighbours are added until `sums` lanes are left.
void sumValues(DType type, uint8_t* values, int count, int sums)
{
    auto sumAs = [&](auto code) {
        decltype(code) evens[VECTOR_BYTES / 2], odds[VECTOR_BYTES / 2],
            *lanes = reinterpret_cast<decltype(code)*>(values);
        const void* const in[] = {evens, odds, nullptr};
        for (int pairs = count / 2; pairs >= sums; pairs /= 2) {
            for (int i = 0; i < pairs; ++i) {
                evens[i] = lanes[2 * i];
                odds[i] = lanes[2 * i + 1];
            }
            compute(Primitive::add, type, chipMode(), lanes, in, pairs);
        }
    };
    if (sizeOf(type) == 1) {
        sumAs(uint8_t());
    } else if (sizeOf(type) == 2) {
        sumAs(uint16_t());
    } else {
        sumAs(uint32_t());
    }
}

void sumGroups(const Step& step, const Elements& lanes, int groups, int perGroup, const Elements& results)
{
    Room wide;
    if (lanes.type == results.type) {
        copyBytes(wide.bytes(), lanes.bytes, groups * perGroup * sizeOf(lanes.type));
    } else {
        computeLanes(step.call, {Primitive::cast}, {wide.bytes(), results.type}, &lanes, 1, groups * perGroup);
    }
    const int size = sizeOf(results.type);
    if (size > 4 || hasJunk(wide.bytes(), groups * perGroup * size)) {
        sumRows(step.call, {wide.bytes(), results.type}, groups, perGroup);
    } else {
        sumValues(results.type, wide.data, groups * perGroup, groups);
    }
    copyBytes(results.bytes, wide.bytes(), groups * sizeOf(results.type));
}

// The maximum of -0 and +0 is +0, and their minimum -0.
void settleZero(Primitive primitive, uint8_t* result, const uint8_t* row, int size, const uint8_t* isActive, int count)
{
    const uint32_t minusZero = 1U << (8 * size - 1), winner = primitive == Primitive::maximum ? 0 : minusZero;
    const uint32_t loser = winner ^ minusZero;
    for (int i = 0; i < count && !memcmp(result, &loser, size); ++i) {
        if (isActive[i] && !memcmp(row + i * size, &winner, size)) memcpy(result, &winner, size);
    }
}

void checkTwoResults(const Step& step, Operand first, Operand second)
{
    if (first.vectors != second.vectors) return;
    fault("undefined_overlap", step.call.site, "%s is given one register for both results; give it two",
          step.call.name);
}

// The extreme of a whole register is followed by the index of its first occurrence.
void findExtremes(Primitive primitive, const Elements& lanes, const Selection& active, int groups, int perGroup,
                  const Bytes& results)
{
    const int size = sizeOf(lanes.type);
    uint8_t isActive[VECTOR_BYTES];
    for (int group = 0; group < groups; ++group) {
        const int first = group * perGroup * size;
        const Bytes row = lanes.bytes + first, result = results + group * size;
        for (int i = 0; i < perGroup; ++i) isActive[i] = active.isActive(first + i * size);
        const int64_t index = findExtreme(primitive, {row, lanes.type}, perGroup, isActive);
        if (index < 0) {
            storeIdentity(primitive, lanes.type, result);
            continue;
        }
        memcpy(result.data, row.data + index * size, size);
        if (kindOf(lanes.type) == Kind::FLOAT) settleZero(primitive, result.data, row.data, size, isActive, perGroup);
        if (groups == 1) memcpy(result.data + size, &index, size);
        taint(result, groups == 1 ? 2 * size : size, firstJunk(row, perGroup * size));
    }
}

}  // namespace

void reduce(Name name, Primitive primitive, int groupBytes, Operand target, Operand source, Mask& mask, Site site)
{
    Step step(name, source.type, site);
    step.cost = {ARITHMETIC, 2, timing::costs.reduceLatency};
    if (step.skips(target, {source}, &mask)) return;
    Room joined, masked, result;
    const Selection active = step.select(&mask, source);
    copyBytes(masked.bytes(), step.read(source, joined), bytesIn(source));
    active.apply(masked.bytes());
    const int groups = VECTOR_BYTES / groupBytes, perGroup = lanesIn(source) / groups;
    zeroed(result.bytes(), bytesIn(target));
    if (primitive == Primitive::add) {
        sumGroups(step, {masked.bytes(), source.type}, groups, perGroup, {result.bytes(), target.type});
    } else {
        findExtremes(primitive, {masked.bytes(), source.type}, active, groups, perGroup, result.bytes());
    }
    step.write(target, result.bytes());
}

void histogram(Vector& counts, Vector& source, int firstBin, bool accumulates, Mask& mask, Site site)
{
    Step step("Histograms", site);
    Room values, result;
    const Selection active = step.select(&mask, {&source, DType::uint8});
    copyBytes(values.bytes(), step.read(source), VECTOR_BYTES);
    active.apply(values.bytes());
    uint16_t found[256] = {};
    for (int at = 0; at < VECTOR_BYTES; ++at) {
        if (active.isActive(at)) ++found[values.data[at]];
    }
    for (int bin = 1; accumulates && bin < 256; ++bin) found[bin] += found[bin - 1];
    const Elements terms[] = {{step.read(counts), DType::uint16},
                              {{(uint8_t*)(found + firstBin), nullptr, nullptr, REGISTER, true}, DType::uint16}};
    computeLanes(step.call, {Primitive::add}, {result.bytes(), DType::uint16}, terms, 2, VECTOR_BYTES / 2);
    taint(result.bytes(), VECTOR_BYTES, firstJunk(values.bytes(), VECTOR_BYTES));
    step.write(counts, result.bytes());
}

void broadcast(Operand target, Operand source, bool isHighest, bool merges, Mask& mask, Site site)
{
    Step step("Duplicate", site);
    Room room, result;
    const int size = sizeOf(source.type);
    copyLanes(result.bytes(), size, step.read(source, room) + (isHighest ? bytesIn(source) - size : 0), 0, size,
              lanesIn(source));
    step.select(&mask, target).apply(result.bytes(), merges ? step.read(target, room) : Bytes());
    step.write(target, result.bytes());
}

void interleave(const char* name, Operand low, Operand high, Operand even, Operand odd, Site site)
{
    Step step(name, site);
    Room room;
    Staging<2 * sizeof room.data> both;
    checkTwoResults(step, low, high);
    const int size = sizeOf(even.type);
    copyLanes(both.bytes(), 2 * size, step.read(even, room), size, size, lanesIn(even));
    copyLanes(both.bytes() + size, 2 * size, step.read(odd, room), size, size, lanesIn(odd));
    step.write(low, both.bytes());
    step.write(high, both.bytes() + bytesIn(low));
}

void deinterleave(const char* name, Operand even, Operand odd, Operand low, Operand high, Site site)
{
    Step step(name, site);
    Room room;
    Staging<2 * sizeof room.data> both;
    checkTwoResults(step, even, odd);
    const int size = sizeOf(low.type);
    copyBytes(both.bytes(), step.read(low, room), bytesIn(low));
    copyBytes(both.bytes() + bytesIn(low), step.read(high, room), bytesIn(high));
    for (int i = 0; i < 2; ++i) {
        copyLanes(room.bytes(), size, both.bytes() + i * size, 2 * size, size, lanesIn(low));
        step.write(i ? odd : even, room.bytes());
    }
}

void pack(const char* name, Operand target, Operand source, bool isHigh, Site site)
{
    Step step(name, site);
    Room room, result;
    const int size = sizeOf(target.type), offset = isHigh && source.count == 1 ? VECTOR_BYTES / 2 : 0;
    copyLanes(zeroed(result.bytes(), VECTOR_BYTES) + offset, size, step.read(source, room), 2 * size, size,
              lanesIn(source));
    step.write(target, result.bytes());
}

void unpack(const char* name, Operand target, Operand source, bool isHigh, Site site)
{
    Step step(name, site);
    Room result;
    const int size = sizeOf(source.type), lanes = lanesIn(target);
    const Bytes from = step.read(*source.vectors) + (isHigh && target.count == 1 ? VECTOR_BYTES / 2 : 0);
    if (kindOf(source.type) == Kind::INT) {
        const Elements narrow = {from, source.type};
        computeLanes(step.call, {Primitive::cast}, {result.bytes(), target.type}, &narrow, 1, lanes);
    } else {
        copyLanes(zeroed(result.bytes(), bytesIn(target)), 2 * size, from, size, size, lanes);
    }
    step.write(target, result.bytes());
}

void permute(Operand target, Operand source, Operand indices, Site site)
{
    Step step("Gather", site);
    Room result;
    const int size = sizeOf(source.type);
    const Bytes from = step.read(*source.vectors), chosen = step.read(*indices.vectors);
    for (int at = 0; at < VECTOR_BYTES; at += size) {
        // An index wraps around, so only its lowest byte counts.
        copyBytes(result.bytes() + at, from + chosen.data[at] * size % VECTOR_BYTES, size);
        taint(result.bytes() + at, size, firstJunk(chosen + at, 1));
    }
    step.write(target, result.bytes());
}

void squeeze(Name name, Operand target, Operand source, Mask& mask, bool storesCount, Site site)
{
    Step step(name, source.type, site);
    Room room, result;
    const Selection active = step.select(&mask, source);
    const Bytes from = step.read(source, room), to = zeroed(result.bytes(), bytesIn(target));
    const int size = sizeOf(source.type);
    int kept = 0, certain = -1;
    for (int at = 0; at < bytesIn(source); at += size) {
        if (certain < 0 && active.doubtAt(at)) certain = kept;
        if (!active.isActive(at)) continue;
        copyBytes(to + kept, from + at, size);
        kept += size;
    }
    if (certain >= 0) taint(to + certain, bytesIn(target) - certain, active.firstDoubt());
    step.write(target, to);
    if (!storesCount) return;
    if (setup.isTimeOnly) timing::refuseTimeOnly(step.call);
    if (squeezedForStore >= 0) {
        fault("unpaired_squeeze", step.call.site,
              "%s keeps a count while that of the one before is unused; call StoreUnAlign after each", name.spelling);
    }
    squeezedForStore = kept;
}

void countActiveBefore(Name name, Operand target, Mask& mask, Site site)
{
    Step step(name, target.type, site);
    Room result;
    const Selection active = step.select(&mask, target);
    const Bytes counts = zeroed(result.bytes(), bytesIn(target));
    const int size = sizeOf(target.type);
    uint64_t count = 0;
    Origin doubt = 0;
    for (int at = 0; at < bytesIn(target); at += size) {
        memcpy(counts.data + at, &count, size);
        taint(counts + at, size, doubt);
        if (active.isActive(at)) ++count;
        if (!doubt) doubt = active.doubtAt(at);
    }
    step.write(target, counts);
}

}  // namespace opsmith::reg
