#include "scalar.h"

#include <execinfo.h>

#include "buffers.h"
#include "data_cache.h"
#include "doubts.h"
#include "local_access.h"
#include "polling.h"
#include "scheduler.h"
#include "timing/calls.h"
#include "timing/time_only.h"

namespace opsmith {

PointerCheck checkPointer = checkScalarPointer;

static constexpr char RAW_POINTER[] = "a raw pointer";

// A short cut through `access`, for loops over a tile's elements.
[[gnu::always_inline]] static inline Bytes accessElement(const Call& call, const View& view, int64_t offset,
                                                         int64_t size, Use use)
{
    LocalMemory& unified = core->memory(Space::UB);
    const int64_t start = view.address - unified.bytes.data + offset;
    if (unified.overflowSite || !isSound(view, start, size)) return access(call, view, {offset, size}, use, 1);
    logAccess(call, unified.log, view, start, start + size, use);
    Bytes bytes = unified.bytes + start;
    bytes.place = core->buffers[view.buffer].place;
    return bytes;
}

[[gnu::always_inline]] static inline Bytes accessLocal(const Call& call, const View& view, int64_t offset, int64_t size,
                                                       Use use)
{
    ++core->work.scalarAccesses;
    const Bytes bytes = accessElement(call, view, offset, size, use);
    if (!bytes) return bytes;
    timing::scalarAccess(call);
    core->hasReadData |= use == Use::READ;
    if (use == Use::WRITE) {
        markDefined(bytes, size);
        core->memory(core->buffers[view.buffer].space).hasScalarStores = true;
        core->issuedAtStore = core->issued;
    } else if (hasJunk(bytes, size)) {
        if (setup.isTimeOnly) {
            timing::makeUp(call, bytes.data, size);
            return bytes;
        }
        noteScalarJunk(call, bytes, bytes.data - viewOf(view.buffer).address);
    }
    return bytes;
}

static Bytes accessGlobal(const Call& call, const uint8_t* address, int64_t size, Use use, bool isCached = true)
{
    if (use == Use::READ && (expectsPoll || !isCached)) notePoll(call, address, size, isCached);
    const GlobalRun run = access(call, address, size, use);
    if (run.size < size) return {};
    if (!regionOf(address)) return run.bytes;
    Region& region = *regionOf(address);
    if (region.role == Region::ARGUMENTS) return run.bytes;
    const int64_t offset = address - region.bytes.data;
    if (isCached) {
        accessCache(call, region, offset, size, use);
    } else {
        bypassCache(call, region, offset, size, use);
    }
    timing::scalarAccess(call, region, offset, size, use, isCached);
    if (setup.isTimeOnly && use == Use::READ && timing::isUncomputed(region, call.name != RAW_POINTER))
        timing::makeUp(call, run.bytes.data, size);
    core->hasReadData |= use == Use::READ;
    ++core->work.scalarAccesses;
    (use == Use::READ ? core->work.bytesIn : core->work.bytesOut) += size;
    if (use == Use::WRITE) {
        markDefined(run.bytes, size);
        core->issuedAtStore = core->issued;
    } else if (hasJunk(run.bytes, size)) {
        noteScalarJunk(call, run.bytes, offset);
    }
    return run.bytes;
}

static void copyOut(void* value, const Bytes& bytes, int size)
{
    if (bytes) {
        memcpy(value, bytes.data, size);
    } else {
        memset(value, setup.poison, size);
    }
}

void getValue(void* value, const View& view, int64_t offset, int size, Site site)
{
    copyOut(value, accessLocal(beginCall("GetValue", SCALAR, site), view, offset, size, Use::READ), size);
}

void getValue(void* value, const uint8_t* global, int size, Site site)
{
    copyOut(value, accessGlobal(beginCall("GetValue", SCALAR, site), global, size, Use::READ), size);
}

void setValue(const View& view, int64_t offset, const void* value, int size, Site site)
{
    if (Bytes to = accessLocal(beginCall("SetValue", SCALAR, site), view, offset, size, Use::WRITE))
        memcpy(to.data, value, size);
}

void setValue(uint8_t* global, const void* value, int size, Site site)
{
    if (Bytes to = accessGlobal(beginCall("SetValue", SCALAR, site), global, size, Use::WRITE))
        memcpy(to.data, value, size);
}

void loadUncached(void* value, const uint8_t* global, int size, Site site)
{
    copyOut(value, accessGlobal(beginCall("ReadGmByPassDCache", SCALAR, site), global, size, Use::READ, false), size);
}

void storeUncached(uint8_t* global, const void* value, int size, Site site)
{
    const Bytes to = accessGlobal(beginCall("WriteGmByPassDCache", SCALAR, site), global, size, Use::WRITE, false);
    if (to) memcpy(to.data, value, size);
}

bool peek(void* value, const uint8_t* address, int size)
{
    const Region* region = regionOf(address);
    const bool isInside = region ? address >= region->bytes.data && address + size <= region->bytes.data + region->size
                                 : roomIn(viewOfPointer(address)) >= size;
    if (isInside) memcpy(value, address, size);
    return isInside;
}

void checkScalarPointer(uint8_t* address, int64_t size, Use use, SiteId site)
{
    const Call call = beginCall(RAW_POINTER, SCALAR, site);
    if (uintptr_t(address) < GLOBAL_START) {
        const View view = viewOfPointer(address);
        if (view.buffer == NO_BUFFER) return;  // a wild pointer, which the processor will stop
        if (!accessLocal(call, view, 0, size, use)) stopCore();
        return mapAlias(uintptr_t(address));
    }
    const Region* region = regionOf(address);
    if (!region || accessGlobal(call, address, size, use)) return;
    const int64_t end = address + size - region->bytes.data;
    if (end < size || end > region->size + MAPPED_OVERRUN) stopCore();
}

// The kernel is compiled with -fsanitize=thread, which calls these before each load and store.
[[gnu::always_inline]] static inline void onPointer(const void* address, int64_t size, Use use,
                                                    const void* returnAddress)
{
    if (uintptr_t(address) - LOCAL_START >= GLOBAL_END - LOCAL_START || size <= 0) return;
    checkPointer(static_cast<uint8_t*>(const_cast<void*>(address)), size, use, siteOfReturn(returnAddress));
}

// Python settles whether the read mattered, and finds the kernel's own line among the callers.
[[gnu::noinline, gnu::cold]] static void noteUnsetRead(SiteId site)
{
    if (!core || !firstTime("unset", site)) return;
    void* frames[16];
    std::string line = text("unset\t%d", core->index);
    for (int i = 0, depth = backtrace(frames, std::size(frames)); i < depth; ++i)
        line += text("\t%x", siteOfReturn(frames[i]) & ~IN_PROGRAM);
    logEvent("%s\n", line.c_str());
}

// Locals, and the tiling data, start with this in every byte.
constexpr uint64_t UNSET = 0xFEFEFEFEFEFEFEFE;

void checkScalarIsSet(const uint64_t& bits, int size, SiteId site)
{
    if (size == 1 || bits != UNSET >> (64 - 8 * size)) return;
    noteUnsetRead(site);
    if (onUnsetRead) onUnsetRead(const_cast<uint64_t*>(&bits), size);
}

template <int size>
[[gnu::always_inline]] static inline void onRead(const void* address, const void* returnAddress)
{
    const bool isSimulated = uintptr_t(address) - LOCAL_START < GLOBAL_END - LOCAL_START;
    if (isSimulated) {
        onPointer(address, size, Use::READ, returnAddress);
        const Region* region = regionOf(address);
        if (!region || region->role != Region::ARGUMENTS) return;
    }
    if (size <= sizeof UNSET && !memcmp(address, &UNSET, std::min<size_t>(size, sizeof UNSET))) {
        noteUnsetRead(siteOfReturn(returnAddress));
        if (onUnsetRead && core) onUnsetRead(const_cast<void*>(address), size);
    }
}

#define OPSMITH_HOOKS(size)                                                                             \
    void __tsan_read##size(void* at) { onRead<size>(at, __builtin_return_address(0)); }                 \
    void __tsan_write##size(void* at) { onPointer(at, size, Use::WRITE, __builtin_return_address(0)); } \
    void __tsan_unaligned_read##size(void* at) { onRead<size>(at, __builtin_return_address(0)); }       \
    void __tsan_unaligned_write##size(void* at) { onPointer(at, size, Use::WRITE, __builtin_return_address(0)); }

extern "C" {
OPSMITH_HOOKS(1)
OPSMITH_HOOKS(2)
OPSMITH_HOOKS(4)
OPSMITH_HOOKS(8)
OPSMITH_HOOKS(16)
void __tsan_read_range(void* at, size_t size) { onPointer(at, size, Use::READ, __builtin_return_address(0)); }
void __tsan_write_range(void* at, size_t size) { onPointer(at, size, Use::WRITE, __builtin_return_address(0)); }
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_update(void**, void*) {}
void __tsan_vptr_read(void**) {}
// The guard of a static variable is loaded atomically.
uint8_t __tsan_atomic8_load(const volatile uint8_t* at, int) { return *at; }

// basic/keywords.h gives memcpy, memmove and memset these names in a kernel.
void* __tsan_memmove(void* to, const void* from, size_t size)
{
    onPointer(from, size, Use::READ, __builtin_return_address(0));
    onPointer(to, size, Use::WRITE, __builtin_return_address(0));
    return memmove(to, from, size);
}
[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, size_t size);
void* __tsan_memset(void* to, int value, size_t size)
{
    onPointer(to, size, Use::WRITE, __builtin_return_address(0));
    return memset(to, value, size);
}
}

}  // namespace opsmith
