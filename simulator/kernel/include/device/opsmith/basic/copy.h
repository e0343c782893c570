// DataCopy, DataCopyPad and atomics.
#pragma once
#include "opsmith/abi/copy.h"
#include "opsmith/basic/tensor.h"

namespace AscendC {

struct DataCopyParams {
    DataCopyParams() = default;
    DataCopyParams(uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap)
    {
    }
    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
};

struct DataCopyExtParams {
    using Stride = std::conditional_t<OPSMITH_ARCH_3510, int64_t, uint32_t>;
    DataCopyExtParams() = default;
    OPSMITH_HOT DataCopyExtParams(uint16_t count, uint32_t length, Stride srcGap, Stride dstGap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved)
    {
    }
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Stride srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    // A type that is only stored is padded with a code.
    using TYPE = std::conditional_t<sizeof(T) == 1 && std::is_class<T>::value, uint8_t, T>;
    DataCopyPadExtParams() = default;
    template <typename U = TYPE>
    DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, U value)
        : isPad(isPad), leftPadding(left), rightPadding(right)
    {
        if constexpr (std::is_constructible<TYPE, U>::value) {
            paddingValue = TYPE(value);
        } else {
            paddingValue = opsmith::codeOf(value);
        }
    }
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    TYPE paddingValue = {};
};
template <typename T>
DataCopyPadExtParams(bool, uint8_t, uint8_t, T) -> DataCopyPadExtParams<T>;
// Here the value is given as bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

}  // namespace AscendC

namespace opsmith {

template <typename T>
[[gnu::always_inline]] inline const View& endOf(const AscendC::LocalTensor<T>& tensor)
{
    return tensor.view;
}
template <typename T>
[[gnu::always_inline]] inline uint8_t* endOf(const AscendC::GlobalTensor<T>& tensor)
{
    return tensor.address;
}

// In the unified buffer a row takes whole blocks, and the gap after it counts blocks too.
[[gnu::always_inline]] inline int64_t localPitch(int64_t rowBytes, int64_t gap)
{
    return ((rowBytes + BLOCK_BYTES - 1) / BLOCK_BYTES + gap) * BLOCK_BYTES;
}

// What blockLen and dstGap count in a copy to this tensor.
inline int64_t copyUnitOf(const View& to)
{
    const Space space = spaceOf(to);
    return space == Space::FIXPIPE ? 128 : space == Space::BIAS && !OPSMITH_ARCH_3510 ? 64 : BLOCK_BYTES;
}
constexpr int64_t copyUnitOf(const uint8_t*) { return BLOCK_BYTES; }

template <typename T, AscendC::PaddingMode mode, typename Params, typename PadParams>
OPSMITH_HOT void loadPadded(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src,
                            const Params& params, const PadParams& padding, Site site)
{
    constexpr bool isCompact = mode == AscendC::PaddingMode::Compact;
    if constexpr (isCompact) requireCall("PaddingMode::Compact", DType::uint8, site);
    const int32_t left = isCompact ? 0 : padding.leftPadding * sizeof(T);
    const int32_t right = isCompact ? 0 : padding.rightPadding * sizeof(T);
    const SpecialRegisters& registers = specialRegisters();
    const bool hasValue = padding.isPad || registers.hasPadValue;
    // With no padding on either side, chips before ascend950 repeat a row's first element.
    const bool usesValue = left || right || OPSMITH_ARCH_3510;
    const int64_t bytes = params.blockLen;
    // Kernels count on that to spread one element over its block. After a longer row it is seldom meant.
    const bool isJunk = !hasValue && (usesValue || bytes != sizeof(T));
    const Padding::Filler filler = isJunk ? Padding::JUNK : usesValue ? Padding::VALUE : Padding::FIRST_ELEMENT;
    const int64_t pitch = isCompact ? bytes : localPitch(left + bytes + right, params.dstStride);
    copyRows(dst.view, src.address,
             {"DataCopyPad", typeOf<T>, params.blockCount, bytes, pitch, bytes + params.srcStride}, site,
             {filler, left, right, padding.isPad ? codeOf(padding.paddingValue) : registers.padValue, isCompact});
}

template <typename T>
void setAtomic(Atomic operation, Site site)
{
    SpecialRegisters& registers = specialRegisters();
    registers.atomic = operation;
    registers.atomicType = typeOf<T>;
    registers.atomicSite = site;
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_DATA_COPY(To, From)                                                                                   \
    template <typename T>                                                                                             \
    OPSMITH_HOT void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count, OPSMITH_SITE)                     \
    {                                                                                                                 \
        int64_t bytes = opsmith::bytesOf<T>(count), dropped = bytes % ONE_BLK_SIZE;                                   \
        opsmith::copyRows(opsmith::endOf(dst), opsmith::endOf(src),                                                   \
                          {"DataCopy", opsmith::typeOf<T>, 1, bytes - dropped, 0, 0, dropped}, site);                 \
    }                                                                                                                 \
    template <typename T>                                                                                             \
    void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params, OPSMITH_SITE)                   \
    {                                                                                                                 \
        const int64_t unit = opsmith::copyUnitOf(opsmith::endOf(dst)), bytes = params.blockLen * unit;                \
        opsmith::copyRows(opsmith::endOf(dst), opsmith::endOf(src),                                                   \
                          {"DataCopy", opsmith::typeOf<T>, params.blockCount, bytes, bytes + params.dstStride * unit, \
                           opsmith::localPitch(bytes, params.srcStride)},                                             \
                          site);                                                                                      \
    }
OPSMITH_DATA_COPY(LocalTensor, GlobalTensor)
OPSMITH_DATA_COPY(GlobalTensor, LocalTensor)
OPSMITH_DATA_COPY(LocalTensor, LocalTensor)

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& padding, OPSMITH_SITE)
{
    opsmith::loadPadded<T, mode>(dst, src, params, padding, site);
}
template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padding, OPSMITH_SITE)
{
    opsmith::loadPadded<T, mode>(dst, src, params, padding, site);
}

#define OPSMITH_STORE_PADDED(Params)                                                                                  \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                                     \
    void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, OPSMITH_SITE)       \
    {                                                                                                                 \
        if constexpr (mode == PaddingMode::Compact)                                                                   \
            opsmith::requireCall("PaddingMode::Compact", opsmith::DType::uint8, site);                                \
        int64_t bytes = params.blockLen;                                                                              \
        int64_t srcPitch = mode == PaddingMode::Compact ? bytes : opsmith::localPitch(bytes, params.srcStride);       \
        opsmith::copyRows(                                                                                            \
            dst.address, src.view,                                                                                    \
            {"DataCopyPad", opsmith::typeOf<T>, params.blockCount, bytes, bytes + params.dstStride, srcPitch}, site); \
    }
OPSMITH_STORE_PADDED(DataCopyExtParams)
OPSMITH_STORE_PADDED(DataCopyParams)

template <typename T, TPosition position = TPosition::MAX>
void SetPadValue(T value)
{
    opsmith::specialRegisters().hasPadValue = true;
    opsmith::specialRegisters().padValue = opsmith::codeOf(value);
}

template <typename T>
void SetAtomicAdd(OPSMITH_SITE)
{
    opsmith::setAtomic<T>(opsmith::Atomic::ADD, site);
}
template <typename T>
void SetAtomicMax(OPSMITH_SITE)
{
    opsmith::setAtomic<T>(opsmith::Atomic::MAX, site);
}
template <typename T>
void SetAtomicMin(OPSMITH_SITE)
{
    opsmith::setAtomic<T>(opsmith::Atomic::MIN, site);
}
template <typename T>
void SetAtomicType(OPSMITH_SITE)
{
    opsmith::setAtomic<T>(opsmith::specialRegisters().atomic, site);
}
inline void SetAtomicNone() { opsmith::specialRegisters().atomic = opsmith::Atomic::NONE; }
inline void DisableDmaAtomic() { SetAtomicNone(); }

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, T value, OPSMITH_SITE)
{
    opsmith::fillGlobal(dst.address, count, opsmith::codeOf(value), sizeof(T), site);
}
template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, T value, OPSMITH_SITE)
{
    Fill(dst, count, value, site);
}
template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint64_t count, T value = 0, OPSMITH_SITE)
{
    Fill(dst, count, value, site);
}

}  // namespace AscendC
