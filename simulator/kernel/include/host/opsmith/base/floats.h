// opbase's 16-bit floats.
#pragma once
#include <cstdint>

namespace opsmith {
uint16_t narrowCode(double value, int exponentBits);
float narrowValue(uint16_t code, int exponentBits);
}  // namespace opsmith

namespace Ops::Base {

struct fp16_t {
    uint16_t val = 0;

    fp16_t() = default;
    fp16_t(uint16_t code) : val(code) {}
    template <typename T>
    fp16_t(T number) : val(opsmith::narrowCode(number, 5))
    {
    }
    operator float() const { return toFloat(); }
    float toFloat() const { return opsmith::narrowValue(val, 5); }
    double toDouble() const { return toFloat(); }
    int IsInf() const { return __builtin_isinf_sign(toFloat()); }
};

struct bfloat16 {
    uint16_t value = 0;

    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }

    bfloat16() = default;
    constexpr bfloat16(uint16_t code, from_bits_t) : value(code) {}
    template <typename T>
    bfloat16(T number) : value(opsmith::narrowCode(float(number), 8))
    {
    }
    operator float() const { return opsmith::narrowValue(value, 8); }
    bool IsZero() const { return !(value & 0x7FFF); }
};

}  // namespace Ops::Base
