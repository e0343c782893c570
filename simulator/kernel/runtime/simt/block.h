// The threads of one block. They run one by one, each to its end unless it has to wait for others.
// A block never gives way to another core, so the cores share all this.
#pragma once
#include <vector>

#include "fiber.h"
#include "machine/memory.h"
#include "opsmith/abi/simt.h"

namespace opsmith::simt {

constexpr int MAX_THREADS = 2048;

// It moves on whenever threads synchronise, and starts at 1 in each block.
using Epoch = uint32_t;

struct Thread {
    enum State : uint8_t { NEW, READY, AT_WARP_CALL, AT_BARRIER, FINISHED };
    State state;
    bool raisesFlag;  // its next store is the first since a fence
    Epoch fenced;  // the latest epoch before its last fence
    Fiber* fiber;
    const void* outerFrame;  // the runtime's, which called the kernel's function
};

struct Block {
    uint32_t size;
    Epoch epoch;
    Epoch synchronised;  // the latest epoch before the last barrier
    Epoch converged[MAX_THREADS / WARP_LANES];  // the same for each warp's last call
    bool hasFenced;
    bool hasSeenSignal[MAX_THREADS / WARP_LANES];  // each warp: an atomic or a flag, from a fence on
    int turn;  // how many more accesses the running thread may make before the others have theirs
    Thread threads[MAX_THREADS];
};
extern Block block;

bool isInThread();
// False after a fault, if no thread is running.
bool requireThread(const char* name, Site site);
// Lets the other threads run until this one is READY.
void waitAs(Thread::State state);

// Releases the lanes of a warp that wait at the earliest call, if there are any. No lane may be READY.
bool finishWarpCall(int warp);

// The checks of loads and stores.
void startAccessChecks();
void stopAccessChecks();

// The block's arrays in the unified buffer. Those of a kernel that is all SIMT start at its bottom.
void reserveDynamicMemory(int64_t bytes, SiteId site);
void checkRoomForCache(SiteId site);

}  // namespace opsmith::simt
