// What the modes of loads and stores mean, and where their addresses point.
#pragma once
#include "opsmith/reg/types.h"

namespace opsmith::reg {
using AscendC::Reg::LoadDist, AscendC::Reg::MaskDist, AscendC::Reg::PostLiteral, AscendC::Reg::StoreDist;

// By LoadDist and StoreDist: {size, width, pitch, isRepeated}.
// clang-format off
constexpr Distribution LOAD_DISTRIBUTIONS[] = {
    contiguous(1),
    {1, VECTOR_BYTES, 1, true}, {2, VECTOR_BYTES, 2, true}, {4, VECTOR_BYTES, 4, true},  // BRC
    {1, 2, 1, true}, {2, 4, 2, true},  // US
    {1, 1, 2}, {2, 2, 4},  // DS
    {1, 2, 1}, {2, 4, 2}, {4, 8, 4}, {1, 4, 1},  // UNPACK and UNPACK4
    {BLOCK_BYTES, VECTOR_BYTES, BLOCK_BYTES, true},  // BLK
    {2, BLOCK_BYTES, 2, true}, {4, BLOCK_BYTES, 4, true},  // E2B
};
constexpr Distribution STORE_DISTRIBUTIONS[] = {
    {}, contiguous(1), contiguous(2), contiguous(4),
    {1, VECTOR_BYTES, 1}, {2, VECTOR_BYTES, 2}, {4, VECTOR_BYTES, 4},  // FIRST_ELEMENT
    {1, 2, 1}, {2, 4, 2}, {4, 8, 4}, {1, 4, 1},  // PACK and PACK4
};
// clang-format on

template <LoadDist dist>
constexpr Distribution LOADED = [] {
    static_assert(dist < LoadDist::DIST_DINTLV_B8, "DIST_DINTLV loads two registers");
    return LOAD_DISTRIBUTIONS[int(dist)];
}();

// A mask has one bit for a 64-bit element, even where it is stored as two of 32.
template <StoreDist dist, typename T>
constexpr Distribution STORED = [] {
    static_assert(dist < StoreDist::DIST_INTLV_B8, "DIST_INTLV stores two registers");
    const bool isPlain = dist == StoreDist::DIST_NORM || (dist == StoreDist::DIST_NORM_B32 && sizeof(T) == 8);
    return isPlain ? contiguous(sizeof(T)) : STORE_DISTRIBUTIONS[int(dist)];
}();

template <auto dist, decltype(dist) narrowest>
constexpr int INTERLEAVED_SIZE = [] {
    static_assert(dist >= narrowest, "two registers are loaded with DIST_DINTLV and stored with DIST_INTLV");
    return 1 << (int(dist) - int(narrowest));
}();

template <MaskDist dist>
constexpr int MASK_BITS = dist == MaskDist::DIST_NORM ? VECTOR_BYTES
                          : dist == MaskDist::DIST_DS ? 2 * VECTOR_BYTES
                                                      : VECTOR_BYTES / 2;

template <typename T>
[[gnu::always_inline]] inline void* past(T* address, int64_t bytes)
{
    return (uint8_t*)address + bytes;
}

// The address to use, for a call that either moves its pointer on afterwards or adds the distance first.
template <PostLiteral mode, typename T>
[[gnu::always_inline]] inline void* advanced(T*& address, int64_t bytes)
{
    if (mode == PostLiteral::POST_MODE_NORMAL) return past(address, bytes);
    void* const before = address;
    address = (T*)past(address, bytes);
    return before;
}

}  // namespace opsmith::reg
