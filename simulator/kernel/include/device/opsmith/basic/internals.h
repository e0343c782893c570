// Names that CANN does not document, but that its own operators use.
#pragma once
#include "opsmith/basic/copy.h"
#include "opsmith/basic/elementwise.h"
#include "opsmith/basic/reduce.h"

namespace opsmith {

template <typename T>
LocalTensor<T> localAt(const T* pointer)
{
    return LocalTensor<T>(viewOfPointer(pointer, Space::UB));
}
template <typename T>
AscendC::GlobalTensor<T> globalAt(const T* pointer)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(pointer);
    return tensor;
}

}  // namespace opsmith

inline void set_mask_count(OPSMITH_SITE) { AscendC::SetMaskCount(site); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) { AscendC::SetVectorMask<uint8_t>(high, low); }
inline void set_atomic_none() { AscendC::SetAtomicNone(); }
inline int64_t get_rsvd_cnt() { return opsmith::specialRegisters().keptLanes; }
inline void set_mov_pad_val(uint64_t code) { AscendC::SetPadValue(code); }
inline uint64_t sbitset0(uint64_t value, int64_t bit) { return value & ~(1ULL << bit); }
inline uint64_t sbitset1(uint64_t value, int64_t bit) { return value | 1ULL << bit; }
inline int64_t sff1(uint64_t value) { return __builtin_ffsll(value) - 1; }
#if OPSMITH_ARCH_3510
inline void copy_ubuf_to_gm_align_v2(void* dst, void* src, uint8_t, uint32_t rows, uint32_t bytes, uint8_t,
                                     int64_t dstPitch, int64_t srcPitch, OPSMITH_SITE)
{
    opsmith::copyRows((uint8_t*)dst, opsmith::viewOfPointer(src, opsmith::Space::UB),
                      {"DataCopyPad", opsmith::DType::uint8, rows, bytes, dstPitch, srcPitch}, site);
}
#endif
// The build generates this, for arrays of the tiling data.
inline void copy_data_align64(uint8_t* to, const uint8_t* from, uint32_t bytes) { memcpy(to, from, bytes); }

namespace AscendC {

constexpr int8_t INVALID_TEVENTID = -1;
constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2, DROPOUT_MODE_BIT_ALIGN = 3,
                   DROPOUT_MODE_BIT_MISALIGN = 4;

struct ReduceLastND {
    uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

// Printing needs no room here.
inline void InitDump(bool, uint32_t) {}
inline void InitDump(bool, uint8_t*, uint32_t) {}

struct AscendCUtils {
    static int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
    static int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
    static int64_t GetRsvdCnt() { return get_rsvd_cnt(); }
#if __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3510
    // 1 lets floats overflow to infinity, and 0 makes them saturate.
    static void SetOverflow(uint64_t mode, OPSMITH_SITE)
    {
        opsmith::writeControl(opsmith::FLOATS_OVERFLOW, mode == 1 ? opsmith::FLOATS_OVERFLOW : 0, site);
    }
#endif
    template <typename T, bool isSetMask = true>
    static void SetMask(uint64_t high, uint64_t low)
    {
        if (isSetMask) set_vector_mask(high, low);
    }
    template <typename T, bool isSetMask = true>
    static void SetMask(int32_t count)
    {
        if (isSetMask) SetVectorMask<T>(count);
    }
    template <typename T>
    static void SetMaskCount(OPSMITH_SITE)
    {
        set_mask_count(site);
    }
    template <typename T>
    static void SetMaskNorm()
    {
        set_mask_norm();
    }
    static void ResetMask() { AscendC::ResetMask(); }
};

// It tells the vendor's bounds checker of a tensor, and here every tensor is known.
template <typename T>
void OOMCheckAddrRange(T*, uint64_t)
{
}

template <typename T, PaddingMode mode = PaddingMode::Normal, typename Params, typename PadParams>
void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const PadParams& padding, uint8_t /* cacheMode */ = 0,
                          OPSMITH_SITE)
{
    opsmith::loadPadded<T, mode>(opsmith::localAt(dst), opsmith::globalAt(src), params, padding, site);
}
template <typename T, PaddingMode mode = PaddingMode::Normal, typename Params = DataCopyExtParams>
void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params, uint8_t /* cacheMode */ = 0, OPSMITH_SITE)
{
    DataCopyPad<T, mode>(opsmith::globalAt(dst), opsmith::localAt(src), params, site);
}
template <typename T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params, OPSMITH_SITE)
{
    DataCopy(opsmith::localAt(dst), opsmith::globalAt(src), params, site);
}
template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params, OPSMITH_SITE)
{
    DataCopy(opsmith::globalAt(dst), opsmith::localAt(src), params, site);
}
template <typename T>
void DataCopyUB2L1Impl(T* dst, T* src, const DataCopyParams& params, OPSMITH_SITE)
{
    DataCopy(LocalTensor<T>(opsmith::viewOfPointer(dst, opsmith::Space::L1)), opsmith::localAt(src), params, site);
}
template <typename T>
void DuplicateImpl(T* dst, const T& value, int32_t count, OPSMITH_SITE)
{
    Duplicate(opsmith::localAt(dst), value, count, site);
}

// These take the mask as it was last set.
#define OPSMITH_REDUCE_POINTERS(Name)                                                                         \
    template <typename T>                                                                                     \
    void Name##IntrinsicsImpl(T* dst, T* src, int32_t repeats, int32_t dstRepStride, int32_t srcBlkStride,    \
                              int32_t srcRepStride, OPSMITH_SITE)                                             \
    {                                                                                                         \
        Name<T, false>(opsmith::localAt(dst), opsmith::localAt(src), repeats, MASK_PLACEHOLDER, dstRepStride, \
                       srcBlkStride, srcRepStride, site);                                                     \
    }
OPSMITH_REDUCE_POINTERS(BlockReduceSum)
OPSMITH_REDUCE_POINTERS(BlockReduceMax)
OPSMITH_REDUCE_POINTERS(BlockReduceMin)

}  // namespace AscendC
