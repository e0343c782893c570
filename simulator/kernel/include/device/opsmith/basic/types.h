// The element types of a kernel.
#pragma once
#include <cstdint>
#include <type_traits>

#include "opsmith/abi/core.h"
#include "opsmith/dtype_macros.h"
#include "opsmith/narrow_float.h"

using half = opsmith::NarrowFloat<5>;
using bfloat16_t = opsmith::NarrowFloat<8>;
using float16_t = half;
using float32_t = float;
#define __fp16 half
#define __bf16 bfloat16_t

// These are only stored and cast, so a kernel sees nothing but their codes.
struct hifloat8_t {
    uint8_t code;
};
struct fp8_e5m2_t {
    uint8_t code;
};
struct fp8_e4m3fn_t {
    uint8_t code;
};
struct fp8_e8m0_t {
    uint8_t code;
};
struct fp4x2_e2m1_t {
    uint8_t codes;
};
struct fp4x2_e1m2_t {
    uint8_t codes;
};
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {
struct int4b_t {
    uint8_t codes;
};

template <typename T>
struct Complex {
    using EleType = T;
    Complex() = default;
    constexpr Complex(T real, T imag = 0) : real(real), imag(imag) {}
    T real, imag;
};
}  // namespace AscendC
using AscendC::int4b_t;
using int4x2_t = int4b_t;

namespace opsmith {
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

// Any other type, such as `long long` or a struct, moves as the integer of its size.
template <typename T>
struct Element {
    static constexpr int16_t bits = 8 * sizeof(T);
    static constexpr DType type = bits == 64   ? DType::int64
                                  : bits == 32 ? DType::int32
                                  : bits == 16 ? DType::int16
                                               : DType::int8;
};
template <typename T>
struct Element<const T> : Element<T> {};
template <int code>
struct Coded;

#define OPSMITH_ELEMENT(Type, typeCode, typeBits)      \
    template <>                                        \
    struct Element<Type> {                             \
        static constexpr int16_t bits = typeBits;      \
        static constexpr DType type = DType(typeCode); \
    };                                                 \
    template <>                                        \
    struct Coded<typeCode> {                           \
        using type = Type;                             \
    };
OPSMITH_DEVICE_TYPES(OPSMITH_ELEMENT)

// Keeps a parameter out of template deduction, so that 0 or 1.0f will do for any element type.
template <typename T>
using Same = typename std::enable_if<true, T>::type;

template <typename T>
constexpr DType typeOf = Element<T>::type;

template <typename T>
[[gnu::always_inline]] constexpr int64_t bytesOf(int64_t elements)
{
    return elements * Element<T>::bits / 8;
}

template <typename T>
uint64_t codeOf(const T& value)
{
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
    return bits;
}

}  // namespace opsmith

// Where the chip has no complex arithmetic, kernels define these names themselves.
#if OPSMITH_HAS_COMPLEX
using opsmith::complex32, opsmith::complex64;
#endif

namespace AscendC {

constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t MAX_REPEAT_TIMES = 255;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint8_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint8_t ONE_BLK_HALF_NUM = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr uint32_t F32_INF = 0x7f800000;
constexpr uint32_t F32_NEG_INF = 0xff800000;
constexpr uint32_t F32_NAN = 0x7fc00000;
constexpr uint64_t FULL_MASK = ~0ULL;
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr uint32_t TOTAL_UB_SIZE = OPSMITH_UB_SIZE;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = OPSMITH_UB_SIZE - OPSMITH_SELECT_SCRATCH;

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    UNKNOWN = 0xFF
};

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};
template <bool condition, typename T, typename U>
struct Conditional : std::conditional<condition, T, U> {};
template <typename T>
using PrimT = T;
template <typename T, typename... Choices>
constexpr bool SupportType()
{
    return (std::is_same<T, Choices>::value || ...);
}

namespace Std {
using std::bool_constant, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::false_type;
using std::integral_constant, std::is_base_of, std::is_const, std::is_convertible, std::is_integral, std::is_integral_v;
using std::is_pointer, std::is_same, std::is_same_v, std::is_signed, std::is_unsigned, std::is_unsigned_v;
using std::remove_const, std::remove_cv, std::remove_cv_t, std::remove_pointer, std::remove_reference, std::true_type;

template <typename T>
struct is_floating_point : bool_constant<SupportType<remove_cv_t<T>, half, float, double>()> {};
template <typename T>
constexpr bool is_floating_point_v = is_floating_point<T>::value;
template <typename T, typename... Choices>
constexpr bool is_one_of_v = SupportType<T, Choices...>();

template <typename T, typename U>
constexpr T min(const T a, const U b)
{
    return a < b ? a : b;
}
template <typename T, typename U>
constexpr T max(const T a, const U b)
{
    return a > b ? a : b;
}
}  // namespace Std

}  // namespace AscendC
