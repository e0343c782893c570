// Cores that wait for each other by reading a flag in global memory until it changes.
#pragma once
#include "memory.h"

namespace opsmith {

// The core has dropped cached lines, so its next scalar read may be a poll.
inline bool expectsPoll = false;

// Comes before a scalar read that reaches memory. A line polls if it reads past the cache, or once it is seen to spin.
// A core that spins gives way to the others, and one that finds a flag raised is ordered after all that they have done.
void notePoll(const Call& call, const uint8_t* address, int64_t size, bool isCached);
// Comes before a copy from global memory, which polls if it is repeated with only scalar accesses between.
void noteLoad(const Call& call, const uint8_t* address, int64_t size);
// Its reads race with nothing.
bool isPolling(SiteId site);

// The scheduler's part. The first lets every other core have a turn.
void giveWay();
CoreTicks workOfOtherCores();

}  // namespace opsmith
