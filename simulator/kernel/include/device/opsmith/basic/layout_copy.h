// Copies between rows in global memory (ND) and columns of blocks in the unified buffer (NZ).
#pragma once
#include "opsmith/basic/copy.h"

namespace AscendC {

struct Nd2NzParams {
    using Length = std::conditional_t<OPSMITH_ARCH_3510, uint32_t, uint16_t>;
    using Stride = std::conditional_t<OPSMITH_ARCH_3510, uint64_t, uint16_t>;
    Nd2NzParams() = default;
    Nd2NzParams(uint16_t matrices, uint16_t rows, Length columns, Stride srcMatrixStride, Stride srcRowStride,
                uint16_t dstColumnStride, uint16_t dstRowStride, Length dstMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrixStride),
          srcDValue(srcRowStride),
          dstNzC0Stride(dstColumnStride),
          dstNzNStride(dstRowStride),
          dstNzMatrixStride(dstMatrixStride)
    {
    }
    uint16_t ndNum = 0, nValue = 0;
    Length dValue = 0;
    Stride srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;  // these two count blocks
    Length dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
    Nz2NdParamsFull() = default;
    Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrixStride,
                    uint16_t srcColumnStride, uint16_t dstRowStride, uint16_t dstMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrixStride),
          srcNStride(srcColumnStride),
          dstDStride(dstRowStride),
          dstNdMatrixStride(dstMatrixStride)
    {
    }
    uint16_t ndNum = 1, nValue = 0, dValue = 0;
    uint16_t srcNdMatrixStride = 1, srcNStride = 0;  // in 256 elements, and in 16
    uint16_t dstDStride = 0, dstNdMatrixStride = 1;
};

template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params, OPSMITH_SITE)
{
    static_assert(!enableSmallC0, "not modelled: DataCopy with enableSmallC0");
    constexpr int64_t size = sizeof(T);
    opsmith::basic::copyColumns(
        dst.view, src.address,
        {params.ndNum, params.nValue, params.dValue * size, ONE_BLK_SIZE, params.dstNzMatrixStride * size,
         params.dstNzNStride * ONE_BLK_SIZE, params.dstNzC0Stride * ONE_BLK_SIZE,
         int64_t(params.srcNdMatrixStride * size), int64_t(params.srcDValue * size)},
        true, site);
}

// Here a column is 16 elements wide, whatever their size.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params, OPSMITH_SITE)
{
    constexpr int64_t size = sizeof(T), width = BLOCK_CUBE * size;
    if (params.dValue % BLOCK_CUBE)
        return opsmith::basic::refuseArgument("DataCopy from NZ to ND takes a dValue that is a multiple of 16", site);
    opsmith::basic::copyColumns(
        src.view, dst.address,
        {params.ndNum, params.nValue, params.dValue * size, width, params.srcNdMatrixStride * BLOCK_CUBE * width, width,
         params.srcNStride * width, params.dstNdMatrixStride * size, params.dstDStride * size},
        false, site);
}

}  // namespace AscendC
