// The operator repositories' integer helpers, which hosts and kernels both use.
#pragma once

namespace Ops::Base {

// Dividing by zero gives the dividend, and aligning to zero gives zero.
template <typename T>
constexpr T FloorDiv(T x, T y)
{
    return y ? x / y : x;
}
template <typename T>
constexpr T CeilDiv(T x, T y)
{
    return y ? x / y + (x % y != 0 && (x < 0) == (y < 0)) : x;
}
template <typename T>
constexpr T FloorAlign(T x, T unit)
{
    return FloorDiv(x, unit) * unit;
}
template <typename T>
constexpr T CeilAlign(T x, T unit)
{
    return CeilDiv(x, unit) * unit;
}

}  // namespace Ops::Base
