// The C API's copies between global memory and the unified buffer.
#pragma once
#include "opsmith/c_api/system.h"

// The cache changes no result.
enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4,
};

namespace opsmith::c_api {

inline View local(const void* pointer, Space space = Space::UB) { return viewOfPointer(pointer, space); }
inline uint8_t* global(const void* pointer) { return (uint8_t*)pointer; }

template <typename T>
constexpr DType copiedType = typeOf<std::conditional_t<std::is_void_v<T>, uint8_t, T>>;

template <typename T>
Rows wholeBlocksOf(const char* name, int64_t bytes)
{
    return {name, copiedType<T>, 1, bytes - bytes % BLOCK_BYTES, 0, 0, bytes % BLOCK_BYTES};
}

template <typename T>
Rows burstsOfBlocks(const char* name, int64_t count, int64_t blocks, int64_t fromGap, int64_t toGap)
{
    return {name,
            copiedType<T>,
            count,
            blocks * BLOCK_BYTES,
            (blocks + toGap) * BLOCK_BYTES,
            (blocks + fromGap) * BLOCK_BYTES};
}

// Before ascend950 a gap between rows counts bytes in global memory, and blocks in the unified buffer.
template <typename T>
void loadWithGaps(T* dst, const T* src, const AscendC::DataCopyExtParams& rows, uint8_t left, uint8_t right, Site site)
{
    loadPadded<T, AscendC::PaddingMode::Normal>(localAt(dst), globalAt(src), rows,
                                                AscendC::DataCopyPadExtParams<T>(false, left, right, 0), site);
}

// On ascend950 a pitch counts bytes on both sides, and rows whose pitch is their length lie side by side.
template <typename T>
void loadWithPitches(T* dst, const T* src, const Rows& rows, uint8_t left, uint8_t right, bool padsWithValue, Site site)
{
    const bool isCompact = rows.count > 1 && rows.toPitch == rows.bytes;
    const Padding padding = {padsWithValue ? Padding::VALUE : Padding::FIRST_ELEMENT,
                             isCompact ? 0 : int32_t(left * sizeof(T)), isCompact ? 0 : int32_t(right * sizeof(T)),
                             specialRegisters().padValue, isCompact};
    copyRows(local(dst), global(src), rows, site, padding);
}

}  // namespace opsmith::c_api

#define OPSMITH_C_COPY(name, parameters, ...)                                                           \
    OPSMITH_C_CALLS(name, (typename T, typename U), (T * dst, const U* src, OPSMITH_UNWRAP parameters), \
                    using namespace opsmith;                                                            \
                    using namespace opsmith::c_api; __VA_ARGS__)
#define OPSMITH_C_BLOCK_COPY(name, to, from) \
    OPSMITH_C_COPY(name, (uint32_t bytes), copyRows(to, from, wholeBlocksOf<T>("DataCopy", bytes), site))
#define OPSMITH_C_BURST_COPY(name, to, from)                                                  \
    OPSMITH_C_COPY(name, (uint16_t count, uint16_t blocks, uint16_t fromGap, uint16_t toGap), \
                   copyRows(to, from, burstsOfBlocks<T>("DataCopy", count, blocks, fromGap, toGap), site))

OPSMITH_C_BLOCK_COPY(asc_copy_gm2ub, local(dst), global(src))
OPSMITH_C_BLOCK_COPY(asc_copy_ub2gm, global(dst), local(src))
OPSMITH_C_BLOCK_COPY(asc_copy_ub2ub, local(dst), local(src))
OPSMITH_C_BURST_COPY(asc_copy_ub2ub, local(dst), local(src))

OPSMITH_C_COPY(asc_copy_gm2ub_align, (uint32_t bytes), loadWithGaps<T>(dst, src, {1, bytes, 0, 0, 0}, 0, 0, site))
OPSMITH_C_COPY(asc_copy_ub2gm_align, (uint32_t bytes),
               copyRows(global(dst), local(src), {"DataCopyPad", copiedType<T>, 1, bytes}, site))

#if OPSMITH_ARCH_3510
OPSMITH_C_COPY(asc_copy_gm2ub, (uint16_t count, uint32_t bytes, int64_t fromPitch, int64_t toPitch),
               loadWithPitches((uint8_t*)dst, global(src),
                               {"DataCopyPad", DType::uint8, count, bytes, toPitch, fromPitch}, 0, 0, false, site))
OPSMITH_C_COPY(asc_copy_ub2gm, (uint16_t count, uint32_t bytes, int64_t toPitch, int64_t fromPitch),
               copyRows(global(dst), local(src), {"DataCopyPad", copiedType<T>, count, bytes, toPitch, fromPitch},
                        site))

template <typename T, typename CacheMode>
void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t count, uint32_t bytes, uint8_t left, uint8_t right,
                          bool padsWithValue, CacheMode, int64_t fromPitch, int64_t toPitch, OPSMITH_SITE)
{
    opsmith::c_api::loadWithPitches(dst, src, {"DataCopyPad", opsmith::typeOf<T>, count, bytes, toPitch, fromPitch},
                                    left, right, padsWithValue, site);
}
template <typename T, typename CacheMode>
void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t count, uint32_t bytes, CacheMode, int64_t toPitch,
                          int64_t fromPitch, OPSMITH_SITE)
{
    asc_copy_ub2gm(dst, src, count, bytes, toPitch, fromPitch, site);
}
#else
OPSMITH_C_BURST_COPY(asc_copy_gm2ub, local(dst), global(src))
OPSMITH_C_BURST_COPY(asc_copy_ub2gm, global(dst), local(src))
OPSMITH_C_COPY(asc_copy_gm2ub_align,
               (uint16_t count, uint32_t bytes, uint8_t left, uint8_t right, uint32_t fromGap, uint32_t toGap),
               loadWithGaps<T>(dst, src, {count, bytes, fromGap, toGap, 0}, left, right, site))
OPSMITH_C_COPY(asc_copy_ub2gm_align,
               (uint16_t count, uint32_t bytes, uint8_t, uint8_t, uint32_t fromGap, uint32_t toGap),
               AscendC::DataCopyPad(globalAt(dst), localAt(src),
                                    AscendC::DataCopyExtParams(count, bytes, fromGap, toGap, 0), site))
#endif

template <typename T>
void asc_set_copy_pad_val(T value)
{
    AscendC::SetPadValue(value);
}
