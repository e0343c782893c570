// Copies over several axes: NDDMA, loop mode and slices.
#pragma once
#include "opsmith/basic/copy.h"

namespace AscendC {

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // if set, for every axis
    bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig = {}, kDefaultMultiCopyConfig = {};

template <uint8_t dim>
struct MultiCopyLoopInfo {
    static_assert(dim >= 1 && dim <= 5, "NDDMA takes 1 to 5 dimensions");
    uint64_t loopSrcStride[dim] = {};
    uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
    uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};
template <typename T, uint8_t dim>
struct MultiCopyParams {
    MultiCopyLoopInfo<dim> loopInfo;
    T constantValue;
};
using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <typename T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const MultiCopyParams<T, dim>& params,
              OPSMITH_SITE)
{
    opsmith::basic::StridedCopy copy = {opsmith::typeOf<T>, dim, config.isNearestValueMode,
                                        opsmith::codeOf(params.constantValue)};
    const MultiCopyLoopInfo<dim>& loops = params.loopInfo;
    for (int i = 0; i < dim; ++i) {
        copy.axes[i] = {loops.loopSize[i], loops.loopDstStride[i], int64_t(loops.loopSrcStride[i]),
                        config.loopLpSize == NdDmaConfig::unsetPad ? loops.loopLpSize[i] : config.loopLpSize,
                        config.loopRpSize == NdDmaConfig::unsetPad ? loops.loopRpSize[i] : config.loopRpSize};
    }
    opsmith::basic::loadStrided(dst.view, src.address, copy, site);
}
// NDDMA's cache is not modelled, so it is never stale.
inline void NdDmaDci(OPSMITH_SITE) { opsmith::requireCall("DataCopy with NdDmaParams", opsmith::DType::uint8, site); }

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
    LoopModeParams() = default;
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerSrc, uint64_t innerDst, uint64_t outerSrc,
                   uint64_t outerDst)
        : loop1Size(inner),
          loop2Size(outer),
          loop1SrcStride(innerSrc),
          loop1DstStride(innerDst),
          loop2SrcStride(outerSrc),
          loop2DstStride(outerDst)
    {
    }
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

struct SliceInfo {
    SliceInfo() = default;
    SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t burstBlocks, uint32_t size = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(burstBlocks), shapeValue(size)
    {
    }
    uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;
};

}  // namespace AscendC

namespace opsmith {

inline CopyLoops& loopsOf(AscendC::DataCopyMVType direction)
{
    SpecialRegisters& registers = specialRegisters();
    return direction == AscendC::DataCopyMVType::OUT_TO_UB ? registers.loadLoops : registers.storeLoops;
}

// A slice with no shapeValue takes it from the tensor's ShapeInfo.
template <typename T>
void copySlices(const AscendC::LocalTensor<T>& local, const AscendC::SliceInfo near[],
                const AscendC::GlobalTensor<T>& global, const AscendC::SliceInfo far[], uint32_t rank, bool isLoad,
                Site site)
{
    auto axisOf = [](const AscendC::SliceInfo& slice, uint32_t size) -> basic::SliceAxis {
        return {slice.startIndex, slice.endIndex, slice.stride, slice.burstLen,
                slice.shapeValue ? slice.shapeValue : size};
    };
    basic::Slices slices = {typeOf<T>, rank};
    for (uint32_t i = 0; i < rank && i < basic::MAX_COPY_AXES; ++i) {
        slices.local[i] = axisOf(near[i], local.GetShapeInfo().shape[i]);
        slices.global[i] = axisOf(far[i], global.GetShapeInfo().shape[i]);
    }
    basic::copySlices(local.view, global.address, slices, isLoad, site);
}

}  // namespace opsmith

namespace AscendC {

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction, OPSMITH_SITE)
{
    opsmith::requireCall("SetLoopModePara", opsmith::DType::uint8, site);
    // The registers hold 21 bits of a count.
    constexpr uint32_t COUNT_MASK = (1 << 21) - 1;
    opsmith::loopsOf(direction) = {{params.loop1Size & COUNT_MASK, params.loop2Size & COUNT_MASK},
                                   {int64_t(params.loop1DstStride), int64_t(params.loop2DstStride)},
                                   {int64_t(params.loop1SrcStride), int64_t(params.loop2SrcStride)},
                                   site,
                                   params.loop1Size != 1 || params.loop2Size != 1};
}
inline void ResetLoopModePara(DataCopyMVType direction) { opsmith::loopsOf(direction) = {}; }

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t rank = 1, OPSMITH_SITE)
{
    opsmith::copySlices(dst, dstSlices, src, srcSlices, rank, true, site);
}
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t rank = 1, OPSMITH_SITE)
{
    opsmith::copySlices(src, srcSlices, dst, dstSlices, rank, false, site);
}

}  // namespace AscendC
