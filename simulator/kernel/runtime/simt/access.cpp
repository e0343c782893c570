// A thread's loads and stores. To the rest of the core, and to other cores, they are the vector pipe's.
#include <utility>

#include "machine/buffers.h"
#include "machine/order.h"
#include "machine/scalar.h"
#include "machine/scheduler.h"
#include "races.h"
#include "thread_time.h"

namespace opsmith::simt {
namespace {

// Other cores may watch what a swap changes, so to them it is a read.
constexpr Use USES[] = {Use::READ, Use::WRITE, Use::ACCUMULATE, Use::READ};

bool isUpToDate(const CoreTicks& ticks)
{
    auto own = ticks->find(core->index);
    return own != ticks->end() && own->second.of[VECTOR] == core->issued.of[VECTOR];
}

// Blocks hand work on by a fence, and then an atomic or a flag. Gives whether this address is used so.
bool exchangeTicks(AccessKind kind, Region& region, int64_t offset)
{
    auto& published = region.published;
    const bool publishes = block.hasFenced && (kind == AccessKind::UPDATE || kind == AccessKind::SWAP);
    auto found = published.find(offset);
    if (found != published.end() && found->second != core->known[VECTOR].others)
        acquireFromCores(VECTOR, found->second);
    if (publishes && (found == published.end() || !isUpToDate(found->second)))
        published[offset] = releaseToCores(VECTOR);
    return publishes || found != published.end();
}

void followJunk(const Call& call, AccessKind kind, const Bytes& bytes, int64_t offset, int64_t size)
{
    if (!hasJunk(bytes, size)) return;
    if (kind != AccessKind::STORE) noteScalarJunk(call, bytes, offset);
    if (kind != AccessKind::LOAD) markDefined(bytes, size);
}

void checkGlobal(const Call& call, AccessKind kind, uint8_t* address, int64_t size, Region& region)
{
    const int64_t offset = address - region.bytes.data;
    if (offset < 0 || offset + size > region.size) {
        // Unlike a copy, a thread has no tail that is rounded up.
        access({call.name, SCALAR, call.site}, address, size, USES[int(kind)]);
        if (offset < 0 || offset + size > region.size + MAPPED_OVERRUN) stopCore();
        return;
    }
    if (region.role != Region::ARGUMENTS) (kind == AccessKind::LOAD ? core->work.bytesIn : core->work.bytesOut) += size;
    const bool isConstant = region.role == Region::INPUT || region.role == Region::ARGUMENTS;
    if (isConstant && kind == AccessKind::LOAD && region.bytes.isClean && !core->wrappedSite) return;
    const bool isSignal = (block.hasFenced || !region.published.empty()) && exchangeTicks(kind, region, offset);
    const Use use = isConstant && kind != AccessKind::LOAD ? Use::WRITE : isSignal ? Use::ACCUMULATE : USES[int(kind)];
    const Bytes bytes = region.bytes + offset;
    if (checkRaces(call, kind, bytes, offset, size) || isSignal) access(call, address, size, use);
    followJunk(call, kind, bytes, offset, size);
}

void checkLocal(const Call& call, AccessKind kind, uint8_t* address, int64_t size)
{
    const View view = viewOfPointer(address);
    if (view.buffer == NO_BUFFER) return;  // a wild pointer, which the processor will stop
    const Bytes bytes = access(call, view, {0, size}, kind == AccessKind::LOAD ? Use::READ : Use::WRITE, 1);
    if (!bytes) stopCore();
    const Buffer& buffer = core->buffers[view.buffer];
    const int64_t offset = bytes.data - core->memory(buffer.space).bytes.data - buffer.start;
    followJunk(call, kind, bytes, offset, size);
    checkRaces(call, kind, bytes, offset, size);
    mapAlias(uintptr_t(address));
}

void check(const Call& call, AccessKind kind, uint8_t* address, int64_t size)
{
    // In `*to = *from` on structs, the store is announced before the load, and both are made afterwards.
    static AccessKind previous;
    const bool mayBeCopying = std::exchange(previous, kind) == AccessKind::STORE && kind == AccessKind::LOAD;
    if (!mayBeCopying && hasDoubtfulStore) settleDoubtfulStore();
    if (--block.turn < 0 && !mayBeCopying && kind != AccessKind::STORE) waitAs(Thread::READY);
    countAccess(call.site, address, size, kind == AccessKind::UPDATE || kind == AccessKind::SWAP);
    if (kind == AccessKind::STORE && std::exchange(block.threads[threadRank].raisesFlag, false))
        kind = AccessKind::SWAP;
    if (uintptr_t(address) < GLOBAL_START) return checkLocal(call, kind, address, size);
    if (Region* region = regionOf(address)) checkGlobal(call, kind, address, size, *region);
}

void checkThreadPointer(uint8_t* address, int64_t size, Use use, SiteId site)
{
    // A core that a fault stopped leaves this check in place.
    if (!core->registers.openVectorFunctions) return checkScalarPointer(address, size, use, site);
    check({"a pointer", VECTOR, site}, use == Use::READ ? AccessKind::LOAD : AccessKind::STORE, address, size);
}

}  // namespace

void startAccessChecks()
{
    forgetRaces();
    checkPointer = checkThreadPointer;
}

void stopAccessChecks()
{
    if (hasDoubtfulStore) settleDoubtfulStore();
    checkPointer = checkScalarPointer;
}

void startAccess(const char* name, AccessKind kind, const void* address, void* old, int size, Site site)
{
    const Call call = {name, VECTOR, siteId(site)};
    if (!requireThread(name, site)) stopCore();
    if (spaceOf(address) != AddressSpace::PRIVATE) {
        if (uintptr_t(address) % size && !(size & (size - 1))) {
            fault("misaligned", call.site, "%s is given an address that is not a multiple of its %d B; align it", name,
                  size);
        }
        check(call, kind, static_cast<uint8_t*>(const_cast<void*>(address)), size);
    } else if (kind == AccessKind::UPDATE || kind == AccessKind::SWAP) {
        fault("no_memory", call.site, "%s is given an address outside global memory and the unified buffer", name);
        stopCore();
    }
    memcpy(old, address, size);
}

void finishAccess(void* address, const void* value, int size) { memcpy(address, value, size); }

AddressSpace spaceOf(const void* address)
{
    if (uintptr_t(address) - LOCAL_START >= GLOBAL_END - LOCAL_START) return AddressSpace::PRIVATE;
    return uintptr_t(address) < GLOBAL_START ? AddressSpace::UNIFIED_BUFFER : AddressSpace::GLOBAL;
}

}  // namespace opsmith::simt
