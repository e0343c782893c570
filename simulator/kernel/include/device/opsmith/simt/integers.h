// A thread's functions on integers and bits.
#pragma once
#include "opsmith/simt/types.h"

namespace opsmith::simt {
template <typename T>
constexpr uint64_t unsignedBits(T value)
{
    return std::make_unsigned_t<T>(value);
}
}  // namespace opsmith::simt

constexpr int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
[[gnu::always_inline]] constexpr unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
constexpr long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
[[gnu::always_inline]] constexpr unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return (unsigned __int128)a * b >> 64;
}
constexpr long long __mul_i32toi64(int a, int b) { return int64_t(a) * b; }
constexpr unsigned long long __mul_i32toi64(unsigned a, unsigned b) { return uint64_t(a) * b; }
constexpr int __mul24(int a, int b) { return int64_t(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8); }
constexpr unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }

// Averages, rounded down or up.
constexpr int __hadd(int a, int b) { return (int64_t(a) + b) >> 1; }
constexpr int __rhadd(int a, int b) { return (int64_t(a) + b + 1) >> 1; }
constexpr unsigned __uhadd(unsigned a, unsigned b) { return (uint64_t(a) + b) >> 1; }
constexpr unsigned __urhadd(unsigned a, unsigned b) { return (uint64_t(a) + b + 1) >> 1; }
constexpr unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
constexpr unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? unsigned(a) - b : unsigned(b) - a); }

template <typename T>
constexpr T __brev(T value)
{
    uint64_t reversed = 0;
    for (int bit = 0; bit < 8 * sizeof(T); ++bit) reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}
template <typename T>
constexpr int __clz(T value)
{
    return (value ? __builtin_clzll(opsmith::simt::unsignedBits(value)) : 64) - (64 - 8 * sizeof(T));
}
template <typename T>
constexpr int __popc(T value)
{
    return __builtin_popcountll(opsmith::simt::unsignedBits(value));
}
constexpr int __ffs(long long value) { return __builtin_ffsll(value); }

// Each of the selector's four nibbles picks one of the eight bytes.
constexpr unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    const uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned picked = 0;
    for (int i = 0; i < 4; ++i) picked |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
    return picked;
}

#define OPSMITH_EXTREMES(prefix, T)                             \
    constexpr T prefix##max(T a, T b) { return a > b ? a : b; } \
    constexpr T prefix##min(T a, T b) { return a < b ? a : b; }
OPSMITH_EXTREMES(u, unsigned)
OPSMITH_EXTREMES(ll, long long)
OPSMITH_EXTREMES(ull, unsigned long long)

// Templates, so that the C library's come first.
template <typename = void>
constexpr long labs(long value)
{
    return value < 0 ? 0UL - value : value;
}
template <typename = void>
constexpr long long llabs(long long value)
{
    return labs(value);
}

namespace AscendC::Simt {

template <typename T>
[[gnu::always_inline]] constexpr T MulHi(T a, T b)
{
    if constexpr (std::is_signed_v<T>) {
        return sizeof(T) == 8 ? __mul64hi(a, b) : __mulhi(a, b);
    } else {
        return sizeof(T) == 8 ? __umul64hi(a, b) : __umulhi(a, b);
    }
}

// Division by a number that the host has turned into `magic` and `shift`. As on the chip, the sum wraps if the
// dividend has its top bit set.
template <typename T>
constexpr T UintDiv(T dividend, T magic, T shift)
{
    static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "UintDiv takes uint32_t or uint64_t");
    return T(MulHi(dividend, magic) + dividend) >> shift;
}

template <typename T>
constexpr T Brev(T value)
{
    return __brev(value);
}
template <typename T>
constexpr int32_t Clz(T value)
{
    return __clz(value);
}
template <typename T>
constexpr int32_t Popc(T value)
{
    return __popc(value);
}
template <typename T>
constexpr int32_t Ffs(T value)
{
    return __ffs(value);
}
template <typename T>
constexpr T BytePerm(T low, T high, T selector)
{
    return __byte_perm(low, high, selector);
}

}  // namespace AscendC::Simt
