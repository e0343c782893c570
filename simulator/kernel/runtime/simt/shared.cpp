// Arrays that a kernel declares in the unified buffer, of which each block has its own.
#include "block.h"
#include "machine/buffers.h"
#include "machine/scheduler.h"

namespace opsmith::simt {
namespace {

// The threads' data cache takes at least this much of the unified buffer.
constexpr int64_t CACHE_BYTES = 32 << 10;
// A register's tail may be read from as far past the unified buffer as this.
constexpr int64_t RESERVED_BYTES = 8 << 10;

struct Array {
    const void* declaration;  // null for dynamic memory
    int32_t buffer;
    Place place;
};

struct Arrays {
    std::vector<Array> all;
    int64_t start, bytes;
};

// Beside SIMD code, whose buffers are counted from 0, they are kept past the chip's memory.
Arrays& arraysOfCore()
{
    static std::map<int32_t, Arrays> bySlot;
    Arrays& arrays = bySlot[core->slot];
    const auto isLive = [](const Array& it) {
        return size_t(it.buffer) < core->buffers.size() && core->buffers[it.buffer].place == it.place;
    };
    if (arrays.all.empty() || !isLive(arrays.all[0])) arrays = {{}, setup.capacity[int(Space::UB)] + RESERVED_BYTES, 0};
    return arrays;
}

int32_t addArray(Arrays& arrays, const void* declaration, const std::string& name, int64_t bytes, SiteId site)
{
    const int64_t start = arrays.start + arrays.bytes, capacity = setup.capacity[int(Space::UB)];
    arrays.bytes += wholeBlocks(bytes);
    if (arrays.bytes > capacity - CACHE_BYTES) {
        fault("memory_overflow", site,
              "with %s the block's arrays take {n:%ld} B, but {n:%ld} B of the unified buffer are left beside the "
              "threads' cache; make them smaller",
              name.c_str(), arrays.bytes, capacity - CACHE_BYTES);
        stopCore();
    }
    mappedMemory(Space::UB);
    Buffer buffer = {Space::UB, start, bytes, NO_SITE, placeCalled(name)};
    arrays.all.push_back({declaration, int32_t(core->buffers.size()), buffer.place});
    core->buffers.push_back(buffer);
    return arrays.all.back().buffer;
}

}  // namespace

void reserveDynamicMemory(int64_t bytes, SiteId site)
{
    Arrays& arrays = arraysOfCore();
    arrays = {};
    addArray(arrays, nullptr, "the launch's dynamic memory", bytes, site);
}

void* sharedArray(const void* declaration, const char* name, int64_t bytes, Site site)
{
    Arrays& arrays = arraysOfCore();
    for (const Array& array : arrays.all) {
        if (array.declaration == declaration) return pointerTo(viewOf(array.buffer));
    }
    // Beside SIMD code, dynamic memory starts where that code's buffers do.
    if (!declaration) return pointerTo(wholeMemoryView(Space::UB));
    return pointerTo(viewOf(addArray(arrays, declaration, text("'%s'", name), bytes, siteId(site))));
}

void checkRoomForCache(SiteId site)
{
    const int64_t taken = core->memory(Space::UB).allocated + arraysOfCore().bytes;
    const int64_t room = setup.capacity[int(Space::UB)] - CACHE_BYTES;
    if (taken <= room) return;
    fault("no_room_for_cache", site,
          "threads run while buffers take {n:%ld} B of the unified buffer, and their cache needs all past {n:%ld} B; "
          "leave it 32 KiB",
          taken, room);
}

}  // namespace opsmith::simt
