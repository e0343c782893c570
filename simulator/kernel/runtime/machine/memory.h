// The one door to memory. Every call, and every raw pointer, is checked here for bounds, alignment and order.
//
// Addresses are cut into zones, so that any address tells what it was derived from:
//   zone 0          the cores' own memories, all below 4 GiB
//   zones 1 to 255  aliases of zone 0 that raw pointers use, one for each buffer
//   the rest        a region of global memory in the middle of each, so a wrapped 32-bit offset stays in its zone
#pragma once
#include "core.h"

namespace opsmith {

constexpr int ZONE_BITS = 36;
constexpr uintptr_t LOCAL_START = 1 << 28, LOCAL_END = uintptr_t(1) << ZONE_BITS;
constexpr uintptr_t GLOBAL_START = uintptr_t(256) << ZONE_BITS, GLOBAL_END = uintptr_t(1280) << ZONE_BITS;

[[noreturn]] void outOfMemory();

// A core's own memories.

// `rows` runs of `bytes`, `pitch` apart, from `offset` bytes into a view.
struct Span {
    int64_t offset, bytes, rows = 1, pitch = 0;
};

// Gives the bytes at the span's offset. A launch that is only timed gives them to no call but a scalar's or a thread's.
Bytes access(const Call& call, const View& view, const Span& span, Use use, int alignment = BLOCK_BYTES);
// The bytes from the start of a view to the end of its buffer.
int64_t roomIn(const View& view);
// The view that a kernel's pointer stands for. A small number is an offset into `space`.
View viewOfPointer(const void* pointer, Space space = Space::UB);

// Before limitChild, which limits the size of files.
void openLocalMemory();
LocalMemory& mappedMemory(Space space);
int64_t mappedBytes();
void resetMemory(LocalMemory& memory, int32_t slot, Space space);
// Makes an alias from pointerTo usable by the processor.
void mapAlias(uintptr_t address);

// Global memory.

struct Region {
    // An in-place port is an OUTPUT. ARGUMENTS are the tiling data and the tables of tensor lists.
    enum Role : uint8_t { INPUT, OUTPUT, WORKSPACE, ARGUMENTS };
    Role role;
    int64_t size;
    Bytes bytes;
    AccessLog log;
    bool isCached = false;  // some core has had a line of it in its data cache
    bool bypassesL2[2] = {};  // for loads and for stores, by SetL2CacheHint
    uint32_t traffic = 0;  // its number in timing/shared_memory.cpp
    std::map<int64_t, CoreTicks> published;  // by offset: what an atomic there tells the cores that read it
    // Which store to blame for bytes that were never written.
    SiteId storeSite = NO_SITE, droppingSite = NO_SITE;
    int64_t storeCore = 0, droppingCore = 0, droppedBytes = 0;
};

// How far past its end a region is mapped, so that a run can go on after a raw pointer has strayed.
constexpr int64_t MAPPED_OVERRUN = 1 << 16;

// Zones are smaller where there are many regions.
void expectRegions(int64_t count);
// It starts as zeros.
Region& addRegion(const std::string& name, Region::Role role, int64_t size);
void makeJunk(Region& region);
void removeRegion(Region& region);
Region* regionOf(const void* address);

// The part of a run of global memory that lies inside its region, and how far into the run it starts.
struct GlobalRun {
    Bytes bytes;
    int64_t skipped = 0, size = 0;
};
// `slack` is how far the run may hang over the end of its region.
GlobalRun access(const Call& call, const uint8_t* address, int64_t size, Use use, int64_t slack = 0);

// Tells cores that wrote the same values from cores that did not, once the stores have been made.
void settleOverwrites();
void forgetGlobalAccesses();

}  // namespace opsmith
