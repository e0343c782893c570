// Arithmetic on single values, which the kernel's own C++ does.
#pragma once
#include "opsmith/abi/basic.h"
#include "opsmith/basic/types.h"

// The device compiler's built-in functions. They are templates so that <cmath>'s come first.
#define OPSMITH_NUMBER(T) typename = std::enable_if_t<std::is_convertible<T, float>::value>
template <typename T, OPSMITH_NUMBER(T)>
constexpr T sqrt(T value)
{
    return __builtin_sqrt(value);
}
template <typename T, OPSMITH_NUMBER(T)>
constexpr T abs(T value)
{
    return value < 0 ? T(-value) : value;
}
template <typename T, typename U, OPSMITH_NUMBER(T), typename... None>
constexpr auto min(T a, U b, None...)
{
    return a < b ? a : b;
}
template <typename T, typename U, OPSMITH_NUMBER(T), typename... None>
constexpr auto max(T a, U b, None...)
{
    return a > b ? a : b;
}
inline int64_t clz(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
inline int64_t bcnt1(uint64_t value) { return __builtin_popcountll(value); }

namespace AscendC {

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b ? (a + b - 1) / b : 0; }

template <typename T>
constexpr float ToFloat(const T& value)
{
    if constexpr (std::is_convertible<T, float>::value) {
        return value;
    } else {
        return opsmith::basic::toFloat(opsmith::typeOf<T>, opsmith::codeOf(value));
    }
}
#if OPSMITH_ARCH_3510
template <typename T, typename = float,
          typename = std::enable_if_t<
              SupportType<T, bfloat16_t, hifloat8_t, fp8_e5m2_t, fp8_e4m3fn_t, fp4x2_e1m2_t, fp4x2_e2m1_t>()>>
constexpr float Cast(T value)
{
    return ToFloat(value);
}
#endif
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }

template <typename From, typename To, RoundMode mode>
To ScalarCast(From value)
{
    if constexpr (std::is_integral<To>::value) {
        if (value != value) return 0;
        double whole = mode == RoundMode::CAST_FLOOR   ? __builtin_floor(value)
                       : mode == RoundMode::CAST_CEIL  ? __builtin_ceil(value)
                       : mode == RoundMode::CAST_ROUND ? __builtin_round(value)
                       : mode == RoundMode::CAST_TRUNC ? __builtin_trunc(value)
                                                       : __builtin_rint(value);
        return whole >= INT32_MAX ? INT32_MAX : whole <= INT32_MIN ? INT32_MIN : To(whole);
    } else {
        To nearest = value;
        if (mode == RoundMode::CAST_ODD && value == value && nearest != value && nearest.code % 2 == 0) {
            nearest.code += ::abs(float(nearest)) < ::abs(value) ? 1 : -1;
        }
        return nearest;
    }
}
template <typename From, typename To, RoundMode mode>
To Cast(From value)
{
    return ScalarCast<From, To, mode>(value);
}

template <typename From, typename To = uint64_t>
To GetScalarBitcodeValue(From value)
{
    return opsmith::valueOf<To>(opsmith::codeOf(value));
}

// Then n / divisor is (the high half of n * magic, plus n) >> shift.
template <typename T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor)
{
    static_assert(SupportType<T, uint32_t, uint64_t>(), "GetUintDivMagicAndShift takes uint32_t or uint64_t");
    using Wide = unsigned __int128;
    shift = divisor > 1 ? 64 - __builtin_clzll(divisor - 1) : 0;
    magic = divisor ? (((Wide(1) << shift) - divisor) << 8 * sizeof(T)) / divisor + 1 : 0;
}

inline int64_t CountBitsCntSameAsSignBit(int64_t value)
{
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int bit>
int64_t GetBitCount(uint64_t value)
{
    return __builtin_popcountll(bit ? value : ~value);
}
template <int bit>
int64_t GetSFFValue(uint64_t value)
{
    return __builtin_ffsll(bit ? value : ~value) - 1;
}
inline int64_t CountLeadingZero(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value)
{
    return GetBitCount<bit>(value);
}
template <int bit>
int64_t ScalarGetSFFValue(uint64_t value)
{
    return GetSFFValue<bit>(value);
}
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

}  // namespace AscendC
