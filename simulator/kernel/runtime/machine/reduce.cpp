#include "reduce.h"

#include "order.h"
#include "repeats.h"
#include "support.h"
#include "timing/time_only.h"
#include "work_buffer.h"

namespace opsmith {
namespace {

void addLanes(const Call& call, DType type, const Bytes& to, const Bytes& a, const Bytes& b, int64_t count)
{
    const Elements sources[] = {{a, type}, {b, type}};
    computeLanes(call, {Primitive::add, chipMode()}, {to, type}, sources, 2, count);
}

template <typename Key>
int64_t findExtremeAs(DType wide, bool largest, const Elements& row, int64_t count, const uint8_t* isActive)
{
    Key keys[CHUNK_LANES], best = 0;
    int64_t found = -1;
    for (int64_t first = 0; first < count; first += CHUNK_LANES) {
        const int lanes = std::min<int64_t>(count - first, CHUNK_LANES);
        convert({row.type, wide}, keys, row.bytes.data + first * sizeOf(row.type), lanes);
        for (int i = 0; i < lanes; ++i) {
            if (isActive && !isActive[first + i]) continue;
            if (keys[i] != keys[i]) return first + i;
            if (found < 0 || (largest ? keys[i] > best : keys[i] < best)) {
                best = keys[i];
                found = first + i;
            }
        }
    }
    return found;
}

// Junk anywhere in a row makes its result junk.
void inheritJunk(const Call& call, const Bytes& result, int64_t resultSize, const Bytes& row, int64_t rowSize)
{
    const Origin origin = hasJunk(row, rowSize) ? originOf(call, row, 0, rowSize) : 0;
    memset(result.junk, origin ? ALL_JUNK : 0, resultSize);
    if (origin) memset(result.origin, origin, resultSize);
}

// An index is stored as an integer's bits.
int resultSlots(ResultOrder order, int size)
{
    return order == ResultOrder::ONLY_VALUE ? 1 : order == ResultOrder::ONLY_INDEX ? std::max(4 / size, 1) : 2;
}

// The results of a repeat's blocks, or of its pairs, are stored together.
int resultAlignment(const Reduction& reduction, int size)
{
    if (reduction.group == 0 || reduction.group * size >= REPEAT_BYTES) return size;
    return std::min(REPEAT_BYTES / reduction.group, BLOCK_BYTES);
}

void checkOrder(const Call& call, ResultOrder order)
{
    static const int64_t arch = setupNumber("npu_arch");
    const bool isTaken = order == ResultOrder::VALUE_INDEX || (arch == 2002   ? order == ResultOrder::INDEX_VALUE
                                                               : arch == 3002 ? order == ResultOrder::ONLY_VALUE
                                                                              : arch != 1001);
    if (isTaken) return;
    fault("invalid_argument", call.site, "on %s, %s does not take this ReduceOrder; use ORDER_VALUE_INDEX",
          setup.family.c_str(), call.name);
}

void readWidened(const Call& call, const Window& window, int64_t repeat, int lanes, const Elements& to)
{
    Staging<REPEAT_BYTES> room;
    const Elements narrow = {room.bytes(), window.type};
    window.read(call, repeat, lanes, narrow.bytes);
    computeLanes(call, {Primitive::cast}, to, &narrow, 1, lanes);
}

void keepExtreme(const Call& call, Primitive primitive, const Elements& lanes, int64_t count, const uint8_t* isActive)
{
    const int size = sizeOf(lanes.type);
    const uint32_t found = findExtreme(primitive, lanes, count, isActive);
    const Bytes kept = core->extremeRegister.bytes();
    move(call, kept, lanes.bytes + found * size, size);
    memcpy(kept.data + 4, &found, sizeof found);
}

void storeExtreme(ResultOrder order, const Bytes& to, const uint8_t* value, int64_t index, int size)
{
    if (order == ResultOrder::ONLY_INDEX) {
        memcpy(to.data, &index, resultSlots(order, size) * size);
        return;
    }
    memcpy(to.data + (order == ResultOrder::INDEX_VALUE ? size : 0), value, size);
    if (order != ResultOrder::ONLY_VALUE)
        memcpy(to.data + (order == ResultOrder::VALUE_INDEX ? size : 0), &index, size);
}

// Some chips add the sums of a counted call's repeats one after another.
void sumAll(const Call& call, const Elements& lanes, const Repeats& repeats, bool isCounted)
{
    static const bool inSequence = setupNumber("sums_repeats_in_sequence");
    sumRows(call, lanes, repeats.count, repeats.perRepeat);
    if (!isCounted || !inSequence) return sumRows(call, lanes, 1, repeats.count);
    // There the scalar unit waits for the sum, and stores it.
    acquire(SCALAR, release(VECTOR));
    for (int64_t i = 1; i < repeats.count; ++i) {
        addLanes(call, lanes.type, lanes.bytes, lanes.bytes, lanes.bytes + i * sizeOf(lanes.type), 1);
    }
}

// Each repeat leaves its sum, or its extreme and index, in the work buffer. A search for the index keeps every round.
WorkNeed workNeed(const Reduction& reduction, const Repeats& repeats, bool isCounted, int size)
{
    static const bool inSequence = setupNumber("sums_repeats_in_sequence");
    static const bool inRegisters = setupNumber("npu_arch") == 3510;
    if (reduction.primitive == Primitive::add) {
        const bool needsNone = inRegisters ? repeats.count <= (isCounted ? 4 : 1) : isCounted && inSequence;
        return {needsNone ? 0 : repeats.count * size};
    }
    if (inRegisters) return {};
    int64_t earlierRounds = 0, pairs = repeats.count;
    for (; reduction.order != ResultOrder::ONLY_VALUE && pairs > 1; pairs = divideUp(2 * pairs, repeats.perRepeat))
        earlierRounds += wholeBlocks(2 * pairs * size);
    return {earlierRounds + 2 * pairs * size};
}

void useWork(const Call& call, const View& work, const WorkNeed& need)
{
    if (need.least && checkWorkSize(call, work, need)) overwriteWork(call, work, touchedBy(need, work));
}

}  // namespace

void sumRows(const Call& call, const Elements& matrix, int64_t rows, int64_t columns)
{
    const int size = sizeOf(matrix.type);
    const int64_t half = rows * (columns / 2 + 1) * size;
    const Scratch room(2 * half);
    const Bytes evens = room.bytes(), odds = evens + half;
    while (columns > 1) {
        const int64_t pairs = columns / 2, total = rows * columns * size;
        if (columns % 2 == 0) {
            moveElements(call, evens, matrix.bytes, total, size, rows * pairs, [](int64_t i) { return 2 * i; });
            moveElements(call, odds, matrix.bytes, total, size, rows * pairs, [](int64_t i) { return 2 * i + 1; });
            addLanes(call, matrix.type, matrix.bytes, evens, odds, rows * pairs);
        }
        // The last of an odd number of elements waits for the next round.
        for (int64_t row = 0; columns % 2 && row < rows; ++row) {
            const Bytes from = matrix.bytes + row * columns * size, to = matrix.bytes + row * (pairs + 1) * size;
            moveElements(call, evens, from, columns * size, size, pairs + 1, [](int64_t i) { return 2 * i; });
            moveElements(call, odds, from, columns * size, size, pairs, [](int64_t i) { return 2 * i + 1; });
            addLanes(call, matrix.type, evens, evens, odds, pairs);
            move(call, to, evens, (pairs + 1) * size);
        }
        columns -= pairs;
    }
}

int64_t findExtreme(Primitive primitive, const Elements& row, int64_t count, const uint8_t* isActive)
{
    const bool largest = primitive == Primitive::maximum;
    if (row.type == DType::uint64) return findExtremeAs<uint64_t>(DType::uint64, largest, row, count, isActive);
    if (isInteger(row.type)) return findExtremeAs<int64_t>(DType::int64, largest, row, count, isActive);
    return findExtremeAs<float>(DType::float32, largest, row, count, isActive);
}

void reduce(const Reduction& reduction, const View& target, const Operand& source, const Extent& extent, Site site)
{
    const Call call = beginCall(reduction.name, VECTOR, site);
    const DType type = !reduction.widens ? source.type : source.type == DType::int16 ? DType::int32 : DType::uint32;
    const int size = sizeOf(type);
    const bool isWhole = reduction.group == 0;
    if (!requireInstruction(call, source.type) && (bitsOf(type) < 8 || kindOf(type) == Kind::COMPLEX)) return;
    const Repeats repeats =
        resolveExtent(call, extent, bitsOf(source.type), isWhole ? mappedBytes() / BLOCK_BYTES : 255);
    if (!repeats.count) return;
    if (reduction.group == repeats.perRepeat && reduction.primitive != Primitive::add)
        checkOrder(call, reduction.order);
    const Window window(call, source, repeats, Use::READ);

    const int64_t total = repeats.count * repeats.perRepeat, group = isWhole ? total : reduction.group;
    const int64_t groups = isWhole ? 1 : repeats.perRepeat / group,
                  resultSize = resultSlots(reduction.order, size) * size;
    const int64_t pitch = reduction.resultStride * groups * resultSize;
    const int64_t rows = isWhole ? 1 : repeats.count, live = isWhole ? 1 : divideUp(repeats.lanesIn(0), group);
    const Bytes results =
        access(call, target, {0, live * resultSize, rows, pitch}, Use::WRITE, resultAlignment(reduction, size));
    if (!window || !results) return;

    // Lanes that the mask leaves out are zeros.
    const Scratch room(total * size);
    const Elements lanes = {room.bytes(), type};
    std::vector<uint8_t> isActive(total);
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat) {
        const int64_t first = repeat * repeats.perRepeat;
        const Bytes row = lanes.bytes + first * size;
        if (reduction.widens) {
            readWidened(call, window, repeat, repeats.lanesIn(repeat), {row, type});
        } else {
            window.read(call, repeat, repeats.lanesIn(repeat), row);
        }
        memset(&isActive[first], 1, repeats.lanesIn(repeat));
        for (int lane = 0; repeats.hasHoles && lane < repeats.lanes; ++lane) {
            if (repeats.isActive(lane)) continue;
            isActive[first + lane] = 0;
            memset(lanes.bytes.data + (first + lane) * size, 0, size);
            markDefined(lanes.bytes + (first + lane) * size, size);
        }
    }
    // The work buffer may be the source or the destination.
    if (reduction.work)
        useWork(call, *reduction.work, workNeed(reduction, repeats, extent.form == Extent::COUNT, size));
    const bool isSum = reduction.primitive == Primitive::add;
    if (isSum && isWhole) {
        sumAll(call, lanes, repeats, extent.form == Extent::COUNT);
        move(call, core->sumRegister.bytes(), lanes.bytes, size);
    } else if (isSum) {
        sumRows(call, lanes, total / group, group);
    } else if (group >= repeats.perRepeat && hasInstruction("GetReduceRepeatMaxMinSpr", type)) {
        keepExtreme(call, reduction.primitive, lanes, total, isActive.data());
    }
    for (int64_t index = 0; index < total / group; ++index) {
        const uint8_t* active = &isActive[index * group];
        if (!memchr(active, 1, group)) continue;
        const Bytes to = results + (index / groups * pitch + index % groups * resultSize);
        if (isSum) {
            move(call, to, lanes.bytes + index * size, size);
            continue;
        }
        const Bytes row = lanes.bytes + index * group * size;
        const int64_t found = findExtreme(reduction.primitive, {row, type}, group, active);
        storeExtreme(reduction.order, to, row.data + found * size, found, size);
        inheritJunk(call, to, resultSize, row, group * size);
    }
}

uint64_t reductionRegister(const char* name, bool isSum, DType type, Site site)
{
    const Call call = beginCall(name, SCALAR, site);
    requireInstruction(call, type);
    const Bytes kept = (isSum ? core->sumRegister : core->extremeRegister).bytes();
    // The scalar unit waits for the result.
    core->timeline.await(SCALAR, core->timeline.mark(VECTOR));
    if (setup.isTimeOnly) timing::makeUp(call, kept.data, sizeOf(type));
    if (hasJunk(kept, sizeOf(type))) noteScalarJunk(call, kept, 0);
    return *kept.as<uint64_t>();
}

}  // namespace opsmith
