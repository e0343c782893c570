#include "copy.h"

#include "buffers.h"
#include "opsmith/abi/copy.h"
#include "order.h"
#include "overlap.h"
#include "polling.h"
#include "scheduler.h"
#include "support.h"
#include "timing/calls.h"

namespace opsmith {

DroppedLoad droppedLoad;

namespace {

constexpr int64_t MAX_ROWS = 4095;

void accumulate(const Call& call, const Bytes& to, const Bytes& from, int64_t size)
{
    constexpr const char* ENTRIES[] = {"", "SetAtomicAdd", "SetAtomicMax", "SetAtomicMin"};
    constexpr Primitive PRIMITIVES[] = {Primitive::copy, Primitive::add, Primitive::maximum, Primitive::minimum};
    const int mode = int(core->registers.atomic);
    const DType type = core->registers.atomicType;
    requireInstruction(call, ENTRIES[mode], type);
    if (hasJunk(to, size)) {
        auto describe = [](const Call& call, Place place, int64_t) {
            return text(
                "%s reads %s, to update it, where nothing was written; clear it first, or declare an init_value",
                call.name, nameOf(place));
        };
        const Origin origin = originFor(call.site, to.place, describe, call);
        for (int64_t at = 0; at < size; ++at) to.origin[at] = to.origin[at] ? to.origin[at] : origin;
    }
    const Elements sources[] = {{to, type}, {from, type}};
    computeLanes(call, {PRIMITIVES[mode], chipMode()}, {to, type}, sources, 2, size / sizeOf(type));
}

// Tensors of bytes, and integers that differ only in sign, may stand for the same data.
void checkAtomicType(const Call& call, DType stored)
{
    const DType type = core->registers.atomicType;
    if (type == stored || sizeOf(stored) == 1) return;
    if (isInteger(type) && isInteger(stored) && sizeOf(type) == sizeOf(stored)) return;
    fault("atomic_dtype", call.site,
          "%s stores %s, but the atomic mode from {at:%u} takes its bytes as %s; give that call the tensor's type",
          call.name, nameOf(stored), siteId(core->registers.atomicSite), nameOf(type));
}

// Whether there is anything to copy.
bool checkRows(const Call& call, const Rows& rows)
{
    static const bool hasDataCopyPad = setupNumber("data_copy_pad");
    if (!hasDataCopyPad && !strcmp(rows.name, "DataCopyPad")) {
        fault("missing_call", call.site, "%s has no DataCopyPad; move whole 32 B blocks with DataCopy",
              setup.family.c_str());
    }
    if (rows.droppedBytes) {
        fault("partial_block", call.site,
              "%s is given {n:%ld} B, and drops the last %ld, since it moves whole 32 B blocks; round the count up, or "
              "use DataCopyPad",
              call.name, rows.bytes + rows.droppedBytes, rows.droppedBytes);
    }
    if (rows.count > MAX_ROWS) {
        fault("invalid_argument", call.site,
              "%s moves {n:%ld} blocks, but blockCount is at most {n:%ld}; split the copy", call.name, rows.count,
              MAX_ROWS);
    }
    if (rows.bytes % sizeOf(rows.type)) {
        fault("invalid_argument", call.site,
              "%s is given a blockLen of {n:%ld} B, which is no whole number of %s; it counts bytes", call.name,
              rows.bytes, nameOf(rows.type));
    }
    if (rows.count > 1 && std::min(rows.toPitch - rows.bytes, rows.fromPitch) < 0) {
        fault("invalid_argument", call.site,
              "%s is given a negative stride; only a load's srcStride may be, down to -blockLen", call.name);
    }
    if (rows.count <= 0 || rows.bytes <= 0) return false;
    ++core->work.copies;
    return true;
}

void pad(const Bytes& row, int64_t from, int64_t to, const Padding& padding, int size)
{
    if (padding.filler == Padding::JUNK) return markUndefined(row + from, to - from);
    uint64_t value = padding.value;
    if (padding.filler == Padding::FIRST_ELEMENT) memcpy(&value, row.data, size);
    for (int64_t at = from; at < to; ++at) row.data[at] = value >> 8 * ((at - from) % size);
    markDefined(row + from, to - from);
}

void checkPadding(const Call& call, const Padding& padding, DType type)
{
    if (padding.leftBytes > BLOCK_BYTES || padding.rightBytes > BLOCK_BYTES) {
        fault("invalid_argument", call.site, "%s pads %d B on the left and %d B on the right, but each is at most 32 B",
              call.name, padding.leftBytes, padding.rightBytes);
    }
    if (padding.filler == Padding::VALUE && padding.value && sizeOf(type) == 8) {
        fault("invalid_argument", call.site, "%s pads %s only with 0; write any other value with Duplicate", call.name,
              nameOf(type));
    }
}

// These two are false if the copy cannot be simulated.
bool loadRows(const Call& call, const View& to, int64_t offset, const uint8_t* from, const Rows& rows,
              const Padding& padding)
{
    const int64_t end = padding.leftBytes + rows.bytes;
    const int64_t width = padding.filler ? wholeBlocks(end + padding.rightBytes) : end;
    const Bytes local = access(call, to, {offset, width, rows.count, rows.toPitch}, Use::WRITE);
    for (int64_t index = 0; local && index < rows.count; ++index) {
        const Bytes row = local + index * rows.toPitch;
        load(call, row + padding.leftBytes, from + index * rows.fromPitch, rows.bytes);
        if (padding.leftBytes) pad(row, 0, padding.leftBytes, padding, sizeOf(rows.type));
        if (width > end) pad(row, end, width, padding, sizeOf(rows.type));
    }
    return bool(local);
}

bool loadCompact(const Call& call, const View& to, int64_t offset, const uint8_t* from, const Rows& rows,
                 const Padding& padding)
{
    const int64_t end = rows.count * rows.bytes;
    const Bytes local = access(call, to, {offset, wholeBlocks(end)}, Use::WRITE);
    if (!local) return false;
    for (int64_t index = 0; index < rows.count; ++index) {
        load(call, local + index * rows.bytes, from + index * rows.fromPitch, rows.bytes);
    }
    pad(local, end, wholeBlocks(end), padding, sizeOf(rows.type));
    return true;
}

template <typename Copy>
void forEachLoop(const CopyLoops& loops, Copy copy)
{
    for (int64_t outer = 0; outer < loops.count[1]; ++outer) {
        for (int64_t inner = 0; inner < loops.count[0]; ++inner) {
            if (!copy(outer * loops.toStride[1] + inner * loops.toStride[0],
                      outer * loops.fromStride[1] + inner * loops.fromStride[0]))
                return;
        }
    }
}

// DataCopy reaches the unified buffer and L1 from global memory, and the rest of the cube's memories only as listed.
bool checkEnd(const Call& call, const View& view, bool isStore)
{
    const Space space = spaceOf(view);
    if (space == Space::L1 && isStore) requireInstruction(call, "DataCopy from L1 to global memory", DType::uint8);
    if (space == Space::UB || space == Space::L1) return true;
    fault("wrong_position", call.site, "%s cannot copy %s %s; %s", call.name, isStore ? "from" : "global memory to",
          SPACE_NAMES[int(space)], isStore ? "take a result out with Fixpipe" : "copy it to L1 first");
    return false;
}

// EVERY_PIPE if there is no such copy.
Pipe pipeBetween(Space from, Space to)
{
    if (from == Space::UB) return to == Space::UB ? VECTOR : to == Space::L1 ? MTE3 : EVERY_PIPE;
    if (from != Space::L1) return EVERY_PIPE;
    return to == Space::BIAS || to == Space::UB ? MTE1 : to == Space::FIXPIPE ? FIXPIPE : EVERY_PIPE;
}

void copyBetween(const Call& call, const View& to, const View& from, const Rows& rows)
{
    if (rows.droppedBytes) droppedLoad = {call.site, rows.droppedBytes};
    if (!checkRows(call, rows)) return;
    timing::spend(call, timing::localCopyCycles(spaceOf(from), spaceOf(to), rows.count * rows.bytes));
    const int alignment = spaceOf(to) == Space::BIAS ? 64 : spaceOf(to) == Space::FIXPIPE ? 128 : BLOCK_BYTES;
    const Bytes source = access(call, from, {0, rows.bytes, rows.count, rows.fromPitch}, Use::READ);
    if (!source && !setup.isTimeOnly) return;
    std::optional<PendingOverwrite> overwrite;
    if (spaceOf(to) == Space::L1) overwrite.emplace();
    const Bytes target = access(call, to, {0, rows.bytes, rows.count, rows.toPitch}, Use::WRITE, alignment);
    if (overwrite && overwrite->isFound()) {
        int64_t same = 0;
        while (same < rows.count &&
               !memcmp(target.data + same * rows.toPitch, source.data + same * rows.fromPitch, rows.bytes))
            ++same;
        overwrite->report(same == rows.count);
    }
    if (target && rows.count == 1 && source.data != target.data)
        checkApart(call, target, rows.bytes, source, rows.bytes);
    for (int64_t index = 0; target && index < rows.count; ++index) {
        move(call, target + index * rows.toPitch, source + index * rows.fromPitch, rows.bytes);
    }
}

}  // namespace

void load(const Call& call, const Bytes& to, const uint8_t* from, int64_t size, int64_t slack)
{
    const GlobalRun run = access(call, from, size, Use::READ, slack);
    core->work.bytesIn += size;
    if (run.size < size) {
        const Region* region = regionOf(from);
        auto describe = [](const Call& call, Place place, int64_t) {
            return text("%s reads past the end of %s, where nothing was written", call.name, nameOf(place));
        };
        markUndefined(to, size, originFor(call.site, region ? region->bytes.place : to.place, describe, call));
    }
    if (run.size) move(call, to + run.skipped, run.bytes, run.size);
}

void store(const Call& call, uint8_t* to, const Bytes& from, int64_t size)
{
    const bool isAtomic = core->registers.atomic != Atomic::NONE;
    const GlobalRun run = access(call, to, size, isAtomic ? Use::ACCUMULATE : Use::WRITE);
    core->work.bytesOut += size;
    if (run.size) (isAtomic ? accumulate : move)(call, run.bytes, from + run.skipped, run.size);
}

void copyRows(const View& to, const uint8_t* from, const Rows& rows, Site site, const Padding& padding)
{
    const Call call = beginCall(rows.name, MTE2, site);
    if (rows.droppedBytes) droppedLoad = {call.site, rows.droppedBytes};
    if (!checkEnd(call, to, false) || !checkRows(call, rows)) return;
    checkPadding(call, padding, rows.type);
    noteLoad(call, from, (rows.count - 1) * std::max<int64_t>(rows.fromPitch, 0) + rows.bytes);
    forEachLoop(core->registers.loadLoops, [&](int64_t toOffset, int64_t fromOffset) {
        const auto copy = padding.isCompact ? loadCompact : loadRows;
        if (!copy(call, to, toOffset, from + fromOffset, rows, padding) && !setup.isTimeOnly) return false;
        timing::globalCopy(call, from, {fromOffset, rows.bytes, rows.count, rows.fromPitch});
        return true;
    });
}

void copyRows(uint8_t* to, const View& from, const Rows& rows, Site site)
{
    const Call call = beginCall(rows.name, MTE3, site);
    if (!checkEnd(call, from, true)) return;
    if (Region* region = rows.droppedBytes ? regionOf(to) : nullptr; region && !region->droppingSite) {
        region->droppingSite = call.site;
        region->droppedBytes = rows.droppedBytes;
        region->droppingCore = core->index;
    }
    if (!checkRows(call, rows)) return;
    if (core->registers.atomic != Atomic::NONE) checkAtomicType(call, rows.type);
    forEachLoop(core->registers.storeLoops, [&](int64_t toOffset, int64_t fromOffset) {
        const Bytes local = access(call, from, {fromOffset, rows.bytes, rows.count, rows.fromPitch}, Use::READ);
        for (int64_t index = 0; local && index < rows.count; ++index) {
            store(call, to + toOffset + index * rows.toPitch, local + index * rows.fromPitch, rows.bytes);
        }
        timing::globalCopy(call, to, {toOffset, rows.bytes, rows.count, rows.toPitch});
        return local || setup.isTimeOnly;
    });
}

void copyRows(const View& to, const View& from, const Rows& rows, Site site)
{
    const Space source = spaceOf(from), target = spaceOf(to);
    const Pipe pipe = pipeBetween(source, target);
    if (pipe == EVERY_PIPE) {
        return fault("wrong_position", siteId(site),
                     "%s cannot copy from %s to %s; LoadData fills L0A and L0B, and Fixpipe empties L0C", rows.name,
                     SPACE_NAMES[int(source)], SPACE_NAMES[int(target)]);
    }
    if (source == Space::L1 && target == Space::UB) return copyRowsToVectorCore(0, to, from, rows, site);
    copyBetween(beginCall(rows.name, pipe, site), to, from, rows);
}

void copyRowsToVectorCore(int subBlock, const View& to, const View& from, const Rows& rows, Site site)
{
    if (!core->role.isCube) return skipOnThisCore(rows.name, siteId(site));
    const Call call = beginCall(rows.name, MTE1, site);
    if (!requireInstruction(call, "DataCopy from L1 to the unified buffer", DType::uint8)) return;
    if (const PeerBuffer peer(call, to, subBlock); peer.exists()) copyBetween(call, peer.view(), from, rows);
}

void fillGlobal(uint8_t* to, int64_t count, uint64_t value, int size, Site site)
{
    if (core->role.isCube) return skipOnThisCore("Fill", siteId(site));
    if (count <= 0) return;
    barrier(EVERY_PIPE);
    const Call call = beginCall("Fill", MTE3, site);
    const GlobalRun run = access(call, to, count * size, Use::WRITE);
    timing::globalCopy(call, to, {0, count * size});
    for (int64_t at = 0; at + size <= run.size; at += size) memcpy(run.bytes.data + at, &value, size);
    if (run.size) markDefined(run.bytes, run.size);
    if (!setup.isTimeOnly) core->work.bytesOut += count * size;
    barrier(EVERY_PIPE);
}

}  // namespace opsmith
