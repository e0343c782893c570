// opbase's arithmetic helpers.
#pragma once
#include "opsmith/host.h"
#include "opsmith/integer_math.h"

namespace Ops::Base {

template <typename T>
bool IsFloatEqual(T a, T b)
{
    return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

// The greatest power of two that is at most `count`, and at least 1.
inline uint64_t LastPow2(uint64_t count) { return 1ULL << (63 - __builtin_clzll(count | 1)); }

// Projects key their caches of tilings with it, so any hash serves.
inline uint32_t MurmurHash(const void* bytes, uint32_t count, uint32_t seed = 0)
{
    return std::hash<std::string>()(std::string(static_cast<const char*>(bytes), count)) ^ seed;
}

struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0, splitTailFactor = 0;
};

inline bool splitInPiecesOf(int64_t length, int64_t piece, SplitResult& result)
{
    if (length <= 0 || piece <= 0) return false;
    result.splitCount = CeilDiv(length, piece);
    result.splitFactor = piece;
    result.splitTailFactor = length - (result.splitCount - 1) * piece;
    return true;
}
inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result)
{
    return parts > 0 && splitInPiecesOf(length, CeilDiv<int64_t>(length, parts), result);
}
// Here a single piece is all tail, and the factor is then 0.
inline bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result)
{
    if (!splitInPiecesOf(length, factor, result)) return false;
    if (result.splitCount == 1) result.splitFactor = 0;
    return true;
}

}  // namespace Ops::Base
