// A thread's functions on half and bfloat16, and on pairs of them.
#pragma once
#include "opsmith/simt/math.h"

// In these, T is half or bfloat16_t, and Pair is two of them.
#define OPSMITH_NARROW(Result, name, parameters, ...) \
    template <int bits>                               \
    auto name parameters                              \
    {                                                 \
        using namespace opsmith;                      \
        using T = NarrowFloat<bits>;                  \
        using Pair = simt::Two<T>;                    \
        return Result{__VA_ARGS__};                   \
    }
#define OPSMITH_ONE opsmith::NarrowFloat<bits>
#define OPSMITH_TWO opsmith::simt::Two<OPSMITH_ONE>
#define OPSMITH_ONE_MORE opsmith::Same<OPSMITH_ONE>

#define OPSMITH_UNARY(name, pairName, result)        \
    OPSMITH_NARROW(T, name, (OPSMITH_ONE a), result) \
    OPSMITH_NARROW(Pair, pairName, (OPSMITH_TWO a), name(a.x), name(a.y))
#define OPSMITH_BINARY(name, pairName, result)                           \
    OPSMITH_NARROW(T, name, (OPSMITH_ONE a, OPSMITH_ONE_MORE b), result) \
    OPSMITH_NARROW(Pair, pairName, (OPSMITH_TWO a, OPSMITH_TWO b), name(a.x, b.x), name(a.y, b.y))
#define OPSMITH_TERNARY(name, pairName, result)                                                        \
    OPSMITH_NARROW(T, name, (OPSMITH_ONE a, OPSMITH_ONE_MORE b, OPSMITH_ONE_MORE c), result)           \
    OPSMITH_NARROW(Pair, pairName, (OPSMITH_TWO a, OPSMITH_TWO b, OPSMITH_TWO c), name(a.x, b.x, c.x), \
                   name(a.y, b.y, c.y))

#define OPSMITH_LANE(name, primitive) OPSMITH_UNARY(h##name, h2##name, simt::lane(Primitive::primitive, a))
OPSMITH_LANE(sin, sin)
OPSMITH_LANE(cos, cos)
OPSMITH_LANE(tanh, tanh)
OPSMITH_LANE(exp, exp)
OPSMITH_LANE(log, log)
OPSMITH_LANE(log2, log2)
OPSMITH_LANE(log10, log10)
OPSMITH_LANE(sqrt, sqrt)
OPSMITH_LANE(rsqrt, rsqrt)
OPSMITH_LANE(rcp, reciprocal)
OPSMITH_LANE(floor, floor)
OPSMITH_LANE(ceil, ceil)
OPSMITH_LANE(trunc, trunc)
OPSMITH_LANE(rint, rint)
OPSMITH_UNARY(hexp2, h2exp2, simt::lane(Primitive::power, T(2), a))
OPSMITH_UNARY(hexp10, h2exp10, simt::lane(Primitive::power, T(10), a))
OPSMITH_UNARY(__habs, __habsx2, simt::lane(Primitive::abs, a))
OPSMITH_UNARY(__hneg, __hnegx2, -a)
OPSMITH_BINARY(__hadd, __haddx2, simt::lane(Primitive::add, a, b))
OPSMITH_BINARY(__hsub, __hsubx2, simt::lane(Primitive::subtract, a, b))
OPSMITH_BINARY(__hmul, __hmulx2, simt::lane(Primitive::multiply, a, b))
OPSMITH_BINARY(__hdiv, __hdivx2, simt::lane(Primitive::divide, a, b))
OPSMITH_BINARY(__hmax, __hmaxx2, simt::larger(a, b))
OPSMITH_BINARY(__hmin, __hminx2, simt::smaller(a, b))
OPSMITH_BINARY(__hmax_nan, __hmaxx2_nan, a != a ? a : b != b ? b : simt::larger(a, b))
OPSMITH_BINARY(__hmin_nan, __hminx2_nan, a != a ? a : b != b ? b : simt::smaller(a, b))
OPSMITH_TERNARY(__hfma, __hfmax2, simt::lane(Primitive::fma, a, b, c))
OPSMITH_TERNARY(__hfma_relu, __hfmax2_relu, simt::lane(Primitive::relu, __hfma(a, b, c)))
// The pairs are complex numbers.
OPSMITH_NARROW(Pair, __hcmadd, (OPSMITH_TWO a, OPSMITH_TWO b, OPSMITH_TWO c), __hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)),
               __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)))

OPSMITH_NARROW(bool, __hisnan, (OPSMITH_ONE a), a != a)
OPSMITH_NARROW(bool, __hisinf, (OPSMITH_ONE a), isinf<>(a))
OPSMITH_NARROW(Pair, __isnanx2, (OPSMITH_TWO a), __hisnan(a.x), __hisnan(a.y))

// A pair's answer is whether both hold, or 1 or 0 for each, or 16 bits for each. Those with a u hold for a NaN.
#define OPSMITH_COMPARISON(name, result)                                                                             \
    OPSMITH_NARROW(bool, __h##name, (OPSMITH_ONE a, OPSMITH_ONE_MORE b), result)                                     \
    OPSMITH_NARROW(bool, __hb##name##x2, (OPSMITH_TWO a, OPSMITH_TWO b), __h##name(a.x, b.x) && __h##name(a.y, b.y)) \
    OPSMITH_NARROW(Pair, __h##name##x2, (OPSMITH_TWO a, OPSMITH_TWO b), __h##name(a.x, b.x), __h##name(a.y, b.y))    \
    OPSMITH_NARROW(uint32_t, __h##name##x2_mask, (OPSMITH_TWO a, OPSMITH_TWO b),                                     \
                   (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0))
OPSMITH_COMPARISON(eq, a == b)
OPSMITH_COMPARISON(ne, a<b || a> b)
OPSMITH_COMPARISON(lt, a < b)
OPSMITH_COMPARISON(le, a <= b)
OPSMITH_COMPARISON(gt, a > b)
OPSMITH_COMPARISON(ge, a >= b)
OPSMITH_COMPARISON(equ, !__hne(a, b))
OPSMITH_COMPARISON(neu, a != b)
OPSMITH_COMPARISON(ltu, !(a >= b))
OPSMITH_COMPARISON(leu, !(a > b))
OPSMITH_COMPARISON(gtu, !(a <= b))
OPSMITH_COMPARISON(geu, !(a < b))

namespace opsmith::simt {
OPSMITH_NARROW(Pair, operator+, (OPSMITH_TWO a, OPSMITH_TWO b), __haddx2(a, b))
OPSMITH_NARROW(Pair, operator-, (OPSMITH_TWO a, OPSMITH_TWO b), __hsubx2(a, b))
OPSMITH_NARROW(Pair, operator*, (OPSMITH_TWO a, OPSMITH_TWO b), __hmulx2(a, b))
OPSMITH_NARROW(Pair, operator/, (OPSMITH_TWO a, OPSMITH_TWO b), __hdivx2(a, b))
}  // namespace opsmith::simt

OPSMITH_NARROW(float, __low2float, (OPSMITH_TWO a), a.x)
OPSMITH_NARROW(float, __high2float, (OPSMITH_TWO a), a.y)
OPSMITH_NARROW(Pair, __lowhigh2highlow, (OPSMITH_TWO a), a.y, a.x)

#define OPSMITH_PACKING(name, T, Pair)                                     \
    inline Pair make_##name##2(T x, T y) { return {x, y}; }                \
    inline Pair __halves2##name##2(T x, T y) { return {x, y}; }            \
    inline Pair __floats2##name##2_rn(float x, float y) { return {x, y}; } \
    inline Pair __float2##name##2_rn(float x) { return {x, x}; }           \
    inline Pair __##name##2##name##2(T x) { return {x, x}; }               \
    inline Pair __low2##name##2(Pair a) { return {a.x, a.x}; }             \
    inline Pair __high2##name##2(Pair a) { return {a.y, a.y}; }            \
    inline Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }    \
    inline Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }   \
    inline float2 __##name##22float2(Pair a) { return {a.x, a.y}; }        \
    inline T __low2##name(Pair a) { return a.x; }                          \
    inline T __high2##name(Pair a) { return a.y; }
OPSMITH_PACKING(half, half, half2)
OPSMITH_PACKING(bfloat16, bfloat16_t, bfloat16x2_t)

#undef OPSMITH_UNARY
#undef OPSMITH_BINARY
#undef OPSMITH_TERNARY
#undef OPSMITH_LANE
