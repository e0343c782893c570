// LoadData's 3D form, and the registers that it reads.
#pragma once
#include "opsmith/abi/cube.h"
#include "opsmith/basic/tensor.h"

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

template <typename Element>
struct LoadData3DParamsV2 {
    // A type that is only stored is padded with a code.
    using T = std::conditional_t<sizeof(Element) == 1 && std::is_class<Element>::value, uint8_t, Element>;
    LoadData3DParamsV2() = default;
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t l1H, uint16_t l1W, uint16_t channelSize,
                       uint16_t kExtension, uint16_t mExtension, uint16_t kStartPt, uint16_t mStartPt, uint8_t strideW,
                       uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationW, uint8_t dilationH,
                       bool transposes, bool enSmallK, T padValue, bool filterSizeW = false, bool filterSizeH = false,
                       bool fMatrixCtrl = false)
        : padList{pads[0], pads[1], pads[2], pads[3]},
          l1H(l1H),
          l1W(l1W),
          channelSize(channelSize),
          kExtension(kExtension),
          mExtension(mExtension),
          kStartPt(kStartPt),
          mStartPt(mStartPt),
          strideW(strideW),
          strideH(strideH),
          filterW(filterW),
          filterH(filterH),
          dilationFilterW(dilationW),
          dilationFilterH(dilationH),
          enTranspose(transposes),
          enSmallK(enSmallK),
          padValue(padValue),
          filterSizeW(filterSizeW),
          filterSizeH(filterSizeH),
          fMatrixCtrl(fMatrixCtrl)
    {
    }
    uint8_t padList[PAD_SIZE] = {};  // left, right, top, bottom
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    T padValue = {};
    bool filterSizeW = false, filterSizeH = false;  // each adds 256 to the filter's size
    bool fMatrixCtrl = false;
};

// The same, with the extents packed in 16 bits each and the filter in 8.
struct LoadData3DParamsV2Pro {
    LoadData3DParamsV2Pro() = default;
    LoadData3DParamsV2Pro(uint16_t channelSize, bool transposes, bool enSmallK, bool filterSizeW, bool filterSizeH,
                          bool fMatrixCtrl, uint64_t extents, uint64_t filter)
        : channelSize(channelSize),
          enTranspose(transposes),
          enSmallK(enSmallK),
          filterSizeW(filterSizeW),
          filterSizeH(filterSizeH),
          fMatrixCtrl(fMatrixCtrl),
          extConfig(extents),
          filterConfig(filter)
    {
    }
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x010101010101;
};

struct LoadDataRepeatParamWithStride {
    LoadDataRepeatParamWithStride() = default;
    LoadDataRepeatParamWithStride(uint16_t stride, uint8_t repeats, uint8_t mode, uint16_t dstStride = 0)
        : repeatStride(stride), repeatTime(repeats), repeatMode(mode), dstStride(dstStride)
    {
    }
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0;
    uint16_t dstStride = 0;
};
using LoadDataRepeatParam = LoadDataRepeatParamWithStride;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE], const FmatrixMode& mode)
{
    opsmith::cube::registers().maps[int(mode)] = {height, width, pads[0], pads[1], pads[2], pads[3]};
}
template <typename T>
void SetLoadDataPaddingValue(T value)
{
    opsmith::cube::registers().padValue = opsmith::codeOf(value);
}
inline void SetLoadDataBoundary(uint32_t bytes, OPSMITH_SITE)
{
    if (opsmith::requireCall("SetLoadDataBoundary", opsmith::DType::uint8, site))
        opsmith::cube::registers().boundary = bytes;
}
inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params)
{
    opsmith::cube::registers().repeats = {params.repeatTime, params.repeatStride, params.repeatMode == 1};
    opsmith::cube::registers().windowGroupStride = params.dstStride;
    opsmith::cube::registers().keepsGroupStride = false;
}
// Before CANN 9 this gave LoadData its stride. Operators that find no version still count on that.
inline void SetLoadDataRepeat(const LoadDataRepeatParam& params)
{
    SetLoadDataRepeatWithStride(params);
    opsmith::cube::registers().keepsGroupStride = params.dstStride;
}

// CANN does not document these names, but its own operators use them.
inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE])
{
    SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT);
}
template <typename T>
void Load3DSetPaddingCal(T value)
{
    SetLoadDataPaddingValue(value);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = T>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params,
                        OPSMITH_SITE)
{
    if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
    if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
    opsmith::cube::loadWindows(
        dst.view, src.view,
        {opsmith::typeOf<T>, params.channelSize, params.mStartPt, params.mExtension, params.kStartPt, params.kExtension,
         params.filterH + 256 * params.filterSizeH, params.filterW + 256 * params.filterSizeW, params.strideH,
         params.strideW, params.dilationFilterH, params.dilationFilterW, params.enTranspose, params.fMatrixCtrl},
        site);
}

// It packs the fractals that it writes, unless it was given a stride.
template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params, OPSMITH_SITE)
{
    const int64_t rows = params.enTranspose ? params.kExtension : params.mExtension;
    opsmith::cube::Registers& set = opsmith::cube::registers();
    if (!set.keepsGroupStride) set.windowGroupStride = opsmith::cube::fractalsIn(rows);
    LoadDataWithStride<T, config>(dst, src, params, site);
}

template <typename T>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& params,
                  OPSMITH_SITE)
{
    LoadData(dst, src, params, site);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params, OPSMITH_SITE)
{
    auto extent = [&](int index) -> int64_t { return uint16_t(params.extConfig >> 16 * index); };
    auto filter = [&](int index) -> int64_t { return uint8_t(params.filterConfig >> 8 * index); };
    opsmith::cube::loadWindows(dst.view, src.view,
                               {opsmith::typeOf<T>, params.channelSize, extent(3), extent(1), extent(2), extent(0),
                                filter(3) + 256 * params.filterSizeH, filter(2) + 256 * params.filterSizeW, filter(1),
                                filter(0), filter(5), filter(4), params.enTranspose, params.fMatrixCtrl},
                               site);
}

}  // namespace AscendC
