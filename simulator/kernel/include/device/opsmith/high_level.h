// The high-level mathematics. Each call may take a work buffer, which is not needed here, and a count.
#pragma once
#include "opsmith/lanes.h"

namespace opsmith {

using Scratch = const LocalTensor<uint8_t>&;

// What follows the operands of a high-level call: nothing, a count, a work buffer, or both.
#define OPSMITH_ENDINGS(Name, parameters, whole, body)                                      \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, uint32_t count, OPSMITH_SITE)                      \
    {                                                                                       \
        body;                                                                               \
    }                                                                                       \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, opsmith::Scratch, uint32_t count, OPSMITH_SITE)    \
    {                                                                                       \
        body;                                                                               \
    }                                                                                       \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, OPSMITH_SITE)                                      \
    {                                                                                       \
        uint32_t count = whole.GetSize();                                                   \
        body;                                                                               \
    }                                                                                       \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, opsmith::Scratch, OPSMITH_SITE)                    \
    {                                                                                       \
        uint32_t count = whole.GetSize();                                                   \
        body;                                                                               \
    }
#define OPSMITH_UNWRAP(...) __VA_ARGS__

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_MATH(Name)                                                              \
    OPSMITH_ENDINGS(Name, (const LocalTensor<T>& dst, const LocalTensor<T>& src), src,  \
                    opsmith::unary(#Name, site, opsmith::WRITTEN, dst, src, opsmith::first(count)))
OPSMITH_MATH(Acos)
OPSMITH_MATH(Acosh)
OPSMITH_MATH(Asin)
OPSMITH_MATH(Asinh)
OPSMITH_MATH(Atan)
OPSMITH_MATH(Atanh)
OPSMITH_MATH(Ceil)
OPSMITH_MATH(Cos)
OPSMITH_MATH(Cosh)
OPSMITH_MATH(Digamma)
OPSMITH_MATH(Erf)
OPSMITH_MATH(Erfc)
OPSMITH_MATH(Floor)
OPSMITH_MATH(Frac)
OPSMITH_MATH(Gelu)
OPSMITH_MATH(Lgamma)
OPSMITH_MATH(Log)
OPSMITH_MATH(Log10)
OPSMITH_MATH(Log2)
OPSMITH_MATH(Rint)
OPSMITH_MATH(Round)
OPSMITH_MATH(Sigmoid)
OPSMITH_MATH(Sign)
OPSMITH_MATH(Silu)
OPSMITH_MATH(Sin)
OPSMITH_MATH(Sinh)
OPSMITH_MATH(Tan)
OPSMITH_MATH(Tanh)
OPSMITH_MATH(Trunc)

#define OPSMITH_BINARY_MATH(Name)                                                                                   \
    OPSMITH_ENDINGS(Name, (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0, \
                    opsmith::binary(#Name, site, opsmith::WRITTEN, dst, src0, src1, opsmith::first(count)))
OPSMITH_BINARY_MATH(Fmod)
OPSMITH_BINARY_MATH(Hypot)
OPSMITH_BINARY_MATH(Power)
OPSMITH_BINARY_MATH(Xor)

// The option tells the machine that the scalar is the left operand.
OPSMITH_ENDINGS(Power, (const LocalTensor<T>& dst, const LocalTensor<T>& base, opsmith::Same<T> exponent), base,
                opsmith::unary("Power", site, opsmith::WRITTEN, dst, base, opsmith::first(count), opsmith::bitsOf(exponent)))
OPSMITH_ENDINGS(Power, (const LocalTensor<T>& dst, opsmith::Same<T> base, const LocalTensor<T>& exponent), exponent,
                opsmith::unary("Power", site, opsmith::WRITTEN, dst, exponent, opsmith::first(count), opsmith::bitsOf(base), 1))

#define OPSMITH_CLAMP(Name)                                                                                          \
    template <typename T, auto...>                                                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Same<T> limit, uint32_t count, OPSMITH_SITE) \
    {                                                                                                                \
        opsmith::unary(#Name, site, opsmith::WRITTEN, dst, src, opsmith::first(count), opsmith::bitsOf(limit));      \
    }                                                                                                                \
    template <typename T, auto...>                                                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Scratch, opsmith::Same<T> limit,        \
              uint32_t count, OPSMITH_SITE)                                                                          \
    {                                                                                                                \
        Name(dst, src, limit, count, site);                                                                          \
    }
OPSMITH_CLAMP(ClampMax)
OPSMITH_CLAMP(ClampMin)

template <typename T, auto...>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, opsmith::Same<T> beta, OPSMITH_SITE)
{
    opsmith::unary("Swish", site, opsmith::WRITTEN, dst, src, opsmith::first(count), opsmith::bitsOf(beta));
}

}  // namespace AscendC
