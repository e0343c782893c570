// half and bfloat16 as C++ scalars. Tensors are converted by the numpy machine, never by this.
#pragma once
#include <stdint.h>

#include <type_traits>

namespace opsmith {

template <int exponentBits>
struct NarrowFloat {
    uint16_t code;

    NarrowFloat() = default;
    template <typename T, typename = std::enable_if_t<std::is_arithmetic<T>::value || std::is_enum<T>::value>>
    constexpr NarrowFloat(T value) : code(encode(double(value)))
    {
    }
    template <int otherBits>
    constexpr NarrowFloat(NarrowFloat<otherBits> other) : code(encode(float(other)))
    {
    }

    constexpr operator float() const
    {
        int exponent = (code & INFINITE) >> MANTISSA_BITS, mantissa = code & (UNIT - 1);
        float magnitude = (code & INFINITE) == INFINITE ? (mantissa ? __builtin_nanf("") : __builtin_inff())
                          : exponent ? __builtin_ldexp(UNIT + mantissa, exponent - BIAS - MANTISSA_BITS)
                                     : __builtin_ldexp(mantissa, 1 - BIAS - MANTISSA_BITS);
        return code >> 15 ? -magnitude : magnitude;
    }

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

    // To nearest, ties to even. A carry out of the mantissa raises the exponent by itself.
    static constexpr uint16_t encode(double value)
    {
        if (value != value) return 0x7FFF;
        int sign = __builtin_copysign(1.0, value) < 0 ? 0x8000 : 0;
        double magnitude = sign ? -value : value;
        if (magnitude >= __builtin_ldexp(1.0, BIAS + 1)) return sign | INFINITE;
        int exponent = magnitude < __builtin_ldexp(1.0, 1 - BIAS) ? 1 - BIAS : __builtin_ilogb(magnitude);
        double steps = __builtin_ldexp(magnitude, MANTISSA_BITS - exponent);
        int whole = int(steps);
        whole += steps - whole > 0.5 || (steps - whole == 0.5 && whole % 2);
        return sign | (((exponent + BIAS - 1) << MANTISSA_BITS) + whole);
    }
};

// Templates, so that they take only two operands of one type and leave mixed ones to float.
#define OPSMITH_NARROW_OPERATOR(symbol)                                                        \
    template <int bits>                                                                        \
    constexpr NarrowFloat<bits> operator symbol(NarrowFloat<bits> a, NarrowFloat<bits> b)      \
    {                                                                                          \
        return double(float(a)) symbol double(float(b));                                       \
    }
OPSMITH_NARROW_OPERATOR(+)
OPSMITH_NARROW_OPERATOR(-)
OPSMITH_NARROW_OPERATOR(*)
OPSMITH_NARROW_OPERATOR(/)

}  // namespace opsmith
