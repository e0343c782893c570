// Pointers that are used on the wrong side. Here both sides share an address space, and on a chip they do not.
#include "device.h"
#include "opsmith/acl/launch.h"

namespace opsmith::acl {

void checkHostPointer(uint8_t* address, int64_t, Use use, SiteId site)
{
    const Block* block = blockOf(address);
    if (!block || block->isShared) return;
    fault("host_access", site, "the host %s %s through a pointer, but it is the device's memory; use aclrtMemcpy",
          use == Use::READ ? "reads" : "writes", nameOf(block->region->bytes.place));
}

const void* seenFromDevice(const char* parameter, const void* pointer)
{
    if (uintptr_t(pointer) < LOCAL_END || isDeviceAddress(pointer)) return pointer;
    const HostCall call(parameter, NO_SITE);
    // The vendor's CPU mode, to which GmAlloc belongs, lets a kernel read the host's memory.
    if (std::any_of(blocks().begin(), blocks().end(), [](const auto& it) { return it.second.isShared; }))
        return pointer;
    static auto& empty = *new std::map<std::string, Region*>;
    Region*& region = empty[parameter];
    if (!region) {
        const std::string name = text("'%s' (a host pointer, where a kernel needs one from aclrtMalloc)", parameter);
        region = &addRegion(name, Region::OUTPUT, 0);
    }
    return region->bytes.data;
}

}  // namespace opsmith::acl
