// The element types of a kernel.
#pragma once
#include <cstdint>
#include <type_traits>

#include "opsmith/abi/core.h"
#include "opsmith/basic/constants.h"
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

// Keeps a parameter out of template deduction.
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
template <typename T>
T valueOf(uint64_t code)
{
    return *reinterpret_cast<T*>(&code);
}

}  // namespace opsmith

// Where the chip has no complex arithmetic, kernels define these names themselves.
#if OPSMITH_HAS_COMPLEX
using opsmith::complex32, opsmith::complex64;
#endif

namespace AscendC {

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    CAST_EVEN,  // this and the next are for Simt::Cast
    CAST_ZERO,
    UNKNOWN = 0xFF
};

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};
template <typename T, typename U>
constexpr bool IsSameTypeV = std::is_same<T, U>::value;
template <typename T, typename... Choices>
constexpr bool IsTypeOneOfV = (IsSameTypeV<T, Choices> || ...);
template <bool condition, typename T, typename U>
struct Conditional : std::conditional<condition, T, U> {};
using TrueType = std::true_type;
using FalseType = std::false_type;
// The dtype of a tensor's template argument, which may be a TensorTrait.
template <typename T>
struct PrimTypeOf {
    using type = T;
};
template <typename T>
using PrimT = typename PrimTypeOf<T>::type;
template <typename T, typename... Choices>
constexpr bool SupportType()
{
    return (std::is_same<T, Choices>::value || ...);
}

template <typename T>
struct SizeOfBits : std::integral_constant<uint32_t, opsmith::Element<T>::bits> {};
template <typename T>
constexpr bool IsHalfByteDataType()
{
    return SizeOfBits<T>::value == 4;
}

}  // namespace AscendC
