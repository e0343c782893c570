// What the calls of acl.h share: errors, streams, and the blocks of device memory.
#pragma once
#include <functional>
#include <map>
#include <mutex>

#include "machine/memory.h"
#include "opsmith/acl/acl.h"

namespace opsmith::acl {

// One call from the host. A program's threads make theirs one at a time.
class HostCall {
public:
    HostCall(const char* name, SiteId site);
    // These give the code back, and keep the message for aclGetRecentErrMsg.
    aclError fail(aclError code, const std::string& message) const;
    // A mistake in the program, which is a fault too, since few programs look at the code.
    aclError refuse(const char* rule, const std::string& message) const;

    const char* name;
    SiteId site;

private:
    std::unique_lock<std::recursive_mutex> turn;
};
#define OPSMITH_HOST_CALL \
    const opsmith::acl::HostCall call(__func__, opsmith::siteOfReturn(__builtin_return_address(0)))

// Work runs as soon as it is given to a stream. Its ticket tells whether the host has waited for it, as it must on a
// chip.
struct Ticket {
    int stream = 0;
    int64_t number = 0;
};
using StreamWork = std::function<void(Ticket)>;

// A stream that is being captured keeps the work for its graph. Null is the default stream.
aclError submit(const HostCall& call, aclrtStream stream, StreamWork work);
bool hasWaitedFor(Ticket ticket);
void waitForAllStreams();

struct Block {
    Region* region;
    SiteId site;  // that allocated it
    bool isShared;  // with the host's own pointers
    int elementBytes = 1;
    // The latest work on a stream that stored into it, and the bytes that it may have stored.
    Ticket stored;
    SiteId storedAt = NO_SITE;
    int64_t storedFrom = 0, storedTo = 0;
};

// By their addresses.
std::map<const uint8_t*, Block>& blocks();
Block* blockOf(const void* address);
// Messages then call the block by the kernel's name for it.
void nameBlock(Block& block, const char* parameter);
// The host is given these bytes of the block.
void reportJunkRead(const Block& block, const void* from, int64_t count);
int64_t allocatedBytes();

inline bool isDeviceAddress(const void* address)
{
    return uintptr_t(address) - GLOBAL_START < GLOBAL_END - GLOBAL_START;
}
// The PointerCheck between launches.
void checkHostPointer(uint8_t* address, int64_t size, Use use, SiteId site);

}  // namespace opsmith::acl
