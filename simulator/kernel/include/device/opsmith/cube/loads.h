// Copies into L1, L0A and L0B by whole fractals.
#pragma once
#include "opsmith/abi/cube.h"
#include "opsmith/basic/layout_copy.h"

// The compiler's name for an addrMode of 0. In a namespace, so that declaring another `inc` is no error.
namespace opsmith::cube::built_ins {
enum addr_cal_mode_t { inc };
}
using namespace opsmith::cube::built_ins;

namespace AscendC {

// These structs take their arguments in the order of the reference, and a stride or a gap counts fractals.

struct LoadData2DParams {
    LoadData2DParams() = default;
    LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t stride, uint8_t sid, uint16_t gap, bool transposes,
                     uint8_t descends)
        : startIndex(first),
          dstGap(gap),
          srcStride(stride),
          ifTranspose(transposes),
          repeatTimes(repeats),
          sid(sid),
          addrMode(descends)
    {
    }
    uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
    LoadData2DParamsV2() = default;
    LoadData2DParamsV2(uint32_t mStartPosition, uint32_t kStartPosition, uint16_t mStep, uint16_t kStep,
                       int32_t srcStride, uint16_t dstStride, bool ifTranspose, uint8_t sid)
        : mStartPosition(mStartPosition),
          kStartPosition(kStartPosition),
          mStep(mStep),
          kStep(kStep),
          srcStride(srcStride),
          dstStride(dstStride),
          ifTranspose(ifTranspose),
          sid(sid)
    {
    }
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
    LoadData2dTransposeParams() = default;
    LoadData2dTransposeParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap,
                              uint16_t dstFracGap, uint8_t addrMode = 0)
        : startIndex(startIndex),
          repeatTimes(repeatTimes),
          srcStride(srcStride),
          dstGap(dstGap),
          dstFracGap(dstFracGap),
          addrMode(addrMode)
    {
    }
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
    LoadData2dTransposeParamsV2() = default;
    LoadData2dTransposeParamsV2(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap,
                                uint16_t dstFracGap, uint16_t srcFracGap, uint8_t addrMode = 0)
        : startIndex(startIndex),
          repeatTimes(repeatTimes),
          srcStride(srcStride),
          dstGap(dstGap),
          dstFracGap(dstFracGap),
          srcFracGap(srcFracGap),
          addrMode(addrMode)
    {
    }
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;
};

// A fractal of scales is 32 B.
struct LoadData2DMxParams {
    LoadData2DMxParams() = default;
    LoadData2DMxParams(uint16_t xStartPosition, uint16_t yStartPosition, uint8_t xStep, uint8_t yStep,
                       uint16_t srcStride, uint16_t dstStride)
        : xStartPosition(xStartPosition),
          yStartPosition(yStartPosition),
          xStep(xStep),
          yStep(yStep),
          srcStride(srcStride),
          dstStride(dstStride)
    {
    }
    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint8_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;
};

struct Dn2NzParams {
    Dn2NzParams() = default;
    Dn2NzParams(uint16_t dnNum, uint16_t nValue, uint32_t dValue, uint64_t srcDnMatrixStride, uint64_t srcDValue,
                uint16_t dstNzC0Stride, uint16_t dstNzNStride, uint32_t dstNzMatrixStride)
        : dnNum(dnNum),
          nValue(nValue),
          dValue(dValue),
          srcDnMatrixStride(srcDnMatrixStride),
          srcDValue(srcDValue),
          dstNzC0Stride(dstNzC0Stride),
          dstNzNStride(dstNzNStride),
          dstNzMatrixStride(dstNzMatrixStride)
    {
    }
    uint16_t dnNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;  // these two count blocks
    uint32_t dstNzMatrixStride = 0;
};

template <typename T>
struct InitConstValueParams {
    InitConstValueParams() = default;
    InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value)
    {
    }
    InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}
    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = {};
};

}  // namespace AscendC

namespace opsmith::cube {

inline void loadFractals(const View& to, const Storage& from, DType type, const AscendC::LoadData2DParams& params,
                         Site site)
{
    if (params.ifTranspose && (DTYPES[int(type)].bits != 16 || from.isGlobal))
        return basic::refuseArgument("LoadData transposes only 16-bit dtypes, from L1; use LoadDataWithTranspose",
                                     site);
    const int64_t width = blockWidth(type), stride = (params.addrMode ? -1 : 1) * params.srcStride * FRACTAL_BYTES;
    const int64_t pitch = (params.dstGap + 1) * FRACTAL_BYTES;
    copyMatrices(to, from,
                 {"LoadData", type, FRACTAL_ROWS, params.repeatTimes * width,
                  params.ifTranspose ? byBands(0, width, pitch) : byGroups(0, width, pitch),
                  byGroups(params.startIndex * FRACTAL_BYTES, width, stride), params.ifTranspose},
                 site);
}

inline void loadFractals(const View& to, const Storage& from, DType type, const AscendC::LoadData2DParamsV2& params,
                         Site site)
{
    requireCall("LoadData with LoadData2DParamsV2", DType::uint8, site);
    const int64_t width = blockWidth(type), rows = params.mStep * FRACTAL_ROWS, columns = params.kStep * width;
    if (params.ifTranspose && (rows % width || columns % FRACTAL_ROWS)) {
        basic::refuseArgument(
            "LoadData transposes whole squares: mStep is a multiple of 2 for 8-bit dtypes and of 4 for "
            "4-bit ones, and kStep of 2 for 32-bit ones",
            site);
    }
    const int64_t stride = params.srcStride;
    const int64_t first = params.kStartPosition * (stride < 0 ? -stride : stride) + params.mStartPosition;
    copyMatrices(to, from,
                 {"LoadData", type, rows, columns, byGroups(0, width, params.dstStride * FRACTAL_BYTES),
                  byGroups(first * FRACTAL_BYTES, width, stride * FRACTAL_BYTES), params.ifTranspose},
                 site);
}

// A square is one fractal of 16-bit elements, two side by side of wider ones, and several stacked of narrower ones.
constexpr int64_t sideOfSquare(DType type) { return blockWidth(type) < FRACTAL_ROWS ? FRACTAL_ROWS : blockWidth(type); }

inline void loadSquares(const View& to, const View& from, DType type,
                        const AscendC::LoadData2dTransposeParamsV2& params, int64_t unit, Site site)
{
    const int64_t width = blockWidth(type), side = sideOfSquare(type);
    const int64_t toStride = (params.dstFracGap + 1) * FRACTAL_BYTES,
                  fromStride = (params.srcFracGap + 1) * FRACTAL_BYTES;
    copyMatrices(to, from,
                 {"LoadDataWithTranspose",
                  type,
                  side,
                  side,
                  {0, width, BLOCK_BYTES, toStride, toStride},
                  {params.startIndex * unit, width, BLOCK_BYTES, fromStride, fromStride},
                  true,
                  params.repeatTimes,
                  (params.dstGap + 1) * FRACTAL_BYTES,
                  (params.addrMode ? -1 : 1) * params.srcStride * unit},
                 site);
}

// These copies take a pair of 4-bit elements as one byte.
template <typename T>
constexpr DType wholeTypeOf = Element<T>::bits < 8 ? DType::int8 : typeOf<T>;

template <typename T>
void loadRowsAsGroups(const View& to, const Storage& from, const AscendC::Nd2NzParams& params, Site site)
{
    constexpr int64_t size = sizeof(T);
    copyMatrices(
        to, from,
        {"DataCopy", wholeTypeOf<T>, params.nValue, params.dValue,
         byGroups(0, BLOCK_BYTES / size, params.dstNzC0Stride * BLOCK_BYTES, params.dstNzNStride * BLOCK_BYTES),
         byRows(0, params.dValue, params.srcDValue * size), false, params.ndNum, params.dstNzMatrixStride * size,
         int64_t(params.srcNdMatrixStride * size)},
        site);
}

}  // namespace opsmith::cube

namespace AscendC {

#define OPSMITH_LOAD_DATA(Source, Params)                                                              \
    template <typename T>                                                                              \
    void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const Params& params, OPSMITH_SITE) \
    {                                                                                                  \
        opsmith::cube::loadFractals(dst.view, opsmith::endOf(src), opsmith::typeOf<T>, params, site);  \
    }
OPSMITH_LOAD_DATA(LocalTensor, LoadData2DParams)
OPSMITH_LOAD_DATA(GlobalTensor, LoadData2DParams)
OPSMITH_LOAD_DATA(LocalTensor, LoadData2DParamsV2)
OPSMITH_LOAD_DATA(GlobalTensor, LoadData2DParamsV2)

// Here the first index and the source's stride count squares.
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, OPSMITH_SITE)
{
    constexpr int64_t side = opsmith::cube::sideOfSquare(opsmith::typeOf<T>);
    opsmith::cube::loadSquares(
        dst.view, src.view, opsmith::typeOf<T>,
        {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, params.dstFracGap, 0, params.addrMode},
        opsmith::bytesOf<T>(side * side), site);
}
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& params, OPSMITH_SITE)
{
    opsmith::requireCall("LoadData with LoadData2DParamsV2", opsmith::DType::uint8, site);
    opsmith::cube::loadSquares(dst.view, src.view, opsmith::typeOf<T>, params, opsmith::cube::FRACTAL_BYTES, site);
}

template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& indices,
                        const LoadData2DParams& params, OPSMITH_SITE)
{
    LoadData(dst, src, LoadData2DParams(params.startIndex, params.repeatTimes, 1, 0, 0, false, 0), site);
    opsmith::cube::loadSparseIndices(dst.view, indices.view, params.startIndex, params.repeatTimes, site);
}

template <typename T, typename U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& ofScales, OPSMITH_SITE)
{
    using namespace opsmith;
    cube::loadFractals(dst.view, src.view, typeOf<T>, params, site);
    const int64_t first = ofScales.xStartPosition * int64_t(ofScales.srcStride) + ofScales.yStartPosition;
    const int64_t bytes = ofScales.yStep * BLOCK_BYTES;
    cube::loadScales(
        dst.view, scales.view,
        {"LoadData", DType::uint8, ofScales.xStep, bytes, cube::byRows(0, bytes, ofScales.dstStride * BLOCK_BYTES),
         cube::byRows(first * BLOCK_BYTES, bytes, ofScales.srcStride * BLOCK_BYTES)},
        site);
}

// From the unified buffer to L1.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params, OPSMITH_SITE)
{
    opsmith::cube::loadRowsAsGroups<T>(dst.view, src.view, params, site);
}

// The source holds the transposed matrix, row by row.
template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& params, OPSMITH_SITE)
{
    using namespace opsmith;
    static_assert(!enableSmallC0, "not modelled: DataCopy with enableSmallC0");
    requireCall("DataCopy with Dn2NzParams", DType::uint8, site);
    constexpr int64_t size = sizeof(T);
    cube::copyMatrices(
        dst.view, src.address,
        {"DataCopy", cube::wholeTypeOf<T>, params.dValue, params.nValue,
         cube::byGroups(0, BLOCK_BYTES / size, params.dstNzC0Stride * BLOCK_BYTES, params.dstNzNStride * BLOCK_BYTES),
         cube::byRows(0, params.nValue, params.srcDValue * size), true, params.dnNum, params.dstNzMatrixStride * size,
         int64_t(params.srcDnMatrixStride * size)},
        site);
}

// From L1 to the bias table, which may widen to float. blockLen counts the source's bytes.
// As in CANN any pair of dtypes compiles, and kernels have wrong ones in branches that they never take.
template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params, OPSMITH_SITE)
{
    using namespace opsmith;
    if constexpr (IsSameTypeV<T, U>) {
        DataCopy(dst, src, params, site);
    } else if constexpr (sizeof(T) == 4 && sizeof(U) == 2) {
        const int64_t unit = copyUnitOf(dst.view), count = params.blockLen * unit / sizeof(U);
        cube::widenBias(dst.view, src.view,
                        {"DataCopy", typeOf<U>, params.blockCount, count,
                         cube::byRows(0, count, count * sizeof(T) + params.dstStride * unit),
                         cube::byRows(0, count, count * sizeof(U) + params.srcStride * BLOCK_BYTES)},
                        site);
    } else {
        basic::refuseArgument("DataCopy converts only a 16-bit bias to float; give dst and src one dtype", site);
    }
}

template <typename T, uint8_t subBlock = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, OPSMITH_SITE)
{
    const int64_t bytes = params.blockLen * ONE_BLK_SIZE;
    opsmith::copyRowsToVectorCore(
        subBlock, dst.view, src.view,
        {"DataCopyL1ToUB", opsmith::typeOf<T>, params.blockCount, bytes, opsmith::localPitch(bytes, params.dstStride),
         opsmith::localPitch(bytes, params.srcStride)},
        site);
}
template <typename T, uint8_t subBlock = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, OPSMITH_SITE)
{
    DataCopyL1ToUB<T, subBlock>(dst, src, DataCopyParams(1, opsmith::bytesOf<T>(count) / ONE_BLK_SIZE, 0, 0), site);
}

template <typename T>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<opsmith::Same<T>>& params, OPSMITH_SITE)
{
    opsmith::cube::fill(dst.view, params.repeatTimes, params.blockNum, params.dstGap, opsmith::codeOf(params.initValue),
                        sizeof(T), site);
}
template <typename T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<opsmith::Same<T>>& params, OPSMITH_SITE)
{
    Fill(dst, params, site);
}

}  // namespace AscendC
