// A launch that is only timed runs a vector function once for each set of arguments, and then knows what it costs.
#pragma once
#include "opsmith/abi/reg.h"

namespace opsmith::reg {

// Its cycles, or null if the function has to run. `keepCycles` follows then.
const int64_t* knownCycles(const Argument* arguments, int count);
void keepCycles(int64_t cycles);

}  // namespace opsmith::reg
