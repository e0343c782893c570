// Loads and stores, in every mode.
#include "function.h"

namespace opsmith::reg {
namespace {

constexpr int BLOCKS = VECTOR_BYTES / BLOCK_BYTES;

// A transfer of less than a block is aligned to its own size.
constexpr int alignmentFor(int bytes) { return std::min(bytes, BLOCK_BYTES); }

// A pointer's bits above its buffer's memory say only which buffer it came from.
uintptr_t addressOf(const void* pointer) { return uint32_t(uintptr_t(pointer)); }

Bytes loadRun(Step& step, const Vector& target, const void* address, int size, int alignment, Room& room)
{
    Transfer transfer(step, VECTOR_LOAD, address, &target, alignment);
    transfer.reach(0, size);
    return transfer.contents(0, size, room);
}

void storeRun(Step& step, const Vector& source, void* address, const Bytes& from, int size, int alignment)
{
    Transfer transfer(step, VECTOR_STORE, address, &source, alignment);
    transfer.reach(0, size);
    transfer.write(0, from, size);
}

// The bytes of `lanes` from `first` to `end` that are active go to `offset` and on.
void storeActive(Transfer& transfer, int64_t offset, const Bytes& lanes, const Selection& active, int first, int end)
{
    if (!active.isAll()) {
        while (first < end && !active.isActive(first)) {
            ++first;
            ++offset;
        }
        while (first < end && !active.isActive(end - 1)) --end;
        if (first == end) return;
    }
    transfer.reach(offset, offset + end - first);
    for (int at = first, stop; at < end; at = stop) {
        stop = active.isAll() ? end : at + 1;
        while (stop < end && active.isActive(stop) == active.isActive(at)) ++stop;
        if (active.isActive(at)) transfer.write(offset + at - first, lanes + at, stop - at);
    }
}

// A lane whose bit of the mask is junk is stored as junk.
Bytes withDoubts(const Bytes& lanes, int size, const Selection& active, Room& room)
{
    if (active.isAll() || !active.firstDoubt()) return lanes;
    if (lanes.data != room.data) copyBytes(room.bytes(), lanes, size);
    active.apply(room.bytes());
    return room.bytes();
}

// The byte offsets that the active lanes of a gather or scatter point to.
struct Targets {
    int64_t offsets[VECTOR_BYTES / 2];
    Origin doubts[VECTOR_BYTES / 2];  // of a lane whose index or bit of the mask is junk
    bool isActive[VECTOR_BYTES / 2];
    int64_t first = INT64_MAX, end = INT64_MIN;

    Targets(Step& step, Operand indices, int scale, int size, Mask& mask, int maskPitch, int lanes)
    {
        Room room;
        const int indexSize = sizeOf(indices.type);
        copyBytes(room.bytes(), step.read(indices, joined), lanes * indexSize);
        const Selection active(step.read(mask), maskPitch, 1, lanes);
        for (int lane = 0; lane < lanes; ++lane) {
            if (!(isActive[lane] = active.isActive(lane))) continue;
            const Bytes index = room.bytes() + lane * indexSize;
            if (firstJunk(index, indexSize)) Transfer::reportRaces(index, indexSize);
            if ((doubts[lane] = active.doubtAt(lane) ?: firstJunk(index, indexSize))) continue;
            offsets[lane] = int32_t((indexSize == 2 ? *index.as<uint16_t>() : *index.as<uint32_t>()) * scale);
            first = std::min(first, offsets[lane]);
            end = std::max(end, offsets[lane] + size);
        }
    }

private:
    Room joined;
};

// Elements narrower than their indices lie at the start of lanes as wide as those.
int laneWidth(Operand elements, Operand indices)
{
    return sizeOf(elements.type) == 8 ? 8 : std::max(sizeOf(elements.type), sizeOf(indices.type));
}

bool hasUsableIndices(const Step& step, Operand elements, Operand indices)
{
    const int size = sizeOf(indices.type), lanes = bytesIn(elements) / laneWidth(elements, indices);
    if (size > 1 && kindOf(indices.type) == Kind::UINT && lanes <= lanesIn(indices) && (size > 2 || lanes == 128))
        return true;
    fault("unsupported_dtype", step.call.site, "%s of %s does not take indices of %s; use %s", step.call.name,
          nameOf(elements.type), nameOf(indices.type), sizeOf(elements.type) > 2 ? "uint32" : "uint16");
    return false;
}

void checkDistinct(const Step& step, const Targets& targets, const Bytes& lanes, int width, int size, int count)
{
    int64_t greatest = INT64_MIN;
    auto stores = [&](int lane) { return targets.isActive[lane] && !targets.doubts[lane]; };
    for (int lane = 0; lane < count; ++lane) {
        if (!stores(lane)) continue;
        const int64_t offset = targets.offsets[lane];
        for (int other = 0; offset <= greatest && other < lane; ++other) {
            if (!stores(other) || targets.offsets[other] != offset) continue;
            if (!memcmp(lanes.data + other * width, lanes.data + lane * width, size)) continue;
            return fault("undefined_overlap", step.call.site,
                         "%s stores lanes %d and %d at one index, and a chip keeps either; mask one out",
                         step.call.name, other, lane);
        }
        greatest = std::max(greatest, offset);
    }
}

void gatherTo(Step& step, Operand target, const void* base, const Targets& targets, int size, int width)
{
    Transfer transfer(step, VECTOR_LOAD, base, target.vectors, alignmentFor(size));
    if (targets.first < targets.end) transfer.reach(targets.first, targets.end);
    Room room;
    const Bytes lanes = zeroed(room.bytes(), bytesIn(target));
    for (int lane = 0; lane < bytesIn(target) / width; ++lane) {
        if (!targets.isActive[lane]) continue;
        if (targets.doubts[lane]) {
            markUndefined(lanes + lane * width, size, targets.doubts[lane]);
        } else {
            transfer.read(lanes + lane * width, targets.offsets[lane], size);
        }
    }
    step.write(target, lanes);
}

// Forgets the tail that an unaligned register holds, and gives it if `address` does not continue it.
bool dropsTail(Unaligned& unaligned, const void* address, HeldTail& dropped)
{
    auto held = std::find_if(heldTails.begin(), heldTails.end(), [&](auto& it) { return it.number == unaligned.tail; });
    if (held == heldTails.end()) return false;
    dropped = *held;
    heldTails.erase(held);
    return dropped.end != addressOf(address);
}

void holdTail(const Step& step, Unaligned& unaligned, const void* address, int size)
{
    static uint32_t latestNumber;
    if (HeldTail dropped; dropsTail(unaligned, address, dropped)) {
        fault("missing_unaligned_post", step.call.site,
              "%s does not start where the store at {at:%u} ended, whose last %ld B are still held back; "
              "call StoreUnAlignPost between them",
              step.call.name, dropped.site, dropped.end % BLOCK_BYTES);
    } else if (!size && unaligned.tail == 0) {
        return;
    }
    const uintptr_t end = addressOf(address) + size;
    unaligned.tail = end % BLOCK_BYTES ? ++latestNumber : 0;
    if (unaligned.tail) heldTails.push_back({unaligned.tail, end, step.call.site, step.call.name});
}

}  // namespace

void load(const char* name, Operand target, const void* address, Distribution distribution, Site site)
{
    Step step(name, site);
    step.cost = loadCost(target.count);
    if (step.skips(target, {})) return;
    Room loaded, spread;
    const auto [size, width, pitch, isRepeated] = distribution;
    if (target.count == 2 || (size == width && size == pitch)) {
        return step.write(target, loadRun(step, *target.vectors, address, bytesIn(target), BLOCK_BYTES, loaded));
    }
    const int count = quotient(VECTOR_BYTES, width), copies = quotient(width, size);
    const Bytes from = loadRun(step, *target.vectors, address, count * pitch, alignmentFor(count * pitch), loaded);
    if (!isRepeated && size < width) return step.write(target, widened(from, width, 0, size, count, spread));
    if (!isRepeated) return step.write(target, narrowed(from, pitch, 0, size, count, spread));
    const Bytes to = spread.bytes();
    if (copies > 2) {
        for (int i = 0; i < count; ++i) copyLanes(to + i * width, size, from + i * pitch, 0, size, copies);
    } else {
        for (int copy = 0; copy < copies; ++copy) copyLanes(to + copy * size, width, from, pitch, size, count);
    }
    step.write(target, to);
}

void store(const char* name, void* address, Operand source, Distribution distribution, Mask& mask, Site site)
{
    Step step(name, site);
    step.cost = storeCost(source.count);
    if (source.count == 2) distribution = contiguous(sizeOf(source.type));
    const int size = distribution.size, width = distribution.width, count = quotient(bytesIn(source), width);
    core->work.vectorElements += count;
    if (step.skips({}, {source}, &mask))
        return Transfer(step, VECTOR_STORE, address, source.vectors, 1).skip(count * size);
    Room joined, packed;
    Bytes lanes = step.read(source, joined);
    if (size < width && count > 1) lanes = narrowed(lanes, width, 0, size, count, packed);
    const int pitch = quotient(width, source.count);
    const Selection active(count > 1 ? step.bits(mask, pitch) : Bytes(), pitch, size, count);
    Transfer transfer(step, VECTOR_STORE, address, source.vectors, alignmentFor(count * size));
    storeActive(transfer, 0, withDoubts(lanes, count * size, active, packed), active, 0, count * size);
}

void loadDeinterleaved(const char* name, Vector& even, Vector& odd, const void* address, int size, Site site)
{
    Step step(name, site);
    step.cost = loadCost(2);
    Room loaded, half;
    const Bytes from = loadRun(step, even, address, 2 * VECTOR_BYTES, BLOCK_BYTES, loaded);
    for (int i = 0; i < 2; ++i)
        step.write(i ? odd : even, narrowed(from, 2 * size, i * size, size, VECTOR_BYTES / size, half));
}

void storeInterleaved(const char* name, void* address, Vector& even, Vector& odd, int size, Site site)
{
    Step step(name, site);
    step.cost = storeCost(2);
    Room room;
    for (int i = 0; i < 2; ++i) {
        copyLanes(room.bytes() + i * size, 2 * size, step.read(i ? odd : even), size, size, VECTOR_BYTES / size);
    }
    storeRun(step, even, address, room.bytes(), 2 * VECTOR_BYTES, BLOCK_BYTES);
    core->work.vectorElements += 2 * VECTOR_BYTES / size;
}

void loadBlocks(const char* name, Vector& target, const void* address, int stride, Mask& mask, Site site)
{
    Step step(name, site);
    step.cost = loadCost(4);
    Room room;
    const Selection active(step.read(mask), 1, 1, VECTOR_BYTES);
    const Bytes blocks = zeroed(room.bytes(), VECTOR_BYTES);
    Transfer transfer(step, VECTOR_LOAD, address, &target, BLOCK_BYTES);
    for (int at = 0; at < VECTOR_BYTES; ++at) {
        if (!active.isActive(at)) continue;
        const int first = at & -BLOCK_BYTES, offset = first * stride;
        transfer.reach(offset, offset + BLOCK_BYTES);
        transfer.read(blocks + first, offset, BLOCK_BYTES);
        taint(blocks + first, BLOCK_BYTES, active.doubtAt(at));
        at = first + BLOCK_BYTES - 1;
    }
    step.write(target, blocks);
}

void storeBlocks(const char* name, void* address, Operand source, int stride, Mask& mask, Site site)
{
    Step step(name, site);
    step.cost = storeCost(2);
    Room room;
    const Selection active = step.select(&mask, source);
    const Bytes lanes = withDoubts(step.read(*source.vectors), VECTOR_BYTES, active, room);
    Transfer transfer(step, VECTOR_STORE, address, source.vectors, BLOCK_BYTES);
    for (int first = 0; first < VECTOR_BYTES; first += BLOCK_BYTES) {
        storeActive(transfer, first * stride, lanes, active, first, first + BLOCK_BYTES);
    }
    core->work.vectorElements += lanesIn(source);
}

void gather(const char* name, Operand target, const void* base, int size, Operand indices, Mask& mask, Site site)
{
    Step step(name, site);
    step.cost = loadCost(4);
    if (!hasUsableIndices(step, target, indices)) return;
    const int width = laneWidth(target, indices);
    const Targets targets(step, indices, size, size, mask, width / target.count, bytesIn(target) / width);
    gatherTo(step, target, base, targets, std::min(size, width), width);
}

void gatherBlocks(const char* name, Vector& target, const void* base, Vector& offsets, Mask& mask, Site site)
{
    Step step(name, site);
    step.cost = loadCost(4);
    const Targets targets(step, {&offsets, DType::uint32}, 1, BLOCK_BYTES, mask, sizeof(uint32_t), BLOCKS);
    for (int block = 0; block < BLOCKS; ++block) {
        if (!targets.isActive[block] || targets.doubts[block] || targets.offsets[block] % BLOCK_BYTES == 0) continue;
        fault("misaligned", step.call.site, "%s is given the offset {n:%ld}, which is not a multiple of 32 B; align it",
              name, targets.offsets[block]);
    }
    gatherTo(step, {&target, DType::uint8}, base, targets, BLOCK_BYTES, BLOCK_BYTES);
}

void scatter(const char* name, void* base, Operand source, Operand indices, Mask& mask, Site site)
{
    Step step(name, site);
    step.cost = storeCost(2);
    if (!hasUsableIndices(step, source, indices)) return;
    Room room;
    const int size = sizeOf(source.type), width = laneWidth(source, indices), count = bytesIn(source) / width;
    const Targets targets(step, indices, size, size, mask, width / source.count, count);
    const Bytes lanes = step.read(source, room);
    checkDistinct(step, targets, lanes, width, size, count);
    Transfer transfer(step, VECTOR_STORE, base, source.vectors, size);
    if (targets.first < targets.end) transfer.reach(targets.first, targets.end);
    for (int lane = 0; lane < count; ++lane) {
        if (!targets.isActive[lane]) continue;
        if (const Origin doubt = targets.doubts[lane]) {
            fault("junk_address", step.call.site,
                  "%s stores lane %d by an index or a mask that is junk: at {at:%u}, %s", name, lane,
                  junkRead(doubt).site, junkRead(doubt).message.c_str());
        } else {
            transfer.write(targets.offsets[lane], lanes + lane * width, size);
        }
    }
    core->work.vectorElements += count;
}

void loadMask(const char* name, Mask& mask, const void* address, int bits, Site site)
{
    Step step(name, site);
    Room loaded, room;
    step.write(mask, bitsAsMask(loadRun(step, mask, address, bits / 8, alignmentFor(bits / 8), loaded), bits, room));
}

void storeMask(const char* name, void* address, Mask& mask, int bits, Unaligned* unaligned, Site site)
{
    Step step(name, site);
    Room room;
    const Bytes from = step.read(mask), packed = zeroed(room.bytes(), bits / 8);
    for (int bit = 0; bit < bits; ++bit) {
        const int at = bit * VECTOR_BYTES / bits;
        packed.data[bit / 8] |= (from.data[at] & 1) << bit % 8;
        packed.junk[bit / 8] |= (from.junk[at] & 1) << bit % 8;
        if (from.junk[at] & 1) packed.origin[bit / 8] = from.origin[at];
    }
    storeRun(step, mask, address, packed, bits / 8, bits / 8);
    if (unaligned) holdTail(step, *unaligned, address, bits / 8);
}

void prepareLoad(Unaligned& unaligned, const void* address)
{
    unaligned.loadedBlock = addressOf(address) / BLOCK_BYTES;
}

void loadUnaligned(const char* name, Operand target, Unaligned* unaligned, const void* address, int64_t advance,
                   Site site)
{
    Step step(name, site);
    Room room;
    const uintptr_t start = addressOf(address);
    if (unaligned && start % BLOCK_BYTES && unaligned->loadedBlock != start / BLOCK_BYTES) {
        fault("missing_unaligned_pre", step.call.site,
              "%s takes its first %ld B from its UnalignReg, which %s; call LoadUnAlignPre with this address first",
              name, BLOCK_BYTES - start % BLOCK_BYTES,
              unaligned->loadedBlock ? "holds another block" : "holds nothing");
    }
    if (unaligned) unaligned->loadedBlock = (start + std::min<int64_t>(advance, bytesIn(target))) / BLOCK_BYTES;
    step.write(target, loadRun(step, *target.vectors, address, bytesIn(target), 1, room));
}

void storeUnaligned(const char* name, void* address, Operand source, Unaligned* unaligned, int64_t bytes, Site site)
{
    Step step(name, site);
    Room room;
    if (bytes > bytesIn(source)) {
        fault("invalid_argument", step.call.site, "%s is to store {n:%ld} elements, but the register holds %d", name,
              bytes / sizeOf(source.type), lanesIn(source));
    }
    const int size = std::min<int64_t>(bytes, bytesIn(source));
    if (size) storeRun(step, *source.vectors, address, step.read(source, room), size, 1);
    if (unaligned) holdTail(step, *unaligned, address, size);
    core->work.vectorElements += size / sizeOf(source.type);
}

void storeSqueezed(const char* name, void* base, Operand source, Unaligned& unaligned, bool advances, Site site)
{
    if (squeezedForStore < 0) {
        return fault("unpaired_squeeze", siteId(site),
                     "%s has no count; call Squeeze with GatherMaskMode::STORE_REG before each such store", name);
    }
    int64_t& offset = core->registers.squeezedBytes;
    storeUnaligned(name, static_cast<uint8_t*>(base) + offset, source, &unaligned, squeezedForStore, site);
    if (advances) offset += squeezedForStore;
    squeezedForStore = -1;
}

void finishStore(const char* name, Unaligned& unaligned, const void* address, Site site)
{
    if (HeldTail dropped; dropsTail(unaligned, address, dropped)) {
        fault(
            "missing_unaligned_post", siteId(site),
            "%s is given an address {n:%ld} B from where the store at {at:%u} ended; pass the pointer as that left it",
            name, int64_t(addressOf(address) - dropped.end), dropped.site);
    }
    unaligned.tail = 0;
}

}  // namespace opsmith::reg
