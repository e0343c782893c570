#include "lanes.h"

#include <string.h>

#include <type_traits>

#include "functions.h"

namespace opsmith {
namespace {

// `out` may be one of the operands, since each lane is read before it is written.
#define OPSMITH_LOOP(Result, expression)                                                              \
    {                                                                                                 \
        [[maybe_unused]] const T *as = (const T*)in[0], *bs = (const T*)in[1], *cs = (const T*)in[2]; \
        _Pragma("GCC ivdep") for (int i = 0; i < count; ++i)                                          \
        {                                                                                             \
            [[maybe_unused]] const T &a = as[i], &b = bs[i], &c = cs[i];                              \
            static_cast<Result*>(out)[i] = expression;                                                \
        }                                                                                             \
        return true;                                                                                  \
    }

// As in numpy, a NaN wins, and of two zeros the second does.
template <typename T>
T maximum(T a, T b)
{
    return (a > b) | (a != a) ? a : b;
}
template <typename T>
T minimum(T a, T b)
{
    return (a < b) | (a != a) ? a : b;
}

template <typename T>
bool onCodes(Primitive primitive, void* out, const void* const* in, int count)
{
    switch (primitive) {
        case Primitive::invert: OPSMITH_LOOP(T, ~a)
        case Primitive::bitwise_and: OPSMITH_LOOP(T, a & b)
        case Primitive::bitwise_or: OPSMITH_LOOP(T, a | b)
        case Primitive::bitwise_xor: OPSMITH_LOOP(T, a ^ b)
        default: memmove(out, in[0], count); return true;
    }
}

template <typename T>
bool where(void* out, const void* const* in, int count)
{
    const auto* chosen = static_cast<const uint8_t*>(in[2]);
    OPSMITH_LOOP(T, (a & -T(chosen[i] != 0)) | (b & ~-T(chosen[i] != 0)))
}

template <typename T>
bool onOrdered(Primitive primitive, void* out, const void* const* in, int count)
{
    const void* const swapped[] = {in[1], in[0], nullptr};
    switch (primitive) {
        case Primitive::less: OPSMITH_LOOP(uint8_t, a < b)
        case Primitive::less_equal: OPSMITH_LOOP(uint8_t, a <= b)
        case Primitive::greater: return onOrdered<T>(Primitive::less, out, swapped, count);
        case Primitive::greater_equal: return onOrdered<T>(Primitive::less_equal, out, swapped, count);
        case Primitive::maximum: OPSMITH_LOOP(T, maximum(a, b))
        case Primitive::minimum: OPSMITH_LOOP(T, minimum(a, b))
        default: return false;
    }
}

// For integers these do not depend on the sign, so T is unsigned, and wraps.
template <typename T>
bool onRing(Primitive primitive, void* out, const void* const* in, int count)
{
    using Wide = std::conditional_t<sizeof(T) < sizeof(unsigned), unsigned, T>;
    switch (primitive) {
        case Primitive::equal: OPSMITH_LOOP(uint8_t, a == b)
        case Primitive::not_equal: OPSMITH_LOOP(uint8_t, a != b)
        case Primitive::add: OPSMITH_LOOP(T, a + b)
        case Primitive::subtract: OPSMITH_LOOP(T, a - b)
        case Primitive::multiply: OPSMITH_LOOP(T, Wide(a) * b)
        case Primitive::negative: OPSMITH_LOOP(T, -a)
        default: return false;
    }
}

// Only 1 and -1 have whole negative powers.
template <typename T>
T integerPower(T base, T exponent)
{
    if (exponent < 0) return base == 1 || base == T(-1) ? (exponent & 1 ? base : 1) : 0;
    uint64_t result = 1;
    for (uint64_t square = base, rest = exponent; rest; rest >>= 1, square *= square) result *= rest & 1 ? square : 1;
    return result;
}

template <typename T>
bool onIntegers(Primitive primitive, void* out, const void* const* in, int count)
{
    using Unsigned = std::make_unsigned_t<T>;
    constexpr Unsigned BITS = 8 * sizeof(T);
    auto divide = [](T a, T b) -> T { return !b ? 0 : b < 0 && b == T(-1) ? -Unsigned(a) : a / b; };
    switch (primitive) {
        case Primitive::divide: OPSMITH_LOOP(T, divide(a, b))
        case Primitive::reciprocal: OPSMITH_LOOP(T, divide(1, a))
        case Primitive::fmod: OPSMITH_LOOP(T, b ? a - divide(a, b) * b : 0)
        case Primitive::power: OPSMITH_LOOP(T, integerPower(a, b))
        case Primitive::fma: OPSMITH_LOOP(T, a * b + c)
        case Primitive::abs: OPSMITH_LOOP(T, a < 0 ? -a : a)
        case Primitive::sign: OPSMITH_LOOP(T, a < 0 ? -1 : a > 0 ? 1 : 0)
        case Primitive::relu: OPSMITH_LOOP(T, maximum<T>(a, 0))
        case Primitive::add_relu: OPSMITH_LOOP(T, maximum<T>(a + b, 0))
        case Primitive::subtract_relu: OPSMITH_LOOP(T, maximum<T>(a - b, 0))
        case Primitive::left_shift: OPSMITH_LOOP(T, Unsigned(b) < BITS ? Unsigned(a) << b : 0)
        case Primitive::right_shift: OPSMITH_LOOP(T, Unsigned(b) < BITS ? a >> b : a < 0 ? -1 : 0)
        default: return onOrdered<T>(primitive, out, in, count) || onRing<Unsigned>(primitive, out, in, count);
    }
}

bool onFloats(Primitive primitive, void* out, const void* const* in, int count)
{
    using T = float;
    switch (primitive) {
        case Primitive::divide: OPSMITH_LOOP(T, a / b)
        case Primitive::reciprocal: OPSMITH_LOOP(T, 1 / a)
        case Primitive::fma: OPSMITH_LOOP(T, __builtin_fmaf(a, b, c))
        case Primitive::abs: OPSMITH_LOOP(T, __builtin_fabsf(a))
        case Primitive::sign: OPSMITH_LOOP(T, a < 0 ? -1 : a > 0 ? 1 : a == 0 ? 0 : a)
        case Primitive::relu: OPSMITH_LOOP(T, maximum<T>(a, 0))
        case Primitive::add_relu: OPSMITH_LOOP(T, maximum<T>(a + b, 0))
        case Primitive::subtract_relu: OPSMITH_LOOP(T, maximum<T>(a - b, 0))
        case Primitive::leaky_relu: OPSMITH_LOOP(T, a < 0 ? a * b : a)
        case Primitive::sqrt: OPSMITH_LOOP(T, __builtin_sqrtf(a))
        case Primitive::rsqrt: OPSMITH_LOOP(T, 1 / __builtin_sqrtf(a))
        case Primitive::floor: OPSMITH_LOOP(T, __builtin_floorf(a))
        case Primitive::ceil: OPSMITH_LOOP(T, __builtin_ceilf(a))
        case Primitive::trunc: OPSMITH_LOOP(T, __builtin_truncf(a))
        case Primitive::rint: OPSMITH_LOOP(T, __builtin_nearbyintf(a))
        case Primitive::frac: OPSMITH_LOOP(T, a - __builtin_truncf(a))
        default: break;
    }
    if (onRing<T>(primitive, out, in, count) || onOrdered<T>(primitive, out, in, count)) return true;
    if (UnaryFunction function = unaryFunction(primitive)) OPSMITH_LOOP(T, function(a))
    if (BinaryFunction function = binaryFunction(primitive)) OPSMITH_LOOP(T, function(a, b))
    return false;
}

bool onComplex(Primitive primitive, void* out, const void* const* in, int count)
{
    struct T {
        float real, imag;
    };
    // Smith's method, as in numpy, which keeps the squares from overflowing.
    auto divide = [](T a, T b) -> T {
        if (b.real == 0 && b.imag == 0) return {a.real / 0.0f, a.imag / 0.0f};
        if (__builtin_fabsf(b.real) < __builtin_fabsf(b.imag)) {
            a = {a.imag, -a.real};
            b = {b.imag, -b.real};
        }
        const float ratio = b.imag / b.real, scale = 1 / (b.real + b.imag * ratio);
        return {(a.real + a.imag * ratio) * scale, (a.imag - a.real * ratio) * scale};
    };
    switch (primitive) {
        case Primitive::multiply:
            OPSMITH_LOOP(T, (T{a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real}))
        case Primitive::divide: OPSMITH_LOOP(T, divide(a, b))
        default: return !givesBool(primitive) && onRing<float>(primitive, out, in, 2 * count);
    }
}

// float16, bfloat16 and complex32 compute in float32, and round the result.
bool onNarrowFloats(Primitive primitive, DType type, FloatMode mode, void* out, const void* const* in, int count)
{
    const bool isComplex = kindOf(type) == Kind::COMPLEX;
    const DType wide = isComplex ? DType::complex64 : DType::float32;
    float operands[3][2 * CHUNK_LANES], result[2 * CHUNK_LANES];
    const void* widened[3] = {};
    for (int i = 0; i < 3 && in[i]; ++i) {
        decodeFloats(partOf(type), operands[i], in[i], isComplex ? 2 * count : count);
        widened[i] = operands[i];
    }
    if (givesBool(primitive)) return !isComplex && onFloats(primitive, out, widened, count);
    if (!(isComplex ? onComplex : onFloats)(primitive, result, widened, count)) return false;
    convert({wide, type, Rounding::RINT, {mode.saturates, mode.saturates}}, out, result, count);
    return true;
}

bool onValues(Primitive primitive, DType type, FloatMode mode, void* out, const void* const* in, int count)
{
    switch (type) {
        case DType::float32: return onFloats(primitive, out, in, count);
        case DType::float64:
            return onRing<double>(primitive, out, in, count) || onOrdered<double>(primitive, out, in, count);
        case DType::complex64: return onComplex(primitive, out, in, count);
        case DType::int8: return onIntegers<int8_t>(primitive, out, in, count);
        case DType::int16: return onIntegers<int16_t>(primitive, out, in, count);
        case DType::int32: return onIntegers<int32_t>(primitive, out, in, count);
        case DType::int64: return onIntegers<int64_t>(primitive, out, in, count);
        case DType::boolean:
        case DType::uint8: return onIntegers<uint8_t>(primitive, out, in, count);
        case DType::uint16: return onIntegers<uint16_t>(primitive, out, in, count);
        case DType::uint32: return onIntegers<uint32_t>(primitive, out, in, count);
        case DType::uint64: return onIntegers<uint64_t>(primitive, out, in, count);
        case DType::float16:
        case DType::bfloat16:
        case DType::complex32: return onNarrowFloats(primitive, type, mode, out, in, count);
        default: return false;
    }
}

void flushSubnormals(DType type, void* out, const void* given, int count)
{
    const FloatFormat& format = formatOf(type);
    const void* const in[] = {given, nullptr, nullptr};
    auto flush = [&](auto code) {
        using T = decltype(code);
        const T sign = format.signBit, normal = T(1) << format.mantissaBits;
        OPSMITH_LOOP(T, T(a & ~sign) < normal ? a & sign : a)
    };
    if (sizeOf(type) == 2) {
        flush(uint16_t());
    } else {
        flush(uint32_t());
    }
}

bool withFlushing(Primitive primitive, DType type, FloatMode mode, void* out, const void* const* in, int count)
{
    const bool divides = primitive == Primitive::divide || primitive == Primitive::reciprocal;
    const bool flushesOperands =
        divides || primitive == Primitive::sqrt || primitive == Primitive::rsqrt || primitive == Primitive::log;
    float flushed[2][CHUNK_LANES];
    const void* operands[3] = {in[0], in[1], in[2]};
    for (int i = 0; flushesOperands && i < 2 && in[i]; ++i) {
        flushSubnormals(type, flushed[i], in[i], count);
        operands[i] = flushed[i];
    }
    if (!onValues(primitive, type, mode, out, operands, count)) return false;
    if (divides || primitive == Primitive::exp) flushSubnormals(type, out, out, count);
    return true;
}

bool canSaturate(Primitive primitive, DType type)
{
    return (type == DType::int16 || type == DType::int32) &&
           (primitive == Primitive::add || primitive == Primitive::subtract || primitive == Primitive::multiply ||
            primitive == Primitive::abs || primitive == Primitive::negative);
}

bool withSaturation(Primitive primitive, DType type, void* out, const void* const* in, int count)
{
    int64_t wide[2][CHUNK_LANES];
    for (int i = 0; i < 2 && in[i]; ++i) convert({type, DType::int64}, wide[i], in[i], count);
    const void* const operands[] = {wide[0], wide[1], nullptr};
    onIntegers<int64_t>(primitive, wide[0], operands, count);
    convert({DType::int64, type, Rounding::RINT, {true}}, out, wide[0], count);
    return true;
}

}  // namespace

void compute(Primitive primitive, DType type, FloatMode mode, void* out, const void* const* in, int count)
{
    // The commonest calls are spared the choices below.
    if (type == DType::float32 && onRing<float>(primitive, out, in, count)) return;
    const int size = sizeOf(type);
    bool isDone;
    if (primitive == Primitive::where) {
        isDone = (size == 1   ? where<uint8_t>
                  : size == 2 ? where<uint16_t>
                  : size == 4 ? where<uint32_t>
                              : where<uint64_t>)(out, in, count);
    } else if (worksOnCodes(primitive)) {
        isDone = onCodes<uint8_t>(primitive, out, in, count * size);
    } else if (mode.saturatesIntegers && canSaturate(primitive, type)) {
        isDone = withSaturation(primitive, type, out, in, count);
    } else if (mode.flushesSubnormals && kindOf(type) == Kind::FLOAT && (size == 2 || size == 4)) {
        isDone = withFlushing(primitive, type, mode, out, in, count);
    } else {
        isDone = onValues(primitive, type, mode, out, in, count);
    }
    if (!isDone) memset(out, 0, givesBool(primitive) ? count : count * size);
}

}  // namespace opsmith
