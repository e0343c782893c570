// A launch that is only timed runs a vector function once for each set of arguments, and then knows what it costs.
#pragma once
#include "opsmith/abi/reg.h"

namespace opsmith::reg {

struct FunctionCost {
    int64_t cycles, elements;
};

// Null if the function has to run. `keepCost` follows then.
const FunctionCost* knownCost(const Argument* arguments, int count);
void keepCost(FunctionCost cost);

}  // namespace opsmith::reg
