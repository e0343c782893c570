#include "buffers.h"

#include "memory.h"
#include "order.h"

namespace opsmith {

static int32_t addBuffer(Space space, int64_t start, int64_t bytes, SiteId site, const std::string& name)
{
    mappedMemory(space);
    core->buffers.push_back({space, start, bytes, site, placeCalled(name)});
    return core->buffers.size() - 1;
}

// Python reads the buffer's name from the source line.
static std::string nameAt(SiteId site) { return text("{buffer:%u}", site); }

static void claim(Space space, int64_t end, SiteId site)
{
    LocalMemory& memory = core->memory(space);
    if (end > setup.capacity[int(space)] && !memory.overflowSite) memory.overflowSite = site;
    memory.allocated = std::max(memory.allocated, end);
}

static void reportSecondPipe(SiteId first, SiteId second)
{
    fault("second_pipe", second,
          "this TPipe starts while the one from {at:%u} is live, and both hand out the same memory and event ids; "
          "share one, or call Destroy on the first",
          first);
}

// Kernels declare several TPipes at once and use them in turn. That goes wrong once two of them hold buffers.
static void checkPipesTakeTurns()
{
    const LivePipe* first = nullptr;
    for (const LivePipe& live : core->livePipes) {
        if (!live.pool->cursor) continue;
        if (first) reportSecondPipe(first->site, live.site);
        first = &live;
    }
}

static int64_t takeFrom(Pool& pool, int64_t bytes, SiteId site)
{
    const int64_t start = pool.cursor;
    pool.cursor += bytes;
    checkPipesTakeTurns();
    if (pool.cursor > pool.end && pool.end < setup.capacity[int(pool.space)]) {
        fault("pool_overflow", site, "the buffers take {n:%ld} B of a pool of {n:%ld} B; enlarge it in InitBufPool",
              pool.cursor - pool.start, pool.end - pool.start);
    }
    claim(pool.space, pool.cursor, site);
    // Libraries take the Fixpipe buffer's other parts too, which follow the scales. `access` finds a use of those.
    if (pool.space == Space::FIXPIPE) core->memory(pool.space).overflowSite = NO_SITE;
    return start;
}

void reportOverflow(Space space)
{
    LocalMemory& memory = core->memory(space);
    if (!memory.overflowSite) return;
    std::string list;
    const std::vector<Buffer>& buffers = core->buffers;
    for (size_t first = 0, next; first < buffers.size() && list.size() < 3000; first = next) {
        const Buffer& buffer = buffers[first];
        next = first + 1;
        while (next < buffers.size() && buffers[next].site == buffer.site && buffers[next].bytes == buffer.bytes &&
               buffers[next].space == buffer.space)
            ++next;
        if (buffer.retired || !buffer.site || buffer.space != space) continue;
        list +=
            text("%s%s %zu x {n:%ld} B", list.empty() ? "" : ", ", nameOf(buffer.place), next - first, buffer.bytes);
    }
    fault("memory_overflow", memory.overflowSite,
          "the buffers take {n:%ld} B against {n:%ld} B of %s: %s; use smaller tiles or fewer buffers",
          memory.allocated, setup.capacity[int(space)], SPACE_NAMES[int(space)], list.c_str());
    memory.overflowSite = NO_SITE;
}

static void forgetPipe(const void* pipe)
{
    auto& pipes = core->livePipes;
    pipes.erase(std::remove_if(pipes.begin(), pipes.end(), [=](const LivePipe& it) { return it.pipe == pipe; }),
                pipes.end());
}

void openPipe(void* pipe, const Pool& pool, Site site)
{
    if (!core->registers.pipe) core->livePipes.clear();
    forgetPipe(pipe);
    for (const LivePipe& live : core->livePipes) {
        if (live.pool->cursor) {
            reportSecondPipe(live.site, siteId(site));
        } else {
            fault("idle_pipe", siteId(site),
                  "this TPipe starts while the one from {at:%u} is live, though with no buffers; the reference allows "
                  "only one at a time",
                  live.site);
        }
    }
    core->livePipes.push_back({pipe, &pool, siteId(site)});
    core->registers.control = DEFAULT_CONTROL | (core->registers.control & FLOATS_OVERFLOW);
    core->registers.pipe = pipe;
    core->pipeSite = siteId(site);
    if (core->role.isCube) presetFlags();
}

void closePipe(void* pipe)
{
    barrier(EVERY_PIPE);
    forgetPipe(pipe);
    if (core->registers.pipe != pipe) return;
    core->registers.pipe = nullptr;
    core->orphanedBuffers = core->buffers.size();
}

void checkPipeIsLive(int32_t index, const char* call, SiteId site)
{
    // What Destroy or Reset has retired keeps its address, and kernels rely on that.
    if (uint32_t(index) >= uint32_t(core->orphanedBuffers) || core->buffers[index].retired) return;
    fault("use_after_free", site,
          "%s uses %s, whose TPipe has gone out of scope and took the buffer's record with it; declare the TPipe in "
          "the kernel function, or as a member",
          call, nameOf(core->buffers[index].place));
}

void openAllocator(void* allocator, Space space, Site site)
{
    if (core->allocators[int(space)]) {
        fault("second_pipe", siteId(site),
              "this LocalMemAllocator starts while another is live, and both hand out the same memory; share one");
    }
    core->allocators[int(space)] = allocator;
}

void closeAllocator(void* allocator, Space space)
{
    if (core->allocators[int(space)] == allocator) core->allocators[int(space)] = nullptr;
}

Pool wholeMemory(Space space) { return {0, setup.capacity[int(space)], 0, space}; }

int32_t allocateBuffers(Pool& pool, int count, int64_t bytes, Site site)
{
    const SiteId at = siteId(site);
    const int32_t first = core->buffers.size();
    if (!pool.end) {
        fault("no_memory", at, "InitBuffer on a TBufPool with no memory; give it some with InitBufPool first");
        pool.end = setup.capacity[int(pool.space)];
    }
    if (!bytes || !count) {
        fault("debug_assertion", at, "InitBuffer is given %s; skip the call", bytes ? "no buffers" : "a length of 0");
    }
    if ((pool.buffers += count) > pool.maxBuffers) {
        fault("too_many_buffers", at, "this makes %d buffers, but %s %d; merge some", pool.buffers,
              pool.maxBuffers == MAX_BUFFERS ? "a TPipe holds" : "this TBufPool's bufIDSize is", pool.maxBuffers);
    }
    // On a chip a local address is an offset, so a kernel may ask for the memory's size less a tensor's address.
    const uint32_t rest = bytes + uintptr_t(core->memory(pool.space).bytes.data);
    bytes = wholeBlocks(rest <= setup.capacity[int(pool.space)] ? rest : bytes);
    for (int i = 0; i < count; ++i) addBuffer(pool.space, takeFrom(pool, bytes, at), bytes, at, nameAt(at));
    return first;
}

Pool allocatePool(Pool& parent, int64_t bytes, Site site)
{
    const int64_t start = takeFrom(parent, wholeBlocks(bytes), siteId(site));
    return {start, parent.cursor, start, parent.space};
}

Pool sharePool(const Pool& shared, int64_t bytes, Site site)
{
    if (bytes > shared.end - shared.start) {
        fault("pool_overflow", siteId(site),
              "this pool of {n:%ld} B shares one of {n:%ld} B, and so reaches past it; enlarge the shared one", bytes,
              shared.end - shared.start);
    }
    return {shared.start, shared.start + wholeBlocks(bytes), shared.start, shared.space};
}

void resetPool(Pool& pool)
{
    reportOverflow(pool.space);
    for (Buffer& buffer : core->buffers) {
        buffer.retired |=
            buffer.site && buffer.space == pool.space && buffer.start >= pool.start && buffer.start < pool.cursor;
        buffer.holdsEvent = false;
    }
    std::fill_n(core->queueEvents, PIPES + 1, 0);
    pool.cursor = pool.start;
    pool.buffers = 0;
    barrier(EVERY_PIPE);
}

View viewOf(int32_t index)
{
    if (uint32_t(index) >= core->buffers.size()) return {};
    const Buffer& buffer = core->buffers[index];
    return {core->memory(buffer.space).bytes.data + buffer.start, uint32_t(buffer.bytes), index};
}

View viewOfPart(int32_t index, int64_t offset, int64_t bytes, Site site)
{
    const View whole = viewOf(index);
    if (core->orphanedBuffers) checkPipeIsLive(index, "Get", siteId(site));
    if (bytes < 0) return whole;
    if (whole.address && offset + bytes > whole.bytes) {
        fault("debug_assertion", siteId(site),
              "this tensor takes bytes {n:%ld} to {n:%ld} of %s, which holds {n:%u} B; its size counts elements, and "
              "its offset bytes",
              offset, offset + bytes, nameOf(core->buffers[index].place), whole.bytes);
    }
    return {whole.address + offset, uint32_t(bytes), whole.buffer};
}

BufferLabels& labelsOf(int32_t index)
{
    static BufferLabels ofNoBuffer;
    return uint32_t(index) < core->buffers.size() ? core->buffers[index].labels : ofNoBuffer;
}

// Kernels give a tensor any large size, and use a part of it. `access` finds those that use too much.
// In the unified buffer only a size beyond the whole memory is taken so, and ATVOSS gives such sizes to all tensors.
static void claimPlace(Space space, int64_t start, int64_t bytes, SiteId site)
{
    const int64_t capacity = setup.capacity[int(space)], end = start + bytes;
    if (end <= capacity || (space == Space::UB && bytes <= capacity)) return claim(space, end, site);
    core->memory(space).allocated = std::max(core->memory(space).allocated, end);
    if (space == Space::UB) return;
    fault("debug_assertion", site,
          "this tensor ends at byte {n:%ld} of %s, which has {n:%ld} B; its size counts elements", end,
          SPACE_NAMES[int(space)], capacity);
}

View viewAt(Space space, int64_t offset, int64_t bytes, Site site)
{
    const int64_t padded = wholeBlocks(bytes);
    int32_t index = core->buffers.size();
    while (index-- > 0) {
        const Buffer& buffer = core->buffers[index];
        if (buffer.start == offset && buffer.bytes == padded && buffer.space == space && buffer.state == Buffer::FIXED)
            break;
    }
    if (index < 0) {
        index = addBuffer(space, offset, padded, siteId(site), nameAt(siteId(site)));
        core->buffers[index].isPlaced = true;
        core->buffers[index].allocatedBefore = core->memory(space).allocated;
        claimPlace(space, offset, padded, siteId(site));
    }
    return {viewOf(index).address, uint32_t(bytes), index};
}

View boundedView(View view, int64_t bytes, Site site)
{
    if (uint32_t(view.buffer) >= core->buffers.size()) return view;
    Buffer& buffer = core->buffers[view.buffer];
    if (buffer.isPlaced && bytes < buffer.bytes && view.address == viewOf(view.buffer).address) {
        if (&buffer == &core->buffers.back() && !buffer.peak) {
            LocalMemory& memory = core->memory(buffer.space);
            memory.allocated = buffer.allocatedBefore;
            if (memory.allocated <= setup.capacity[int(buffer.space)]) memory.overflowSite = NO_SITE;
            buffer.site = NO_SITE;
        }
        const Place name = buffer.place;
        view = viewAt(buffer.space, buffer.start, bytes, site);
        core->buffers[view.buffer].place = name;
    }
    core->buffers[view.buffer].hasLooseSizes = true;
    return view;
}

View wholeMemoryView(Space space)
{
    int32_t& number = core->wholeBuffers[int(space)];
    if (!number)
        number = 1 + addBuffer(space, 0, setup.capacity[int(space)], NO_SITE, text("the %s", SPACE_NAMES[int(space)]));
    return viewOf(number - 1);
}

Space spaceOf(const View& view)
{
    return uint32_t(view.buffer) < core->buffers.size() ? core->buffers[view.buffer].space : Space::UB;
}

// It is kept just past the chip's unified buffer and the room for an overflow of as much again.
View compareRegister()
{
    constexpr int64_t BYTES = 16;
    if (core->compareRegister == NO_BUFFER) {
        const int64_t start = 2 * wholeBlocks(setup.capacity[int(Space::UB)]) - BLOCK_BYTES;
        core->compareRegister = addBuffer(Space::UB, start, BYTES, NO_SITE, "the compare register");
    }
    return viewOf(core->compareRegister);
}

// On some chips the reference reserves the top of the unified buffer for Select, and for the calls built on it.
static void reportSelectScratch()
{
    const int64_t capacity = setup.capacity[int(Space::UB)], scratch = setupNumber("select_scratch");
    const SiteId site = core->selectSite ? core->selectSite : core->reserveSite;
    if (!site || core->memory(Space::UB).allocated > capacity) return;
    const Buffer *holding = nullptr, *reaching = nullptr;
    for (const Buffer& buffer : core->buffers) {
        if (!buffer.site || buffer.space != Space::UB) continue;
        if (buffer.peak && buffer.start + buffer.peak > capacity - scratch) holding = &buffer;
        if (buffer.start + buffer.bytes > capacity - scratch) reaching = &buffer;
    }
    if (!reaching) return;
    fault(holding && core->selectSite ? "select_scratch" : "select_reserve", site,
          "Select, which this call is or uses, may overwrite the unified buffer from {n:%ld} B on, where %s %s; "
          "leave the last {n:%ld} B free in the tiling",
          capacity - scratch, nameOf((holding ? holding : reaching)->place),
          holding ? "holds data" : "would hold data if it were full", scratch);
}

void reportBuffers()
{
    for (int space = 0; space < SPACES; ++space) reportOverflow(Space(space));
    reportSelectScratch();
    std::string lines;
    for (const Buffer& buffer : core->buffers) {
        if (!buffer.site) continue;
        lines +=
            text("buffer\t%d\t%u\t%ld\t%ld\t%ld\n", core->index, buffer.site, buffer.start, buffer.bytes, buffer.peak);
    }
    logEvent("%s", lines.c_str());
}

}  // namespace opsmith
