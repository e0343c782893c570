// One loop for each primitive and dtype, on values alone. They give the bits of Device.run.
#pragma once
#include "convert.h"
#include "opsmith/abi/primitive.h"

namespace opsmith {

struct FloatMode {
    bool saturates = false;  // a result narrower than float32 is clamped, and its NaN becomes 0
    bool flushesSubnormals = false;  // in divide, reciprocal, sqrt, rsqrt, exp and log
    bool saturatesIntegers = false;  // in add, subtract, multiply, abs and negative, on int16 and int32
};

constexpr bool givesBool(Primitive primitive)
{
    return primitive >= Primitive::less && primitive <= Primitive::not_equal;
}
constexpr bool worksOnCodes(Primitive primitive) { return primitive <= Primitive::where; }

// `in` has three entries, null past the primitive's operands. A bool takes a byte.
// A primitive that means nothing for the dtype gives zeros.
void compute(Primitive primitive, DType type, FloatMode mode, void* out, const void* const* in, int count);

}  // namespace opsmith
