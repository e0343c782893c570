// Signed 32-bit arithmetic that has wrapped, and whether it went on to be an offset.
#pragma once
#include "core.h"

namespace opsmith {

// For an access `offset` bytes into a tensor, once the core has had an overflow.
void checkWrappedOffset(const Call& call, Place tensor, int64_t offset, int64_t size, Use use);

// How many divisions of the lowest integer by -1 the kernel is about to make.
extern int overflowingDivisions;

}  // namespace opsmith
