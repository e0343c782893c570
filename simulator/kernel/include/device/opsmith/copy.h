// DataCopy, DataCopyPad and atomics.
#pragma once
#include "opsmith/tensor.h"

namespace AscendC {

struct DataCopyParams {
    DataCopyParams() = default;
    DataCopyParams(uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap)
    {
    }
    uint16_t blockCount = 1, blockLen = 0;
    union { uint16_t srcStride = 0, srcGap; };
    union { uint16_t dstStride = 0, dstGap; };
};

struct DataCopyExtParams {
    DataCopyExtParams() = default;
    DataCopyExtParams(uint16_t count, uint32_t length, int64_t srcGap, int64_t dstGap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved)
    {
    }
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    int64_t srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() = default;
    template <typename U = T>
    DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, U value)
        : isPad(isPad), leftPadding(left), rightPadding(right), paddingValue{T(value)}
    {
    }
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = {};
};
// Here the value is given as bits.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

enum class PaddingMode : uint8_t { Normal, Compact };

}  // namespace AscendC

namespace opsmith {

template <typename T>
Transfer::End endOf(const AscendC::LocalTensor<T>& tensor, int64_t pitch)
{
    return {tensor.view.address, pitch, tensor.view.buffer, false};
}
template <typename T>
Transfer::End endOf(const AscendC::GlobalTensor<T>& tensor, int64_t pitch)
{
    return {tensor.address, pitch, NO_BUFFER, true};
}

template <typename T, typename To, typename From>
Transfer rowsOf(const char* name, const To& to, int64_t toPitch, const From& from, int64_t fromPitch, int64_t rows,
                int64_t rowBytes)
{
    return {name, endOf(to, toPitch), endOf(from, fromPitch), Element<T>::code, Element<T>::bits, rows, rowBytes};
}

// In the unified buffer a row takes whole blocks, and the gap after it counts blocks too.
inline int64_t localPitch(int64_t rowBytes, int64_t gap)
{
    return ((rowBytes + BLOCK_BYTES - 1) / BLOCK_BYTES + gap) * BLOCK_BYTES;
}

template <typename T, AscendC::PaddingMode mode, typename Params, typename Padding>
void loadPadded(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src, const Params& params,
                const Padding& padding, Site site)
{
    static_assert(mode == AscendC::PaddingMode::Normal, "not modelled: PaddingMode::Compact");
    int32_t left = padding.leftPadding * sizeof(T), right = padding.rightPadding * sizeof(T);
    Transfer rows = rowsOf<T>("DataCopyPad", dst, localPitch(left + params.blockLen + right, params.dstStride), src,
                              int64_t(params.blockLen) + params.srcStride, params.blockCount, params.blockLen);
    bool hasValue = padding.isPad || registers().padValueSet;
    rows.filler = !hasValue ? Transfer::JUNK : left || right ? Transfer::VALUE : Transfer::FIRST_ELEMENT;
    rows.leftBytes = left;
    rows.rightBytes = right;
    rows.fillValue = padding.isPad ? bitsOf(padding.paddingValue) : registers().padValue;
    transfer(rows, site);
}

template <typename T>
void setAtomic(Atomic operation)
{
    registers().atomic = operation;
    registers().atomicDtype = Element<T>::code;
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_DATA_COPY(To, From)                                                                        \
    template <typename T>                                                                                  \
    void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count, OPSMITH_SITE)                      \
    {                                                                                                      \
        int64_t bytes = opsmith::bytesOf<T>(count), dropped = bytes % ONE_BLK_SIZE;                        \
        opsmith::Transfer rows = opsmith::rowsOf<T>("DataCopy", dst, 0, src, 0, 1, bytes - dropped);       \
        rows.droppedBytes = dropped;                                                                       \
        opsmith::transfer(rows, site);                                                                     \
    }                                                                                                      \
    template <typename T>                                                                                  \
    void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params, OPSMITH_SITE)        \
    {                                                                                                      \
        int64_t bytes = params.blockLen * ONE_BLK_SIZE;                                                    \
        opsmith::transfer(opsmith::rowsOf<T>("DataCopy", dst, opsmith::localPitch(bytes, params.dstStride), src, \
                                             opsmith::localPitch(bytes, params.srcStride), params.blockCount, bytes), \
                          site);                                                                           \
    }
OPSMITH_DATA_COPY(LocalTensor, GlobalTensor)
OPSMITH_DATA_COPY(GlobalTensor, LocalTensor)
OPSMITH_DATA_COPY(LocalTensor, LocalTensor)

template <typename T, PaddingMode mode = PaddingMode::Normal, typename U = T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<U>& padding, OPSMITH_SITE)
{
    opsmith::loadPadded<T, mode>(dst, src, params, padding, site);
}
template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padding, OPSMITH_SITE)
{
    opsmith::loadPadded<T, mode>(dst, src, params, padding, site);
}

#define OPSMITH_STORE_PADDED(Params)                                                                       \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                          \
    void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, OPSMITH_SITE) \
    {                                                                                                      \
        int64_t bytes = params.blockLen;                                                                   \
        int64_t srcPitch = mode == PaddingMode::Compact ? bytes : opsmith::localPitch(bytes, params.srcStride); \
        opsmith::transfer(                                                                                 \
            opsmith::rowsOf<T>("DataCopyPad", dst, bytes + params.dstStride, src, srcPitch, params.blockCount, bytes), site); \
    }
OPSMITH_STORE_PADDED(DataCopyExtParams)
OPSMITH_STORE_PADDED(DataCopyParams)

template <typename T, TPosition position = TPosition::MAX>
void SetPadValue(T value)
{
    opsmith::registers().padValueSet = true;
    opsmith::registers().padValue = opsmith::bitsOf(value);
}

template <typename T>
void SetAtomicAdd() { opsmith::setAtomic<T>(opsmith::ATOMIC_ADD); }
template <typename T>
void SetAtomicMax() { opsmith::setAtomic<T>(opsmith::ATOMIC_MAX); }
template <typename T>
void SetAtomicMin() { opsmith::setAtomic<T>(opsmith::ATOMIC_MIN); }
template <typename T>
void SetAtomicType() { opsmith::setAtomic<T>(opsmith::registers().atomic); }
inline void SetAtomicNone() { opsmith::registers().atomic = opsmith::PLAIN; }
inline void DisableDmaAtomic() { SetAtomicNone(); }

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, opsmith::Same<T> value, OPSMITH_SITE)
{
    opsmith::fillGlobal(dst.address, count, opsmith::bitsOf(value), sizeof(T), site);
}
template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, opsmith::Same<T> value, OPSMITH_SITE)
{
    Fill(dst, count, value, site);
}
template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint64_t count, opsmith::Same<T> value = 0, OPSMITH_SITE)
{
    Fill(dst, count, value, site);
}

}  // namespace AscendC
