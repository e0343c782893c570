// A thread's mathematics on float. Each function is the true one, computed in float64 and rounded once.
// The names of C are templates, so that those of <cmath> come first.
#pragma once
#include "opsmith/simt/types.h"

namespace opsmith::simt {

constexpr double ROOT_OF_TWO = 1.4142135623730951;

template <typename T>
double lengthOf(int count, const T* parts)
{
    double length = 0;
    for (int i = 0; i < count; ++i) length = __builtin_hypot(length, parts[i]);
    return length;
}
template <typename... Parts>
double length(Parts... given)
{
    const float parts[] = {given...};
    return lengthOf(sizeof...(given), parts);
}

}  // namespace opsmith::simt

#define OPSMITH_C_FUNCTION(Result, name, parameters, result) \
    template <typename = void>                               \
    Result name parameters                                   \
    {                                                        \
        using namespace opsmith;                             \
        return result;                                       \
    }
// AscendC::Simt's take half too, which they compute as a float.
#define OPSMITH_SIMT_FUNCTION(Result, Name, parameters, result) \
    namespace AscendC::Simt {                                   \
    template <typename T>                                       \
    Result Name parameters                                      \
    {                                                           \
        return result;                                          \
    }                                                           \
    }
#define OPSMITH_UNARY(name, Name, result)              \
    OPSMITH_C_FUNCTION(float, name, (float x), result) \
    OPSMITH_SIMT_FUNCTION(T, Name, (T x), ::name<>(x))
#define OPSMITH_BINARY(name, Name, result)                      \
    OPSMITH_C_FUNCTION(float, name, (float x, float y), result) \
    OPSMITH_SIMT_FUNCTION(T, Name, (T x, T y), ::name<>(x, y))

// Those that vector calls have too.
#define OPSMITH_LANE(name, Name, primitive) OPSMITH_UNARY(name, Name, simt::lane(Primitive::primitive, x))
OPSMITH_LANE(sqrtf, Sqrt, sqrt)
OPSMITH_LANE(rsqrtf, Rsqrt, rsqrt)
OPSMITH_LANE(expf, Exp, exp)
OPSMITH_LANE(logf, Log, log)
OPSMITH_LANE(log2f, Log2, log2)
OPSMITH_LANE(log10f, Log10, log10)
OPSMITH_LANE(sinf, Sin, sin)
OPSMITH_LANE(cosf, Cos, cos)
OPSMITH_LANE(tanf, Tan, tan)
OPSMITH_LANE(sinhf, Sinh, sinh)
OPSMITH_LANE(coshf, Cosh, cosh)
OPSMITH_LANE(tanhf, Tanh, tanh)
OPSMITH_LANE(asinf, Asin, arcsin)
OPSMITH_LANE(acosf, Acos, arccos)
OPSMITH_LANE(atanf, Atan, arctan)
OPSMITH_LANE(asinhf, Asinh, arcsinh)
OPSMITH_LANE(acoshf, Acosh, arccosh)
OPSMITH_LANE(atanhf, Atanh, arctanh)
OPSMITH_LANE(erff, Erf, erf)
OPSMITH_LANE(erfcf, Erfc, erfc)
OPSMITH_BINARY(powf, Pow, simt::lane(Primitive::power, x, y))
OPSMITH_BINARY(fmodf, Mod, simt::lane(Primitive::fmod, x, y))
OPSMITH_BINARY(hypotf, Hypot, simt::lane(Primitive::hypot, x, y))

OPSMITH_UNARY(floorf, Floor, __builtin_floor(x))
OPSMITH_UNARY(ceilf, Ceil, __builtin_ceil(x))
OPSMITH_UNARY(truncf, Trunc, __builtin_trunc(x))
OPSMITH_UNARY(roundf, Round, __builtin_round(x))
OPSMITH_UNARY(rintf, Rint, __builtin_rint(x))
OPSMITH_UNARY(nearbyintf, NearbyInt, __builtin_rint(x))
OPSMITH_UNARY(exp2f, Exp2, __builtin_exp2(x))
OPSMITH_UNARY(exp10f, Exp10, __builtin_pow(10, x))
OPSMITH_UNARY(expm1f, Expm1, __builtin_expm1(x))
OPSMITH_UNARY(log1pf, Log1p, __builtin_log1p(x))
OPSMITH_UNARY(logbf, Logb, __builtin_logb(x))
OPSMITH_UNARY(cbrtf, Cbrt, __builtin_cbrt(x))
OPSMITH_UNARY(rcbrtf, Rcbrt, 1 / __builtin_cbrt(x))
OPSMITH_UNARY(sinpif, Sinpi, simt::sinOfHalfTurns(x))
OPSMITH_UNARY(cospif, Cospi, simt::cosOfHalfTurns(x))
OPSMITH_UNARY(tanpif, Tanpi, simt::sinOfHalfTurns(x) / simt::cosOfHalfTurns(x))
OPSMITH_UNARY(erfinvf, Erfinv, simt::inverseErf(x))
OPSMITH_UNARY(erfcinvf, Erfcinv, simt::inverseErfc(x))
OPSMITH_UNARY(erfcxf, Erfcx, simt::scaledErfc(x))
OPSMITH_UNARY(normcdff, Normcdf, __builtin_erfc(-x / simt::ROOT_OF_TWO) / 2)
OPSMITH_UNARY(normcdfinvf, Normcdfinv, -simt::ROOT_OF_TWO* simt::inverseErfc(2.0 * x))
OPSMITH_UNARY(tgammaf, Tgamma, __builtin_tgamma(x))
OPSMITH_UNARY(lgammaf, Lgamma, __builtin_lgamma(x))
OPSMITH_UNARY(cyl_bessel_i0f, CylBesselI0, simt::modifiedBessel(0, x))
OPSMITH_UNARY(cyl_bessel_i1f, CylBesselI1, simt::modifiedBessel(1, x))
OPSMITH_UNARY(j0f, J0, simt::bessel(0, x))
OPSMITH_UNARY(j1f, J1, simt::bessel(1, x))
OPSMITH_UNARY(y0f, Y0, simt::besselOfSecondKind(0, x))
OPSMITH_UNARY(y1f, Y1, simt::besselOfSecondKind(1, x))
OPSMITH_BINARY(atan2f, Atan2, __builtin_atan2(x, y))
OPSMITH_BINARY(rhypotf, Rhypot, 1 / __builtin_hypot(x, y))
OPSMITH_BINARY(fdimf, Fdim, __builtin_fdim(x, y))
OPSMITH_BINARY(remainderf, Remainder, __builtin_remainder(x, y))
OPSMITH_BINARY(copysignf, CopySign, __builtin_copysignf(x, y))
OPSMITH_BINARY(nextafterf, NextAfter, __builtin_nextafterf(x, y))

OPSMITH_C_FUNCTION(float, fabsf, (float x), __builtin_fabsf(x))
OPSMITH_C_FUNCTION(float, fmaxf, (float x, float y), simt::larger(x, y))
OPSMITH_C_FUNCTION(float, fminf, (float x, float y), simt::smaller(x, y))
OPSMITH_C_FUNCTION(float, fmaf, (float x, float y, float z), simt::lane(Primitive::fma, x, y, z))
OPSMITH_C_FUNCTION(float, fdividef, (float x, float y), x / y)
OPSMITH_C_FUNCTION(float, __fdividef, (float x, float y), x / y)
OPSMITH_C_FUNCTION(float, __saturatef, (float x), x > 1 ? 1 : x > 0 ? x : 0)
// The compiler's own.
OPSMITH_C_FUNCTION(float, __expf, (float x), expf<>(x))
OPSMITH_C_FUNCTION(float, __logf, (float x), logf<>(x))
OPSMITH_C_FUNCTION(float, __sqrtf, (float x), sqrtf<>(x))
OPSMITH_C_FUNCTION(float, __floorf, (float x), floorf<>(x))
OPSMITH_C_FUNCTION(float, __ceilf, (float x), ceilf<>(x))
OPSMITH_C_FUNCTION(float, __rintf, (float x), rintf<>(x))
OPSMITH_C_FUNCTION(float, __roundf, (float x), roundf<>(x))
OPSMITH_C_FUNCTION(float, __fabsf, (float x), fabsf<>(x))
OPSMITH_C_FUNCTION(float, __powf, (float x, float y), powf<>(x, y))

OPSMITH_C_FUNCTION(float, ldexpf, (float x, int exponent), __builtin_ldexp(x, exponent))
OPSMITH_C_FUNCTION(float, scalbnf, (float x, int exponent), __builtin_ldexp(x, exponent))
OPSMITH_C_FUNCTION(float, scalblnf, (float x, long exponent), __builtin_scalbln(x, exponent))
OPSMITH_C_FUNCTION(float, jnf, (int order, float x), simt::bessel(order, x))
OPSMITH_C_FUNCTION(float, ynf, (int order, float x), simt::besselOfSecondKind(order, x))
OPSMITH_C_FUNCTION(float, normf, (int count, const float* parts), simt::lengthOf(count, parts))
OPSMITH_C_FUNCTION(float, rnormf, (int count, const float* parts), 1 / simt::lengthOf(count, parts))
OPSMITH_C_FUNCTION(float, norm3df, (float x, float y, float z), simt::length(x, y, z))
OPSMITH_C_FUNCTION(float, rnorm3df, (float x, float y, float z), 1 / simt::length(x, y, z))
OPSMITH_C_FUNCTION(float, norm4df, (float x, float y, float z, float w), simt::length(x, y, z, w))
OPSMITH_C_FUNCTION(float, rnorm4df, (float x, float y, float z, float w), 1 / simt::length(x, y, z, w))
OPSMITH_C_FUNCTION(int, ilogbf, (float x), __builtin_ilogb(x))
OPSMITH_C_FUNCTION(int, signbit, (float x), __builtin_signbit(x) != 0)
OPSMITH_C_FUNCTION(bool, isnan, (float x), x != x)
OPSMITH_C_FUNCTION(bool, isinf, (float x), __builtin_isinf(x))
OPSMITH_C_FUNCTION(bool, isfinite, (float x), __builtin_isfinite(x))
OPSMITH_C_FUNCTION(void, sincosf, (float x, float* sine, float* cosine), void((*sine = sinf<>(x), *cosine = cosf<>(x))))
OPSMITH_C_FUNCTION(void, sincospif, (float x, float* sine, float* cosine),
                   void((*sine = sinpif<>(x), *cosine = cospif<>(x))))

// The C library's own store of the second result would not be checked.
#define OPSMITH_TWO_RESULTS(name, Second, parameters, call) \
    template <typename = void>                              \
    float name parameters                                   \
    {                                                       \
        Second second = 0;                                  \
        const float first = call;                           \
        *out = second;                                      \
        return first;                                       \
    }
OPSMITH_TWO_RESULTS(modff, float, (float x, float* out), __builtin_modff(x, &second))
OPSMITH_TWO_RESULTS(frexpf, int, (float x, int* out), __builtin_frexpf(x, &second))
OPSMITH_TWO_RESULTS(remquof, int, (float x, float y, int* out), __builtin_remquof(x, y, &second))

OPSMITH_SIMT_FUNCTION(T, Abs, (T x), opsmith::simt::lane(opsmith::Primitive::abs, x))
OPSMITH_SIMT_FUNCTION(T, Max, (T x, T y), opsmith::simt::larger(x, y))
OPSMITH_SIMT_FUNCTION(T, Min, (T x, T y), opsmith::simt::smaller(x, y))
OPSMITH_SIMT_FUNCTION(T, Fma, (T x, T y, T z), opsmith::simt::lane(opsmith::Primitive::fma, x, y, z))
OPSMITH_SIMT_FUNCTION(T, Ldexp, (T x, int exponent), ::ldexpf<>(x, exponent))
OPSMITH_SIMT_FUNCTION(T, ScaLbn, (T x, long exponent), ::scalblnf<>(x, exponent))
OPSMITH_SIMT_FUNCTION(T, Frexp, (T x, int& exponent), ::frexpf<>(x, &exponent))
OPSMITH_SIMT_FUNCTION(T, RemQuo, (T x, T y, int* quotient), ::remquof<>(x, y, quotient))
OPSMITH_SIMT_FUNCTION(T, Jn, (int order, T x), ::jnf<>(order, x))
OPSMITH_SIMT_FUNCTION(T, Yn, (int order, T x), ::ynf<>(order, x))
OPSMITH_SIMT_FUNCTION(T, Norm, (int count, const T* parts), ::normf<>(count, parts))
OPSMITH_SIMT_FUNCTION(T, Rnorm, (int count, const T* parts), ::rnormf<>(count, parts))
OPSMITH_SIMT_FUNCTION(T, Norm3d, (T x, T y, T z), ::norm3df<>(x, y, z))
OPSMITH_SIMT_FUNCTION(T, Rnorm3d, (T x, T y, T z), ::rnorm3df<>(x, y, z))
OPSMITH_SIMT_FUNCTION(T, Norm4d, (T x, T y, T z, T w), ::norm4df<>(x, y, z, w))
OPSMITH_SIMT_FUNCTION(T, Rnorm4d, (T x, T y, T z, T w), ::rnorm4df<>(x, y, z, w))
OPSMITH_SIMT_FUNCTION(int, Ilogb, (T x), ::ilogbf<>(x))
OPSMITH_SIMT_FUNCTION(bool, IsNan, (T x), ::isnan<>(x))
OPSMITH_SIMT_FUNCTION(bool, IsInf, (T x), ::isinf<>(x))
OPSMITH_SIMT_FUNCTION(bool, IsFinite, (T x), ::isfinite<>(x))
OPSMITH_SIMT_FUNCTION(void, Sincos, (T x, T& sine, T& cosine), ::sincosf<>(x, &sine, &cosine))
OPSMITH_SIMT_FUNCTION(void, Sincospi, (T x, T& sine, T& cosine), ::sincospif<>(x, &sine, &cosine))

#undef OPSMITH_UNARY
#undef OPSMITH_BINARY
#undef OPSMITH_LANE
