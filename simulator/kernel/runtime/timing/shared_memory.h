// What all cores share: the bandwidth of global memory, and the L2 cache before it.
#pragma once
#include "graph.h"

namespace opsmith::timing {

struct Served {
    int64_t freeAt;  // when the pipe can start its next copy
    int latency;  // from then until the data have arrived
};
// Transfers are served in the order of `now`, which is at or just before their `start`. `cycles` is what this one would
// take on an idle chip.
Served serve(const Transfer& transfer, int64_t offset, int track, int64_t now, int64_t start, int64_t cycles);

// A scalar takes no bandwidth to speak of, but counts among the least bytes.
void countScalar(Region& region, int64_t offset, int64_t size, bool isStore);

void clearSharedMemory();

struct MemoryUse {
    double memoryCycles, l2Cycles;  // for which each was busy
    // Each byte of the inputs and outputs that the kernel reached, counted once.
    int64_t leastIn, leastOut;
};
MemoryUse memoryUse();

}  // namespace opsmith::timing
