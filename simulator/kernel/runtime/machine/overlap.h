// Where a vector call's result may lie in its own source: exactly on it, and never on what a later repeat reads.
#pragma once
#include "repeats.h"

namespace opsmith {

// `mayAccumulate` is for the second source of Add and its kin, which may be the result if one of the two stands still.
void checkOverlap(const Call& call, const Window& target, const Window& source, const Repeats& repeats,
                  bool mayAccumulate = false);

// For the calls whose reference wants a result apart from its source.
void checkApart(const Call& call, const Bytes& target, int64_t targetSize, const Bytes& source, int64_t sourceSize);

}  // namespace opsmith
