// Junk in what the host gets back: elements never written, or made from what never was.
#pragma once
#include "memory.h"

namespace opsmith {

// Looks at `count` elements of `bits` each, from a byte offset into the region. Returns how many are junk.
int64_t reportJunk(const Region& region, int64_t offset, int64_t count, int bits);

}  // namespace opsmith
