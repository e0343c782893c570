// A thread's conversions, such as __float2half_rz_sat: the source, the target, the rounding and whether it saturates.
#pragma once
#include "opsmith/simt/math.h"

namespace opsmith::simt {

template <typename To, typename From>
struct Converter {
    static To apply(From value, Rounding rounding, bool saturates)
    {
        return withBitsOf<To>(convertLane(typeOf<From>, typeOf<To>, rounding, saturates, withBitsOf<uint64_t>(value)));
    }
};
template <typename To, typename From>
struct Converter<Two<To>, Two<From>> {
    static Two<To> apply(Two<From> pair, Rounding rounding, bool saturates)
    {
        using Single = Converter<To, From>;
        return {Single::apply(pair.x, rounding, saturates), Single::apply(pair.y, rounding, saturates)};
    }
};

constexpr Rounding roundingOf(AscendC::RoundMode mode)
{
    using AscendC::RoundMode;
    if (mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_EVEN) return Rounding::RINT;
    return mode == RoundMode::CAST_ZERO ? Rounding::TRUNC : Rounding(int(mode) - int(RoundMode::CAST_RINT));
}

}  // namespace opsmith::simt

#define OPSMITH_CAST(name, From, To, ROUNDING, saturates)                                                \
    template <typename = void>                                                                           \
    To name(From value)                                                                                  \
    {                                                                                                    \
        return opsmith::simt::Converter<To, From>::apply(value, opsmith::Rounding::ROUNDING, saturates); \
    }
#define OPSMITH_ROUNDINGS(stem, suffix, From, To, saturates)    \
    OPSMITH_CAST(stem##_rn##suffix, From, To, RINT, saturates)  \
    OPSMITH_CAST(stem##_rz##suffix, From, To, TRUNC, saturates) \
    OPSMITH_CAST(stem##_rd##suffix, From, To, FLOOR, saturates) \
    OPSMITH_CAST(stem##_ru##suffix, From, To, CEIL, saturates)  \
    OPSMITH_CAST(stem##_rna##suffix, From, To, ROUND, saturates)
#define OPSMITH_CASTS(stem, From, To) OPSMITH_ROUNDINGS(stem, , From, To, false)
#define OPSMITH_SATURATING_CASTS(stem, From, To) OPSMITH_ROUNDINGS(stem, _sat, From, To, true)
#define OPSMITH_BOTH_CASTS(name, From, To, ROUNDING) \
    OPSMITH_CAST(name, From, To, ROUNDING, false)    \
    OPSMITH_CAST(name##_sat, From, To, ROUNDING, true)

#define OPSMITH_CASTS_OF_FLOAT(name, T)         \
    OPSMITH_CASTS(__##name##2##name, T, T)      \
    OPSMITH_CASTS(__##name##2int, T, int32_t)   \
    OPSMITH_CASTS(__##name##2uint, T, uint32_t) \
    OPSMITH_CASTS(__##name##2ll, T, int64_t)    \
    OPSMITH_CASTS(__##name##2ull, T, uint64_t)  \
    OPSMITH_CASTS(__int2##name, int32_t, T)     \
    OPSMITH_CASTS(__uint2##name, uint32_t, T)   \
    OPSMITH_CASTS(__ll2##name, int64_t, T)      \
    OPSMITH_CASTS(__ull2##name, uint64_t, T)
OPSMITH_CASTS_OF_FLOAT(float, float)
OPSMITH_CASTS_OF_FLOAT(half, half)
OPSMITH_CASTS_OF_FLOAT(bfloat16, bfloat16_t)

#define OPSMITH_CASTS_OF_NARROW(name, T, Pair)                                            \
    OPSMITH_CASTS(__float2##name, float, T)                                               \
    OPSMITH_SATURATING_CASTS(__float2##name, float, T)                                    \
    OPSMITH_CASTS(__float22##name##2, float2, Pair)                                       \
    OPSMITH_SATURATING_CASTS(__float22##name##2, float2, Pair)                            \
    OPSMITH_CAST(__float2##name, float, T, RINT, false)                                   \
    inline float __##name##2float(T value) { return value; }                              \
    constexpr T __ushort_as_##name(uint16_t code) { return __builtin_bit_cast(T, code); } \
    constexpr uint16_t __##name##_as_ushort(T value) { return value.code; }
OPSMITH_CASTS_OF_NARROW(half, half, half2)
OPSMITH_CASTS_OF_NARROW(bfloat16, bfloat16_t, bfloat16x2_t)

OPSMITH_CASTS(__half2bfloat16, half, bfloat16_t)
OPSMITH_CASTS(__bfloat162half, bfloat16_t, half)
OPSMITH_SATURATING_CASTS(__bfloat162half, bfloat16_t, half)
OPSMITH_SATURATING_CASTS(__int2half, int32_t, half)
OPSMITH_SATURATING_CASTS(__uint2half, uint32_t, half)
OPSMITH_BOTH_CASTS(__float2half_ro, float, half, ODD)
OPSMITH_BOTH_CASTS(__float22half2_ro, float2, half2, ODD)
OPSMITH_BOTH_CASTS(__float22hif82_rna, float2, hifloat8x2_t, ROUND)
OPSMITH_BOTH_CASTS(__float22hif82_rh, float2, hifloat8x2_t, HYBRID)
OPSMITH_BOTH_CASTS(__half22hif82_rna, half2, hifloat8x2_t, ROUND)
OPSMITH_BOTH_CASTS(__half22hif82_rh, half2, hifloat8x2_t, HYBRID)
OPSMITH_CAST(__hif822float2, hifloat8x2_t, float2, RINT, false)
OPSMITH_CAST(__hif822half2, hifloat8x2_t, half2, RINT, false)
OPSMITH_CAST(__e4m3x22float2, float8_e4m3x2_t, float2, RINT, false)
OPSMITH_CAST(__e5m2x22float2, float8_e5m2x2_t, float2, RINT, false)

OPSMITH_CAST(lrintf, float, long, RINT, true)
OPSMITH_CAST(llrintf, float, long long, RINT, true)
OPSMITH_CAST(lroundf, float, long, ROUND, true)
OPSMITH_CAST(llroundf, float, long long, ROUND, true)

constexpr int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
constexpr unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
constexpr float __int_as_float(int code) { return __builtin_bit_cast(float, code); }
constexpr float __uint_as_float(unsigned code) { return __builtin_bit_cast(float, code); }

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = uint16_t;

inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 pair, __asc_saturation_t saturation,
                                                       __asc_fp8_interpretation_t format)
{
    using namespace opsmith;
    auto code = [=](float value) {
        return simt::convertLane(DType::float32, format == __ASC_E4M3 ? DType::float8_e4m3fn : DType::float8_e5m2,
                                 Rounding::RINT, saturation == __ASC_SATFINITE, __float_as_uint(value));
    };
    return code(pair.x) | code(pair.y) << 8;
}

namespace AscendC::Simt {

enum class SatMode { NO_SAT, SAT };

template <typename To, typename From, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
To Cast(From value)
{
    return opsmith::simt::Converter<To, From>::apply(value, opsmith::simt::roundingOf(mode),
                                                     saturation == SatMode::SAT);
}

}  // namespace AscendC::Simt
