// Device memory, in which each block is a region with its exact bounds, and the host's copies to and from it.
#include <stdlib.h>

#include "device.h"
#include "machine/results.h"
#include "opsmith/acl/launch.h"

namespace opsmith::acl {
namespace {

constexpr size_t HOST_ALIGNMENT = 64;

auto& hostBlocks = *new std::map<const uint8_t*, size_t>;
int64_t allocated = 0;

aclError allocate(const HostCall& call, void** pointer, size_t size, bool isShared)
{
    if (!pointer) return call.refuse("invalid_argument", "is given a null pointer for its result");
    if (!size && !isShared) return call.fail(ACL_ERROR_INVALID_PARAM, "the size is 0");
    const int64_t largest = setupNumber("block_bytes"), most = setupNumber("blocks");
    if (size > size_t(largest) || int64_t(blocks().size()) >= most) {
        return call.refuse("not_modelled", text("is asked for %zu B with %zu blocks in use, but the simulator holds up "
                                                "to {n:%ld} blocks of up to {n:%ld} B",
                                                size, blocks().size(), most, largest));
    }
    if (allocated + int64_t(size) > setupNumber("device_bytes"))
        return call.fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the device's memory is full");
    Region& region = addRegion(text("the block allocated at {at:%u}", call.site), Region::OUTPUT, size);
    if (!isShared) makeJunk(region);
    blocks()[region.bytes.data] = {&region, call.site, isShared};
    allocated += size;
    *pointer = region.bytes.data;
    return ACL_SUCCESS;
}

aclError release(const HostCall& call, void* pointer)
{
    if (!pointer) return call.fail(ACL_ERROR_INVALID_PARAM, "the pointer is null");
    const auto found = blocks().find(static_cast<uint8_t*>(pointer));
    if (found == blocks().end()) {
        if (isDeviceAddress(pointer) && !blockOf(pointer))
            return call.refuse("double_free", "is given a block that has been freed already");
        return call.refuse("invalid_argument", "is given a pointer that aclrtMalloc did not return");
    }
    allocated -= found->second.region->size;
    removeRegion(*found->second.region);
    blocks().erase(found);
    return ACL_SUCCESS;
}

// Whether the bytes lie within their block, where the size of that is known.
bool isInside(const HostCall& call, const char* verb, const void* pointer, size_t count)
{
    const auto* address = static_cast<const uint8_t*>(pointer);
    const auto check = [&](const uint8_t* start, int64_t size, const char* name) {
        const int64_t offset = address - start;
        if (offset >= 0 && offset <= size && count <= size_t(size - offset)) return true;
        call.refuse("outside_tensor", text("%s {n:%ld} B from byte {n:%ld} of %s, which holds {n:%ld} B", verb, count,
                                           offset, name, size));
        return false;
    };
    if (const Region* region = regionOf(address))
        return check(region->bytes.data, region->size, nameOf(region->bytes.place));
    if (!address || isDeviceAddress(address)) {
        call.refuse("no_memory", text("%s %s", verb, address ? "a block that has been freed" : "a null pointer"));
        return false;
    }
    auto host = hostBlocks.upper_bound(address);
    if (host == hostBlocks.begin()) return true;
    --host;
    if (address >= host->first + host->second) return true;
    return check(host->first, host->second, "a block from aclrtMallocHost");
}

Bytes bytesAt(const Block& block, const void* address)
{
    return block.region->bytes + (static_cast<const uint8_t*>(address) - block.region->bytes.data);
}

// A ticket of 0 is the host's own.
void noteStore(Block& block, const void* to, int64_t count, Ticket ticket, SiteId site)
{
    if (count == block.region->size) block.region->bytes.isClean = !hasJunk(block.region->bytes, count);
    if (!ticket.number) return;
    block.stored = ticket;
    block.storedAt = site;
    block.storedFrom = static_cast<const uint8_t*>(to) - block.region->bytes.data;
    block.storedTo = block.storedFrom + count;
}

void checkWaited(const HostCall& call, const Block& block, const void* from, int64_t count)
{
    const int64_t offset = static_cast<const uint8_t*>(from) - block.region->bytes.data;
    if (hasWaitedFor(block.stored) || offset >= block.storedTo || offset + count <= block.storedFrom) return;
    fault("missing_stream_sync", call.site,
          "%s reads %s while the work started at {at:%u} may still be writing it; call aclrtSynchronizeStream first",
          call.name, nameOf(block.region->bytes.place), block.storedAt);
}

// The pointers, and not the kind that is named, say which side each is on.
void copy(const HostCall& call, void* to, const void* from, int64_t count, Ticket ticket)
{
    if (!isInside(call, "reads", from, count) || !isInside(call, "writes", to, count)) return;
    Block *source = blockOf(from), *target = blockOf(to);
    if (source && !ticket.number) checkWaited(call, *source, from, count);
    if (source && !target) reportJunkRead(*source, from, count);
    memmove(to, from, count);
    if (!target) return;
    const Bytes bytes = bytesAt(*target, to);
    if (source && hasJunk(bytesAt(*source, from), count)) {
        memmove(bytes.junk, bytesAt(*source, from).junk, count);
        memmove(bytes.origin, bytesAt(*source, from).origin, count);
        target->region->bytes.isClean = false;
    } else {
        markDefined(bytes, count);
    }
    noteStore(*target, to, count, ticket, call.site);
}

void fill(const HostCall& call, void* to, int value, int64_t count, Ticket ticket)
{
    if (!isInside(call, "writes", to, count)) return;
    memset(to, value, count);
    if (Block* target = blockOf(to)) {
        markDefined(bytesAt(*target, to), count);
        noteStore(*target, to, count, ticket, call.site);
    }
}

aclError checkRoom(const HostCall& call, const void* to, size_t room, size_t count)
{
    if (count <= room) return isInside(call, "writes", to, count) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
    return call.refuse("invalid_argument",
                       text("is to write {n:%ld} B, but is told that there is room for {n:%ld} B", count, room));
}

// Rows of `width` bytes. Without a stream they are copied at once.
aclError copyRows(const HostCall& call, void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                  size_t height, const aclrtStream* stream)
{
    if (!width || !height) return ACL_SUCCESS;
    if (aclError error = checkRoom(call, to, toPitch, width)) return error;
    if (!isInside(call, "reads", from, (height - 1) * fromPitch + width)) return ACL_ERROR_INVALID_PARAM;
    const auto work = [=, name = call.name, site = call.site](Ticket ticket) {
        const HostCall call(name, site);
        for (size_t row = 0; row < height; ++row) {
            copy(call, static_cast<char*>(to) + row * toPitch, static_cast<const char*>(from) + row * fromPitch, width,
                 ticket);
        }
    };
    if (stream) return submit(call, *stream, work);
    work({});
    return ACL_SUCCESS;
}

}  // namespace

std::map<const uint8_t*, Block>& blocks()
{
    static auto& all = *new std::map<const uint8_t*, Block>;
    return all;
}

Block* blockOf(const void* address)
{
    const Region* region = regionOf(address);
    const auto found = blocks().find(region ? region->bytes.data : nullptr);
    return found == blocks().end() ? nullptr : &found->second;
}

void nameBlock(Block& block, const char* parameter)
{
    block.region->bytes.place = placeCalled(text("'%s' (allocated at {at:%u})", parameter, block.site));
}

void reportJunkRead(const Block& block, const void* from, int64_t count)
{
    const int64_t offset = static_cast<const uint8_t*>(from) - block.region->bytes.data;
    const int size = offset % block.elementBytes || count % block.elementBytes ? 1 : block.elementBytes;
    reportJunk(*block.region, offset, count / size, 8 * size);
}

int64_t allocatedBytes() { return allocated; }

void* allocateShared(size_t bytes, Site site)
{
    void* pointer = nullptr;
    allocate(HostCall("GmAlloc", siteId(site)), &pointer, bytes, true);
    return pointer;
}

void freeShared(void* pointer, Site site) { release(HostCall("GmFree", siteId(site)), pointer); }

}  // namespace opsmith::acl

using namespace opsmith;
using namespace opsmith::acl;

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy)
{
    OPSMITH_HOST_CALL;
    return allocate(call, pointer, size, false);
}
[[gnu::alias("aclrtMalloc")]] aclError aclrtMallocCached(void**, size_t, aclrtMemMallocPolicy);

aclError aclrtMallocAlign32(void** pointer, size_t size, aclrtMemMallocPolicy)
{
    OPSMITH_HOST_CALL;
    return allocate(call, pointer, wholeBlocks(size), false);
}

aclError aclrtFree(void* pointer)
{
    OPSMITH_HOST_CALL;
    return release(call, pointer);
}

aclError aclrtMallocHost(void** pointer, size_t size)
{
    OPSMITH_HOST_CALL;
    if (!pointer) return call.refuse("invalid_argument", "is given a null pointer for its result");
    if (!size) return call.fail(ACL_ERROR_INVALID_PARAM, "the size is 0");
    if (posix_memalign(pointer, HOST_ALIGNMENT, size))
        return call.fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the host's memory is full");
    hostBlocks[static_cast<uint8_t*>(memset(*pointer, 0, size))] = size;
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer)
{
    OPSMITH_HOST_CALL;
    if (!pointer) return call.fail(ACL_ERROR_INVALID_PARAM, "the pointer is null");
    if (!hostBlocks.erase(static_cast<uint8_t*>(pointer))) {
        return call.refuse("invalid_argument",
                           "is given a pointer that aclrtMallocHost did not return, or that has been freed already");
    }
    free(pointer);
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total)
{
    OPSMITH_HOST_CALL;
    if (!free || !total) return call.refuse("invalid_argument", "is given a null pointer for its result");
    *total = setupNumber("device_bytes");
    *free = *total - allocated;
    return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind)
{
    OPSMITH_HOST_CALL;
    return copyRows(call, to, room, from, count, count, 1, nullptr);
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind, aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    return copyRows(call, to, room, from, count, count, 1, &stream);
}

aclError aclrtMemcpy2d(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                       aclrtMemcpyKind)
{
    OPSMITH_HOST_CALL;
    return copyRows(call, to, toPitch, from, fromPitch, width, height, nullptr);
}

aclError aclrtMemcpy2dAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                            aclrtMemcpyKind, aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    return copyRows(call, to, toPitch, from, fromPitch, width, height, &stream);
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t count)
{
    OPSMITH_HOST_CALL;
    if (aclError error = checkRoom(call, to, room, count)) return error;
    fill(call, to, value, count, {});
    return ACL_SUCCESS;
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t count, aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    if (aclError error = checkRoom(call, to, room, count)) return error;
    return submit(call, stream, [=, name = call.name, site = call.site](Ticket ticket) {
        fill(HostCall(name, site), to, value, count, ticket);
    });
}
