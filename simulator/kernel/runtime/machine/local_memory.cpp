// The cores' own memories, and the aliases through which raw pointers reach them.
#include <sys/mman.h>
#include <unistd.h>

#include <set>

#include "buffers.h"
#include "doubts.h"
#include "local_access.h"
#include "scheduler.h"

namespace opsmith {

constexpr int MAX_TAGS = (GLOBAL_START >> ZONE_BITS) - 1;
constexpr int64_t POISON_STEP = 4096;

// Each memory is at its own address in this file, so that it can be mapped again in another zone.
static int sharedFile;

void openLocalMemory()
{
    sharedFile = memfd_create("opsmith-local", MFD_CLOEXEC);
    if (sharedFile < 0 || ftruncate(sharedFile, LOCAL_END) != 0) outOfMemory();
}

int localMemoryFile() { return sharedFile; }

static uint8_t* mapAt(uintptr_t address)
{
    void* mapped = mmap(reinterpret_cast<void*>(address), mappedBytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                        sharedFile, address % LOCAL_END);
    if (mapped == MAP_FAILED) outOfMemory();
    return static_cast<uint8_t*>(mapped);
}

void outOfMemory()
{
    logEvent("no_memory\t1\n");
    _exit(1);
}

int64_t mappedBytes()
{
    static const int64_t bytes = [] {
        int64_t size = 2 << 20;
        while (size < 2 * *std::max_element(setup.capacity, setup.capacity + SPACES)) size *= 2;
        return size;
    }();
    return bytes;
}

LocalMemory& mappedMemory(Space space)
{
    LocalMemory& memory = core->memory(space);
    if (!memory.bytes) {
        const int64_t size = mappedBytes();
        uint8_t* shadow = static_cast<uint8_t*>(aligned_alloc(4096, 2 * size));
        if (!shadow) outOfMemory();
        memory.bytes = {mapAt(memory.address), shadow, shadow + size};
    }
    return memory;
}

void resetMemory(LocalMemory& memory, int32_t slot, Space space)
{
    memory.address = LOCAL_START + (slot * SPACES + int(space)) * mappedBytes();
    memory.log.clear();
    memory.poisoned = memory.allocated = 0;
    memory.overflowSite = NO_SITE;
    memory.hasScalarStores = false;
}

uint8_t* pointerTo(const View& view)
{
    if (view.buffer == NO_BUFFER) return nullptr;
    Buffer& buffer = core->buffers[view.buffer];
    if (!buffer.tag && core->taggedBuffers.size() < MAX_TAGS) {
        core->taggedBuffers.push_back(view.buffer);
        buffer.tag = core->taggedBuffers.size();
    }
    return view.address + (uintptr_t(buffer.tag) << ZONE_BITS);
}

void mapAlias(uintptr_t address)
{
    static std::set<uintptr_t> mapped;
    static uintptr_t recent[16];
    const uintptr_t start = address & -mappedBytes();
    uintptr_t& cached = recent[(address >> ZONE_BITS) % 16];
    if (cached == start) return;
    if (address >= LOCAL_END && mapped.insert(start).second) mapAt(start);
    cached = start;
}

View viewOfPointer(const void* pointer, Space space)
{
    const uintptr_t tag = uintptr_t(pointer) >> ZONE_BITS, address = uintptr_t(pointer) % LOCAL_END;
    if (tag > core->taggedBuffers.size()) return {};
    View view = {reinterpret_cast<uint8_t*>(address)};
    if (tag) {
        view.buffer = core->taggedBuffers[tag - 1];
    } else if (address < LOCAL_START) {
        view = wholeMemoryView(space);
        view.address += address;
    } else {
        view.buffer = wholeMemoryView(Space((address - LOCAL_START) / mappedBytes() % SPACES)).buffer;
    }
    view.bytes = roomIn(view);
    return view;
}

int64_t roomIn(const View& view)
{
    if (uint32_t(view.buffer) >= core->buffers.size()) return 0;
    const Buffer& buffer = core->buffers[view.buffer];
    const int64_t end = std::min(buffer.start + buffer.bytes, mappedBytes());
    return std::max(core->memory(buffer.space).bytes.data + end - view.address, ptrdiff_t(0));
}

// Memory is made junk as far as it is used, which is far less than a chip has in most small runs.
[[gnu::noinline]] static void poisonUpTo(LocalMemory& memory, int64_t end)
{
    end = divideUp(end, POISON_STEP) * POISON_STEP;
    markUndefined(memory.bytes + memory.poisoned, end - memory.poisoned);
    memory.poisoned = end;
}

// The cube pads to whole fractals. Kernels that place their tensors by hand often leave that out of a size.
static bool isPaddingInFreeMemory(const Buffer& buffer, int64_t low, int64_t high)
{
    const int64_t end = buffer.start + buffer.bytes, reached = buffer.start + high;
    if (!buffer.isPlaced || buffer.space == Space::UB || low < 0 || high >= 2 * buffer.bytes) return false;
    auto isReached = [&](const Buffer& other) {
        return other.site && other.space == buffer.space && other.start < reached && other.start + other.bytes > end;
    };
    return reached <= setup.capacity[int(buffer.space)] &&
           std::none_of(core->buffers.begin(), core->buffers.end(), isReached);
}

// False if the span lies so far outside its buffer that the call cannot be simulated.
[[gnu::cold]] static bool reportBounds(const Call& call, const Buffer& buffer, int64_t low, int64_t high, Use use)
{
    if (isPaddingInFreeMemory(buffer, low, high)) {
        fault("beyond_tensor_size", call.site,
              "%s uses {n:%ld} B of %s, whose size is {n:%ld} B; no other tensor lies there, but count whole fractals "
              "in the size",
              call.name, high, nameOf(buffer.place), buffer.bytes);
        return true;
    }
    fault("outside_buffer", call.site, "%s %s bytes {n:%ld} to {n:%ld} of %s, which holds {n:%ld} B; %s", call.name,
          use == Use::READ ? "reads" : "writes", low, high, nameOf(buffer.place), buffer.bytes,
          "check the offset and count against the buffer's size");
    return buffer.start + low >= 0 && buffer.start + high <= mappedBytes();
}

// FreeTensor only sets a flag, which lets the queue's producer fill the buffer after the next AllocTensor. That cannot
// overtake the producer itself, nor a scalar read, which is over before the next call is issued.
[[gnu::cold]] static void reportFreed(const Call& call, const Buffer& buffer, Use use)
{
    if (call.pipe == buffer.producer || (call.pipe == SCALAR && use == Use::READ)) {
        return fault("freed_tensor", call.site,
                     "%s uses a tensor of %s after FreeTensor at {at:%u}, which works only while the buffer is not "
                     "allocated again; free it after its last use",
                     call.name, nameOf(buffer.place), buffer.freedAt);
    }
    fault("use_after_free", call.site,
          "%s uses a tensor of %s after FreeTensor at {at:%u} let another pipe have it; free it after its last use",
          call.name, nameOf(buffer.place), buffer.freedAt);
}

[[gnu::cold]] static void reportPosition(const Call& call, const Buffer& buffer)
{
    fault("wrong_position", call.site, "%s works in the unified buffer, but %s is in %s; use VECIN, VECOUT or VECCALC",
          call.name, nameOf(buffer.place), SPACE_NAMES[int(buffer.space)]);
}

// A vector core may write the cube core's L1, and do nothing else with it.
static bool isOutOfReach(const Call& call, Space space, Use use)
{
    if (call.pipe == SCALAR) return false;
    const bool isCubesL1 = space == Space::L1 && !core->role.isCube && !core->ownsL1;
    return core->memory(space).isAbsent || (isCubesL1 && !(call.pipe == MTE3 && use == Use::WRITE));
}

void logAccess(const Call& call, AccessLog& log, const View& view, int64_t low, int64_t high, Use use)
{
    auto conflict = [&](const Access& earlier, int64_t from, int64_t) {
        if (isOrdered(earlier, call.pipe)) return;
        const Buffer& buffer = core->buffers[view.buffer];
        resolveUnordered(call, use, earlier, buffer.place, from - buffer.start);
    };
    if (call.pipe == SCALAR && use == Use::READ) return log.findWrites(low, high, conflict);
    log.record(low, high, accessBy(call.pipe, use, call.site), core->released.of[call.pipe], conflict);
}

Bytes access(const Call& call, const View& view, const Span& span, Use use, int alignment)
{
    Buffer* found = bufferOf(view, call.name, call.site);
    if (!found) return {};
    Buffer& buffer = *found;
    LocalMemory& memory = core->memory(buffer.space);
    if (buffer.space != Space::UB && call.pipe == VECTOR && !core->role.isCube) {
        reportPosition(call, buffer);
        return {};
    }
    if (isOutOfReach(call, buffer.space, use)) {
        skipOnThisCore(call.name, call.site);
        return {};
    }
    if (memory.overflowSite) reportOverflow(buffer.space);
    if (buffer.start + buffer.bytes > mappedBytes()) stopCore();

    const int64_t start = view.address - memory.bytes.data + span.offset, reach = (span.rows - 1) * span.pitch;
    const int64_t low = start + std::min(reach, int64_t(0)), high = start + std::max(reach, int64_t(0)) + span.bytes;
    const bool mayBeOversized = buffer.isPlaced || buffer.space == Space::FIXPIPE;
    if (mayBeOversized && high > setup.capacity[int(buffer.space)] && high <= buffer.start + buffer.bytes) {
        memory.overflowSite = buffer.site;
        reportOverflow(buffer.space);
    }
    if (start & (alignment - 1)) {
        fault("misaligned", call.site,
              "%s %s %s from byte offset {n:%ld}, which is not a multiple of %d B; align the offset", call.name,
              use == Use::READ ? "reads" : "writes", nameOf(buffer.place), start - buffer.start, alignment);
    }
    if (low < buffer.start || high > buffer.start + buffer.bytes) {
        if (!reportBounds(call, buffer, low - buffer.start, high - buffer.start, use)) return {};
    }
    if (buffer.state == Buffer::FREE && !buffer.retired) reportFreed(call, buffer, use);
    buffer.peak = std::max(buffer.peak, std::min(high - buffer.start, buffer.bytes));
    if (high > memory.poisoned) poisonUpTo(memory, high);

    const bool isSkipped = setup.isTimeOnly && call.pipe != SCALAR && !core->hasThreads;
    if (isSkipped && use != Use::READ && memory.hasScalarStores) memset(memory.bytes.junk + low, ALL_JUNK, high - low);
    // Without data, order matters only for the waits that auto-sync adds.
    if (isSkipped && (!setup.autoSync || buffer.space != Space::UB)) return {};
    const bool isOneRun =
        span.rows == 1 || isSkipped || std::abs(span.pitch) <= span.bytes || (call.pipe == SCALAR && use == Use::READ);
    const int64_t runs = isOneRun ? 1 : span.rows, length = isOneRun ? high - low : span.bytes;
    for (int64_t run = 0, at = isOneRun ? low : start; length > 0 && run < runs; ++run, at += span.pitch) {
        if (call.pipe == SCALAR) {
            logAccess(call, memory.log, view, at, at + length, use);
        } else {
            logUsualAccess(call, memory.log, view, at, at + length, accessBy(call.pipe, use, call.site));
        }
    }
    if (isSkipped) return {};
    Bytes bytes = memory.bytes + start;
    bytes.place = buffer.place;
    return bytes;
}

}  // namespace opsmith
