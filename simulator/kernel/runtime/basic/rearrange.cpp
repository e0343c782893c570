// Transposing, interleaving and mirroring.
#include "common.h"
#include "machine/buffers.h"

namespace opsmith::basic {

void refuseArgument(const char* message, Site site) { fault("invalid_argument", siteId(site), "%s", message); }

float toFloat(DType type, uint8_t code)
{
    float value;
    if (bitsOf(type) == 4) code &= 15;
    convert({type, DType::float32}, &value, &code, 1);
    return value;
}

void interleave(bool undo, DType type, const View& low, const View& high, const Halves& sources, Site site)
{
    const Call call = beginCall(undo ? "DeInterleave" : "Interleave", VECTOR, site);
    const int64_t size = sizeOf(type), total = sources.lowCount + sources.highCount, half = total / 2;
    requireInstruction(call, type);
    if (sources.lowCount % 2) {
        fault("odd_count", call.site, "%s is given {n:%ld} elements, but takes them in pairs; round the count up",
              call.name, sources.lowCount);
    }
    if (!countsWork(call, type, total)) return;
    auto open = [&](const View* view, int64_t count, Use use) { return access(call, *view, {0, count * size}, use); };
    const Bytes from[] = {open(sources.low, sources.lowCount, Use::READ),
                          open(sources.high, sources.highCount, Use::READ)};
    const Bytes to[] = {open(&low, half, Use::WRITE), open(&high, half, Use::WRITE)};
    if (!from[0] || !from[1] || !to[0] || !to[1]) return;
    const Scratch joined(total * size);
    move(call, joined.bytes(), from[0], sources.lowCount * size);
    move(call, joined.bytes() + sources.lowCount * size, from[1], sources.highCount * size);
    for (int side = 0; side < 2; ++side) {
        checkApart(call, to[side], half * size, from[0], sources.lowCount * size);
        if (sources.highCount) checkApart(call, to[side], half * size, from[1], sources.highCount * size);
        moveElements(call, to[side], joined.bytes(), total * size, size, half, [&](int64_t i) {
            const int64_t position = side * half + i;
            return undo ? 2 * i + side : position % 2 * half + position / 2;
        });
    }
}

void readAddresses(BlockList& list, const View& addresses, Site site)
{
    const Call call = beginCall("TransDataTo5HD", VECTOR, site);
    const Bytes given = access(call, addresses, {0, TRANSPOSED_BLOCKS * 8}, Use::READ);
    if (setup.isTimeOnly) std::fill_n(list.blocks, TRANSPOSED_BLOCKS, wholeMemoryView(Space::UB));
    for (int i = 0; given && i < TRANSPOSED_BLOCKS; ++i) list.blocks[i] = viewOfPointer(given.as<void*>()[i]);
}

// Each repeat transposes sixteen rows, each a block or, for bytes, half of one.
void transposeBlocks(DType type, const BlockList& targets, const BlockList& sources, int64_t count, Site site)
{
    constexpr int ROWS = TRANSPOSED_BLOCKS;
    const Call call = beginCall("TransDataTo5HD", VECTOR, site);
    const int size = sizeOf(type), rowBytes = size == 1 ? BLOCK_BYTES / 2 : BLOCK_BYTES, columns = rowBytes / size;
    if (!requireInstruction(call, type) && size > 4) return;
    count = resolveExtent(call, {Extent::EVERY_LANE, false, 0, count}, 8 * size).count;
    if (!count) return;
    Bytes from[ROWS], to[ROWS];
    auto open = [&](Bytes* rows, const BlockList& list, Use use) {
        const int64_t pitch = list.repeatStride * BLOCK_BYTES;
        // A single repeat starts one stride on.
        const int64_t offset = (count == 1 ? pitch : 0) + (size == 1 && list.isHighHalf ? rowBytes : 0);
        for (int i = 0; i < ROWS; ++i) {
            if (!(rows[i] = access(call, list.blocks[i], {offset, rowBytes, count, pitch}, use, rowBytes)))
                return false;
        }
        return true;
    };
    if (!open(from, sources, Use::READ) || !open(to, targets, Use::WRITE)) return;
    Staging<ROWS * BLOCK_BYTES> given, turned;
    for (int64_t repeat = 0; repeat < count; ++repeat) {
        for (int i = 0; i < ROWS; ++i)
            move(call, given.bytes() + i * rowBytes, from[i] + repeat * sources.repeatStride * BLOCK_BYTES, rowBytes);
        moveElements(call, turned.bytes(), given.bytes(), ROWS * rowBytes, size, ROWS * columns,
                     [&](int i) { return i % ROWS * columns + i / ROWS; });
        for (int i = 0; i < ROWS; ++i)
            move(call, to[i] + repeat * targets.repeatStride * BLOCK_BYTES, turned.bytes() + i * rowBytes, rowBytes);
    }
}

void transposeMatrices(const View& target, const View& source, const View& work, const Matrices& matrices, Site site)
{
    const Call call = beginCall("Transpose", VECTOR, site);
    const int64_t size = sizeOf(matrices.type), area = matrices.rows * matrices.columns;
    const int64_t bytes = matrices.count * area * size;
    requireInstruction(call, "Transpose between NCHW and NHWC", matrices.type);
    if (!countsWork(call, matrices.type, matrices.count * area)) return;
    const Bytes from = access(call, source, {0, bytes}, Use::READ), to = access(call, target, {0, bytes}, Use::WRITE);
    if (!from || !to) return;
    checkApart(call, to, bytes, from, bytes);
    const Scratch room(bytes);
    moveElements(call, room.bytes(), from, bytes, size, matrices.count * area, [&](int64_t i) {
        return i / area * area + i % matrices.rows * matrices.columns + i % area / matrices.rows;
    });
    move(call, to, room.bytes(), bytes);
    if (!matrices.workBytes) return;
    if (const Bytes used = access(call, work, {0, matrices.workBytes}, Use::WRITE))
        markUndefined(used, matrices.workBytes);
}

void mirrorBlocks(const Operand& target, const Operand& source, int mode, bool isRight, const Extent& extent, Site site)
{
    enum { NEAREST, MIRRORED, MIRRORED_PAST_EDGE };
    const Call call = beginCall("VectorPadding", VECTOR, site);
    if (!requireInstruction(call, source.type)) return;
    if (mode > MIRRORED_PAST_EDGE) return fault("invalid_argument", call.site, "padMode is 0, 1 or 2, not %d", mode);
    const Repeats repeats = resolveExtent(call, extent, bitsOf(source.type));
    if (!repeats.count) return;
    const int size = sizeOf(source.type), perBlock = BLOCK_BYTES / size;
    Repeats blocks = repeats;
    blocks.lanes = wholeBlocks(repeats.lanes * size) / size;
    blocks.lastLanes = wholeBlocks(repeats.lastLanes * size) / size;
    const Window from(call, source, blocks, Use::READ), to(call, target, repeats, Use::WRITE);
    Staging<REPEAT_BYTES> given, result;
    const uint64_t zero = 0;
    for (int64_t repeat = 0; from && to && repeat < repeats.count; ++repeat) {
        from.read(call, repeat, blocks.lanesIn(repeat), given.bytes());
        for (int lane = 0; lane < blocks.lanesIn(repeat); ++lane) {
            int pick = mode == NEAREST ? (isRight ? perBlock - 1 : 0) : perBlock - 1 - lane % perBlock;
            if (mode == MIRRORED_PAST_EDGE) pick += isRight ? -1 : 1;
            const Bytes picked = given.bytes() + (lane / perBlock * perBlock + pick) * size;
            move(call, result.bytes() + lane * size,
                 pick >= 0 && pick < perBlock ? picked : scalarOf(zero, source.type).bytes, size);
        }
        to.write(call, repeat, repeats, result.bytes());
    }
}

void countLanes(const Operand& target, uint64_t start, const Extent& extent, Site site)
{
    const Call call = beginCall("CreateVecIndex", VECTOR, site);
    const DType type = target.type;
    if (!requireInstruction(call, type)) return;
    const Repeats repeats = resolveExtent(call, extent, bitsOf(type));
    if (!repeats.count) return;
    const Window to(call, target, repeats, Use::WRITE);
    Staging<REPEAT_BYTES> room;
    const Elements lanes = {room.bytes(), type};
    int32_t positions[REPEAT_BYTES];
    for (int64_t repeat = 0; to && repeat < repeats.count; ++repeat) {
        for (int lane = 0; lane < repeats.perRepeat; ++lane) positions[lane] = repeat * repeats.perRepeat + lane;
        convert({DType::int32, type}, room.data, positions, repeats.perRepeat);
        markDefined(lanes.bytes, REPEAT_BYTES);
        apply(call, Primitive::add, lanes, {lanes, scalarOf(start, type)}, repeats.perRepeat);
        to.write(call, repeat, repeats, lanes.bytes);
    }
}

}  // namespace opsmith::basic
