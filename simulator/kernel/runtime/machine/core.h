// The state of one simulated core.
#pragma once
#include <vector>

#include "access_log.h"
#include "junk.h"
#include "opsmith/abi/buffers.h"
#include "setup.h"
#include "timing/timeline.h"

namespace opsmith {

constexpr int MAX_EVENTS = 8, MUTEXES = 32;

constexpr int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t wholeBlocks(int64_t bytes) { return divideUp(bytes, BLOCK_BYTES) * BLOCK_BYTES; }

// One of a core's memories. It is larger than the chip's, so that a run can go on after an overflow.
struct LocalMemory {
    Bytes bytes;
    AccessLog log;
    int64_t poisoned = 0;  // up to here it has been made junk for this block
    int64_t allocated = 0;  // the end of its furthest buffer
    SiteId overflowSite = NO_SITE;  // of the first buffer that did not fit, until that is reported
    uintptr_t address = 0;
    bool hasScalarStores = false;
    bool isAbsent = false;  // the other kind of core has it, and calls on it do nothing
};

struct Buffer {
    enum State : uint8_t { FIXED, FREE, HELD, QUEUED };  // all but FIXED belong to a queue
    Space space;
    int64_t start, bytes;  // within its memory
    SiteId site;  // of InitBuffer; NO_SITE for a buffer that the kernel did not declare
    Place place;
    State state = FIXED;
    Pipe producer = EVERY_PIPE;  // of its queue
    bool isPlaced = false;  // the kernel gave its address, so nothing is reserved
    bool hasLooseSizes = false;  // its tensors may reach past their own sizes
    bool retired = false;  // by Reset
    bool holdsEvent = false;
    bool awaitsFlag = false;  // EnQue has set one, which DeQue waits for
    uint8_t tag = 0;  // in the addresses that pointerTo gives
    SiteId allocatedAt = NO_SITE, enqueuedAt = NO_SITE, freedAt = NO_SITE;
    // If it is the only tensor that its queue has given, how many buffers had been reused by then. Otherwise -1.
    int64_t reusesBefore = -1;
    int64_t peak = 0;
    int64_t allocatedBefore = 0;  // of its memory, for one that is placed
    Clock handOver;
    BufferLabels labels;
};

struct LivePipe {
    const void* pipe;
    const Pool* pool;
    SiteId site;
};

struct Flag {
    int raised = 0;
    SiteId site = NO_SITE;
    Clock clock;
    // Of a first SetFlag that a second followed, with a copy between them.
    SiteId firstSite = NO_SITE;
    Clock firstClock;
};

struct PipeMutex {
    Pipe pipe = EVERY_PIPE;  // that holds it, or held it last
    SiteId lockedAt = NO_SITE;
    Clock clock;
};

struct Work {
    int64_t bytesIn, bytesOut, copies, vectorCalls, vectorElements, cubeCalls, scalarAccesses;
};

namespace cube {
struct Unit;
}

// What starts afresh with each block.
struct Core {
    int32_t index;
    int32_t slot;  // which of the cores that run at once it is
    CoreRole role;
    LocalMemory* memories[SPACES];
    bool ownsL1 = false;  // a vector core that is a Matmul object's client
    std::shared_ptr<cube::Unit> cubeUnit;
    SpecialRegisters registers;
    Staging<8> sumRegister, extremeRegister;
    Work work = {};
    Work delegatedWork = {};  // which the cube core does for this one, as a Matmul object's server
    int32_t chipCore = 0;  // which of the chip's cores it is taken to run on
    timing::Timeline timeline;

    std::vector<Buffer> buffers;
    std::vector<int32_t> taggedBuffers;
    int32_t compareRegister = NO_BUFFER;
    std::vector<LivePipe> livePipes;
    int32_t orphanedBuffers = 0;  // those before this one belong to a TPipe that is gone
    void* allocators[SPACES] = {};  // the live LocalMemAllocator of each memory
    int32_t wholeBuffers[SPACES] = {};  // one more than their numbers, and 0 until they are made
    SiteId pipeSite = NO_SITE, selectSite = NO_SITE;
    // Of a high-level call for which the reference reserves Select's scratch space, though CANN's source uses none.
    SiteId reserveSite = NO_SITE;
    int64_t reuses = 0;  // AllocTensor calls that gave a buffer which had been freed
    int queueEvents[PIPES + 1] = {};  // held by freed buffers, by the pipe that will fill them

    // The latest signed 32-bit overflow in the kernel's own C++.
    SiteId wrappedSite = NO_SITE;
    int32_t wrappedValue = 0;
    bool hasThreads = false;  // SIMT threads are running
    bool hasReadData = false;  // as a scalar

    Ticks issued, released;
    Tick scalarsToldToCores = 0;
    Clock known[PIPES];
    bool runsInOrder[PIPES] = {};
    Flag flags[PIPES][PIPES][MAX_EVENTS];
    Flag* repeatedFlag = nullptr;  // it was set twice, and the core has waited for nothing since
    // For order that is likely, though nothing promises it.
    Tick vectorCallsAtWait = 0;  // at the vector pipe's latest wait
    Ticks issuedAtStore;  // at the latest scalar store
    Ticks settledStores;  // for each pipe, the scalar stores after which came a call that it has waited for
    uint8_t takenEvents[PIPES][PIPES] = {};
    // On a cube core a TPipe sets flags M_MTE1 0 to 2 as it starts, and waits for them as it ends. One bit for each.
    uint8_t presetFlags = 0, borrowedFlags = 0;
    PipeMutex mutexes[MUTEXES];
    uint32_t takenMutexes = 0;

    LocalMemory& memory(Space space) { return *memories[int(space)]; }
};

// The one that is running, or null in host code.
extern Core* core;

// Every call of the API starts here.
inline Call beginCall(const char* name, Pipe pipe, SiteId site)
{
    Tick tick = ++core->issued.of[pipe];
    if (core->runsInOrder[pipe]) core->known[pipe].own.of[pipe] = tick;
    return {name, pipe, site};
}
inline Call beginCall(const char* name, Pipe pipe, Site site) { return beginCall(name, pipe, siteId(site)); }

}  // namespace opsmith
