// Where a chip's algorithm is not the true function, which is what the simulator gives.
#pragma once
#include "machine/elementwise.h"

namespace opsmith::library {

// Warns of arguments that are outside the documented range, or on which the algorithm is too far off.
void checkAccuracy(const Call& call, Primitive primitive, bool isPrecise, const Elements* sources, int sourceCount,
                   int64_t count);

}  // namespace opsmith::library
