// Each core's cache for scalar access to global memory. It writes whole lines back, and no copy or other core sees it.
// Values go straight to memory here; what is followed is whether a chip could have given others.
#pragma once
#include "memory.h"

namespace opsmith {

// A GetValue, a SetValue or a raw pointer, `offset` bytes into a region.
void accessCache(const Call& call, Region& region, int64_t offset, int64_t size, Use use);
// Any access that goes past the cache, such as a copy.
void bypassCache(const Call& call, const Region& region, int64_t offset, int64_t size, Use use);
void forgetCaches();

}  // namespace opsmith
