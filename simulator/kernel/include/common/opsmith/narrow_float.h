// half and bfloat16 as C++ scalars.
#pragma once
#include <stdint.h>

#include <type_traits>

#include "opsmith/round.h"

namespace opsmith {

template <int exponentBits>
struct NarrowFloat {
    uint16_t code;

    NarrowFloat() = default;
    // GCC puts no hook on a struct that is a call's argument or result, as both are in `y[i] = f(x[i])`. So the two
    // templates copy the code itself. Being templates, they leave the type trivial.
    explicit NarrowFloat(const NarrowFloat&) = default;
    NarrowFloat& operator=(const NarrowFloat&) = default;
    template <typename = void>
    [[gnu::always_inline]] constexpr NarrowFloat(const NarrowFloat& other) : code(other.code)
    {
    }
    template <typename = void>
    [[gnu::always_inline]] constexpr NarrowFloat& operator=(NarrowFloat&& other)
    {
        code = other.code;
        return *this;
    }

    template <typename T, typename = std::enable_if_t<std::is_arithmetic<T>::value || std::is_enum<T>::value>>
    constexpr NarrowFloat(T value) : code(encode(double(value)))
    {
    }
    template <int otherBits, typename = std::enable_if_t<otherBits != exponentBits>>
    constexpr NarrowFloat(NarrowFloat<otherBits> other) : code(encode(float(other)))
    {
    }

    // Inlined, so that a read through a raw pointer is reported at the kernel's own line.
    [[gnu::always_inline]] constexpr operator float() const { return decode(code); }

    constexpr NarrowFloat operator-() const { return -float(*this); }
    constexpr NarrowFloat& operator+=(float other) { return *this = float(*this) + other; }
    constexpr NarrowFloat& operator-=(float other) { return *this = float(*this) - other; }
    constexpr NarrowFloat& operator*=(float other) { return *this = float(*this) * other; }
    constexpr NarrowFloat& operator/=(float other) { return *this = float(*this) / other; }

private:
    static constexpr int MANTISSA_BITS = 15 - exponentBits;
    static constexpr int UNIT = 1 << MANTISSA_BITS;
    static constexpr int BIAS = (1 << (exponentBits - 1)) - 1;
    static constexpr int INFINITE = 0x8000 - UNIT;

    static constexpr float decode(uint16_t code)
    {
        int exponent = (code & INFINITE) >> MANTISSA_BITS, mantissa = code & (UNIT - 1);
        float magnitude = (code & INFINITE) == INFINITE ? (mantissa ? __builtin_nanf("") : __builtin_inff())
                          : exponent ? __builtin_ldexp(UNIT + mantissa, exponent - BIAS - MANTISSA_BITS)
                                     : __builtin_ldexp(mantissa, 1 - BIAS - MANTISSA_BITS);
        return code >> 15 ? -magnitude : magnitude;
    }

    static constexpr uint16_t encode(double value)
    {
        return encodeFloat<Rounding::RINT, false>(value, exponentBits == 5 ? FLOAT16_FORMAT : BFLOAT16_FORMAT, {});
    }
};

// for_gcc.py puts this around an operand of ?: whose other operand is a float.
template <typename T>
[[gnu::always_inline]] constexpr T promoted(T value)
{
    return value;
}
template <int bits>
[[gnu::always_inline]] constexpr float promoted(NarrowFloat<bits> value)
{
    return value;
}

// Templates, so that they take only two operands of one type and leave mixed ones to float. So does the form with an
// integer, which is there for build/scalar_checks.py to find.
#define OPSMITH_NARROW_OPERATOR(symbol)                                                      \
    template <int bits>                                                                      \
    constexpr NarrowFloat<bits> operator symbol(NarrowFloat<bits> a, NarrowFloat<bits> b)    \
    {                                                                                        \
        return double(float(a)) symbol double(float(b));                                     \
    }                                                                                        \
    template <int bits, typename T, typename = std::enable_if_t<std::is_integral<T>::value>> \
    constexpr float operator symbol(NarrowFloat<bits> a, T b)                                \
    {                                                                                        \
        return float(a) symbol b;                                                            \
    }
OPSMITH_NARROW_OPERATOR(+)
OPSMITH_NARROW_OPERATOR(-)
OPSMITH_NARROW_OPERATOR(*)
OPSMITH_NARROW_OPERATOR(/)

}  // namespace opsmith
