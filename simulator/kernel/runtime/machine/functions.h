// The true functions in float64. Rounded once to float32, they are the same on every processor.
#pragma once
#include "opsmith/abi/primitive.h"

namespace opsmith {

using UnaryFunction = double (*)(double);
using BinaryFunction = double (*)(double, double);

// Null for a primitive that is not one.
UnaryFunction unaryFunction(Primitive primitive);
BinaryFunction binaryFunction(Primitive primitive);

}  // namespace opsmith
