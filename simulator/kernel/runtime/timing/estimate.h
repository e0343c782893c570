// One launch's estimate, from its first block to the lines in the log that report/estimate.py reads.
#pragma once
#include "machine/core.h"

namespace opsmith::timing {

void startLaunch(BlockCores cores, int64_t blocksAtOnce);
// The cores of a block start in their order, the cube core first.
void startCore(Core& core, int member);
void finishCore(Core& core);
void logEstimate();

// The estimate's error is large, or unknown, for a launch that runs threads or whose cores poll memory.
extern bool hasThreads, hasPolls;

}  // namespace opsmith::timing
