// Short vectors, and how single values are handed to the runtime.
#pragma once
#include "opsmith/abi/simt.h"
#include "opsmith/basic/types.h"

namespace opsmith::simt {

// Inlined, so that a copy through a pointer is reported at the kernel's own line.
#define OPSMITH_INLINE_COPIES(Name)                     \
    Name() = default;                                   \
    [[gnu::always_inline]] Name(const Name&) = default; \
    [[gnu::always_inline]] Name& operator=(const Name&) = default;

template <typename T>
struct alignas(2 * sizeof(T)) Two {
    OPSMITH_INLINE_COPIES(Two)
    T x, y;
};
template <typename T>
struct Three {
    OPSMITH_INLINE_COPIES(Three)
    T x, y, z;
};
template <typename T>
struct alignas(4 * sizeof(T)) Four {
    OPSMITH_INLINE_COPIES(Four)
    T x, y, z, w;
};

// Short vectors of C++'s own numbers compute lane by lane, and a scalar stands for all lanes. halves.h has the rest.
template <typename T, typename Function>
Two<T> byLanes(const Two<T>& a, const Two<T>& b, Function f)
{
    return {T(f(a.x, b.x)), T(f(a.y, b.y))};
}
template <typename T, typename Function>
Three<T> byLanes(const Three<T>& a, const Three<T>& b, Function f)
{
    return {T(f(a.x, b.x)), T(f(a.y, b.y)), T(f(a.z, b.z))};
}
template <typename T, typename Function>
Four<T> byLanes(const Four<T>& a, const Four<T>& b, Function f)
{
    return {T(f(a.x, b.x)), T(f(a.y, b.y)), T(f(a.z, b.z)), T(f(a.w, b.w))};
}
template <typename Vector>
using LaneOf = std::enable_if_t<std::is_arithmetic_v<decltype(Vector::x)>, decltype(Vector::x)>;

#define OPSMITH_LANE_OPERATOR(op)                                     \
    template <typename V, typename = LaneOf<V>>                       \
    V operator op(V a, V b)                                           \
    {                                                                 \
        return byLanes(a, b, [](auto x, auto y) { return x op y; });  \
    }                                                                 \
    template <typename V>                                             \
    V operator op(V a, LaneOf<V> b)                                   \
    {                                                                 \
        return byLanes(a, a, [b](auto x, auto) { return x op b; });   \
    }                                                                 \
    template <typename V>                                             \
    V operator op(LaneOf<V> a, V b)                                   \
    {                                                                 \
        return byLanes(b, b, [a](auto, auto y) { return a op y; });   \
    }                                                                 \
    template <typename V, typename Other, typename = LaneOf<V>>       \
    [[gnu::always_inline]] inline V& operator op## = (V & a, Other b) \
    {                                                                 \
        return a = a op b;                                            \
    }
OPSMITH_LANE_OPERATOR(+)
OPSMITH_LANE_OPERATOR(-)
OPSMITH_LANE_OPERATOR(*)
OPSMITH_LANE_OPERATOR(/)
template <typename V, typename = LaneOf<V>>
V operator-(V a)
{
    return byLanes(a, a, [](auto x, auto) { return -x; });
}

// The low bytes of a value, as another type.
template <typename To, typename From>
[[gnu::always_inline]] inline To withBitsOf(From value)
{
    union Both {
        uint64_t widest = 0;
        From from;
        To to;
    } both;
    both.from = value;
    return both.to;
}

template <typename T>
T lane(Primitive primitive, T a, T b = {}, T c = {})
{
    return withBitsOf<T>(
        computeLane(primitive, typeOf<T>, withBitsOf<uint64_t>(a), withBitsOf<uint64_t>(b), withBitsOf<uint64_t>(c)));
}

// Of a NaN and a number these give the number, and they put -0 below 0.
template <typename T>
T larger(T a, T b)
{
    return b != b || a > b || (a == b && !__builtin_signbit(float(a))) ? a : b;
}
template <typename T>
T smaller(T a, T b)
{
    return b != b || a < b || (a == b && __builtin_signbit(float(a))) ? a : b;
}

}  // namespace opsmith::simt

#define OPSMITH_SHORT_VECTORS(name, T)                                    \
    using name##2 = opsmith::simt::Two<T>;                                \
    using name##3 = opsmith::simt::Three<T>;                              \
    using name##4 = opsmith::simt::Four<T>;                               \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
OPSMITH_SHORT_VECTORS(char, signed char)
OPSMITH_SHORT_VECTORS(uchar, unsigned char)
OPSMITH_SHORT_VECTORS(short, short)
OPSMITH_SHORT_VECTORS(ushort, unsigned short)
OPSMITH_SHORT_VECTORS(int, int)
OPSMITH_SHORT_VECTORS(uint, unsigned)
OPSMITH_SHORT_VECTORS(long, long)
OPSMITH_SHORT_VECTORS(ulong, unsigned long)
OPSMITH_SHORT_VECTORS(longlong, long long)
OPSMITH_SHORT_VECTORS(ulonglong, unsigned long long)
OPSMITH_SHORT_VECTORS(float, float)

using half2 = opsmith::simt::Two<half>;
using bfloat16x2_t = opsmith::simt::Two<bfloat16_t>;
using hifloat8x2_t = opsmith::simt::Two<hifloat8_t>;
using float8_e4m3x2_t = opsmith::simt::Two<fp8_e4m3fn_t>;
using float8_e5m2x2_t = opsmith::simt::Two<fp8_e5m2_t>;

using dim3 = opsmith::simt::Dim3;
namespace cce {
using ::dim3;
}
