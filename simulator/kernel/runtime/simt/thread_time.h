// A rough time for a block of threads, from its loads and stores alone. No costs are published for SIMT.
#pragma once
#include "machine/faults.h"

namespace opsmith::simt {

// Before the threads run. A launch that computes nothing is refused if they might need what it has left out.
void startTiming(const Call& call);
void countAccess(SiteId site, const uint8_t* address, int64_t size, bool isAtomic);
void finishTiming(const Call& call);

}  // namespace opsmith::simt
