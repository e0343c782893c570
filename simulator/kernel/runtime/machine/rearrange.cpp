// The calls that move elements about within the unified buffer, or make indices.
#include <numeric>

#include "overlap.h"
#include "support.h"
#include "timing/time_only.h"
#include "work_buffer.h"

namespace opsmith {
namespace {

// Counts the call, and says whether it has anything to do.
bool hasWork(const Call& call, DType type, int64_t count)
{
    return resolveExtent(call, {Extent::COUNT, true, count}, bitsOf(type)).count && bitsOf(type) >= 8;
}

void checkSortedRepeats(const Call& call, int64_t records)
{
    if (records <= 255 * SORTED_IN_A_REPEAT) return;
    fault("too_many_repeats", call.site, "%s is given {n:%ld} repeats, but takes 0 to 255; split the call", call.name,
          records / SORTED_IN_A_REPEAT);
}

// Through a copy, since the result may overlap the source.
template <typename IndexOf>
void rearrange(const Call& call, const Bytes& to, const Bytes& from, int64_t fromSize, int size, int64_t count,
               IndexOf indexOf)
{
    const Scratch room(count * size);
    moveElements(call, room.bytes(), from, fromSize, size, count, indexOf);
    move(call, to, room.bytes(), count * size);
}

}  // namespace

void transpose(const View& target, const Matrix& source, Site site)
{
    const Call call = beginCall("Transpose", VECTOR, site);
    const int64_t count = source.rows * source.columns, size = sizeOf(source.type);
    requireInstruction(call, source.type);
    if (!hasWork(call, source.type, count)) return;
    const Bytes from = access(call, *source.view, {0, count * size}, Use::READ);
    const Bytes to = access(call, target, {0, count * size}, Use::WRITE);
    if (!from || !to) return;
    rearrange(call, to, from, count * size, size, count,
              [&](int64_t i) { return i % source.rows * source.columns + i / source.rows; });
}

void broadcastBlocks(const Operand& target, const View& source, int64_t count, Site site)
{
    constexpr int BLOCKS = REPEAT_BYTES / BLOCK_BYTES;
    const Call call = beginCall("Brcb", VECTOR, site);
    const int size = sizeOf(target.type), perBlock = BLOCK_BYTES / size;
    requireInstruction(call, target.type);
    const Repeats repeats = resolveExtent(call, {Extent::EVERY_LANE, false, 0, count}, 8 * size);
    if (!repeats.count || bitsOf(target.type) < 8) return;
    const Bytes from = access(call, source, {0, repeats.count * BLOCKS * size}, Use::READ);
    const Window to(call, target, repeats, Use::WRITE);
    if (from && to && to.isPacked)
        checkApart(call, to.bytes, repeats.count * REPEAT_BYTES, from, repeats.count * BLOCKS * size);
    if (!target.blockStride) {
        fault("debug_assertion", call.site, "Brcb is given a dstBlkStride of 0, which the reference does not allow");
    }
    Staging<REPEAT_BYTES> staged;
    for (int64_t repeat = 0; from && to && repeat < repeats.count; ++repeat) {
        moveElements(call, staged.bytes(), from + repeat * BLOCKS * size, BLOCKS * size, size, repeats.perRepeat,
                     [&](int i) { return i / perBlock; });
        to.write(call, repeat, repeats, staged.bytes());
    }
}

void progression(const char* name, const Operand& target, uint64_t start, uint64_t step, int64_t count, Site site)
{
    const Call call = beginCall(name, VECTOR, site);
    const DType type = target.type;
    requireInstruction(call, type);
    if (!hasWork(call, type, count) || kindOf(type) == Kind::COMPLEX) return;
    const Bytes to = access(call, *target.view, {0, count * sizeOf(type)}, Use::WRITE);
    if (!to) return;
    auto fill = [&](auto wide, DType wideType) {
        decltype(wide) first, stride, values[CHUNK_LANES];
        convert({type, wideType}, &first, &start, 1);
        convert({type, wideType}, &stride, &step, 1);
        for (int64_t done = 0; done < count; done += CHUNK_LANES) {
            const int lanes = std::min<int64_t>(count - done, CHUNK_LANES);
            for (int i = 0; i < lanes; ++i) values[i] = (done + i) * stride + first;
            convert({wideType, type}, to.data + done * sizeOf(type), values, lanes);
        }
    };
    if (isInteger(type)) {
        fill(int64_t(), DType::int64);
    } else {
        fill(float(), DType::float32);
    }
    markDefined(to, count * sizeOf(type));
}

uint64_t gatherMask(const View& target, const Operand& source, const LaneChoice& choice, Site site)
{
    // A fixed pattern keeps one lane in each period: 1 the even lanes, 2 the odd, and so on.
    constexpr int PERIODS[] = {1, 2, 2, 4, 4, 4, 4, 1}, PHASES[] = {0, 0, 1, 0, 1, 2, 3, 0};
    const Call call = beginCall("GatherMask", VECTOR, site);
    const int64_t size = sizeOf(source.type), perBlock = BLOCK_BYTES / size, lanes = choice.lanesPerRepeat;
    requireInstruction(call, source.type);
    if (!choice.bits && (choice.pattern < 1 || choice.pattern > 7)) {
        fault("invalid_argument", call.site, "GatherMask has patterns 1 to 7, not %d", choice.pattern);
        return 0;
    }
    if (!hasWork(call, source.type, choice.repeats * lanes)) return 0;
    auto indexOf = [&](int64_t repeat, int64_t lane) {
        return (repeat * source.repeatStride + lane / perBlock * source.blockStride) * perBlock + lane % perBlock;
    };
    const int64_t rowSize = (std::max(indexOf(0, lanes - 1), std::min(lanes, perBlock) - 1) + 1) * size;
    const Bytes from =
        access(call, *source.view, {0, rowSize, choice.repeats, source.repeatStride * BLOCK_BYTES}, Use::READ);
    const int64_t bitsPitch = choice.bitsRepeatStride * BLOCK_BYTES;
    const Bytes bits =
        choice.bits ? access(call, *choice.bits, {0, divideUp(lanes, 8), choice.repeats, bitsPitch}, Use::READ) : from;
    if (setup.isTimeOnly) {
        uint8_t some = 0;
        if (choice.bits) timing::makeUp(call, &some, 1);
        return core->registers.keptLanes = choice.bits ? some : choice.repeats * lanes / PERIODS[choice.pattern];
    }
    if (!from || !bits) return 0;

    std::vector<uint32_t> kept;
    for (int64_t repeat = 0; repeat < choice.repeats; ++repeat) {
        for (int64_t lane = 0; lane < lanes; ++lane) {
            const int64_t at = repeat * bitsPitch + lane / 8;
            if (choice.bits && bits.junk[at] >> lane % 8 & 1) noteScalarJunk(call, bits, at);
            const bool keeps =
                choice.bits ? bits.data[at] >> lane % 8 & 1 : lane % PERIODS[choice.pattern] == PHASES[choice.pattern];
            if (keeps) kept.push_back(indexOf(repeat, lane));
        }
    }
    const int64_t count = kept.size(), fromSize = (choice.repeats - 1) * source.repeatStride * BLOCK_BYTES + rowSize;
    if (const Bytes to = access(call, target, {0, count * size}, Use::WRITE)) {
        rearrange(call, to, from, fromSize, size, count, [&](int64_t i) { return kept[i]; });
    }
    return core->registers.keptLanes = count;
}

void sortRecords(const View& records, const Operand& scores, const View& indices, int64_t count, const View* work,
                 Site site)
{
    const int64_t group = work ? count : SORTED_IN_A_REPEAT;
    const Call call = beginCall("Sort", VECTOR, site);
    const int size = sizeOf(scores.type);
    if (!requireInstruction(call, scores.type) || !hasWork(call, scores.type, count) || size > 4) return;
    checkSortedRepeats(call, count);
    const Bytes given = access(call, *scores.view, {0, count * size}, Use::READ);
    const Bytes numbers = access(call, indices, {0, count * 4}, Use::READ);
    const Bytes to = access(call, records, {0, count * RECORD_BYTES}, Use::WRITE);
    if (!given || !numbers || !to) return;

    std::vector<float> keys(count);
    for (int64_t done = 0; done < count; done += CHUNK_LANES) {
        convert({scores.type, DType::float32}, &keys[done], given.data + done * size,
                std::min<int64_t>(count - done, CHUNK_LANES));
    }
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    // Largest first and NaN last; ties keep their order.
    auto precedes = [&](uint32_t a, uint32_t b) {
        return keys[a] > keys[b] || (keys[a] == keys[a] && keys[b] != keys[b]);
    };
    for (int64_t first = 0; first < count; first += group)
        std::stable_sort(&order[first], &order[first] + group, precedes);
    const Scratch room(count * RECORD_BYTES);
    for (int64_t i = 0; i < count; ++i) {
        move(call, room.bytes() + i * RECORD_BYTES, given + order[i] * size, size);
        move(call, room.bytes() + (i * RECORD_BYTES + 4), numbers + order[i] * 4, 4);
    }
    // The sorted repeats are merged back and forth between the destination and the work buffer.
    const WorkNeed need = {count * RECORD_BYTES};
    if (work && count > SORTED_IN_A_REPEAT && checkWorkSize(call, *work, need))
        overwriteWork(call, *work, {0, need.least});
    move(call, to, room.bytes(), count * RECORD_BYTES);
}

void extractRecords(const Operand& scores, const View& indices, const View& records, int64_t count, Site site)
{
    const Call call = beginCall("Extract", VECTOR, site);
    const int size = sizeOf(scores.type);
    if (!hasWork(call, scores.type, count)) return;
    checkSortedRepeats(call, count);
    const int64_t total = count * RECORD_BYTES;
    const Bytes from = access(call, records, {0, total}, Use::READ);
    const Bytes toScores = access(call, *scores.view, {0, count * size}, Use::WRITE);
    const Bytes toIndices = access(call, indices, {0, count * 4}, Use::WRITE);
    if (!from || !toScores || !toIndices) return;
    const Scratch room(total);
    move(call, room.bytes(), from, total);
    moveElements(call, toScores, room.bytes(), total, size, count, [&](int64_t i) { return i * RECORD_BYTES / size; });
    moveElements(call, toIndices, room.bytes(), total, 4, count, [](int64_t i) { return 2 * i + 1; });
}

}  // namespace opsmith
