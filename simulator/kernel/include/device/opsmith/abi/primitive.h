// What one lane computes. Where `compute:` has the same function, it has the same name.
#pragma once
#include <stdint.h>

namespace opsmith {

// clang-format off
enum class Primitive : uint8_t {
    // On the codes, whatever the dtype. `where` takes its condition last.
    copy, invert, bitwise_and, bitwise_or, bitwise_xor, where,
    // These give a bool. The order is that of CMPMODE.
    less, greater, equal, less_equal, greater_equal, not_equal,
    add, subtract, multiply, divide, fma, maximum, minimum, abs, negative, sign, reciprocal, power,
    relu, add_relu, subtract_relu, leaky_relu, left_shift, right_shift,
    sqrt, rsqrt, floor, ceil, trunc, rint, frac,
    // Computed in float64 and rounded once.
    exp, log, log2, log10, sin, cos, tan, sinh, cosh, tanh, arcsin, arccos, arctan, arcsinh, arccosh, arctanh,
    erf, erfc, gammaln, digamma, sigmoid, silu, gelu, fmod, hypot, swish,
    cast,
};
// clang-format on

}  // namespace opsmith
