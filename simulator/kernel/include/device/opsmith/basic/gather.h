// The calls that take a tensor of offsets. Offsets and bases count bytes.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, OPSMITH_SITE)
{
    opsmith::basic::gather(opsmith::packed(dst), src.view, offsets.view, base, opsmith::first(count), site);
}
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            opsmith::Mask mask, int64_t repeats, uint16_t dstRepStride, OPSMITH_SITE)
{
    opsmith::basic::gather(opsmith::strided(dst, 1, dstRepStride), src.view, offsets.view, base,
                           opsmith::repeated(mask, repeats), site);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             uint32_t count, OPSMITH_SITE)
{
    opsmith::basic::scatter(dst.view, opsmith::packed(src), offsets.view, base, opsmith::first(count), site);
}
template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             opsmith::Mask mask, int64_t repeats, uint8_t srcRepStride, OPSMITH_SITE)
{
    opsmith::basic::scatter(dst.view, opsmith::strided(src, 1, srcRepStride), offsets.view, base,
                            opsmith::repeated(mask, repeats), site);
}

struct GatherRepeatParams {
    GatherRepeatParams() = default;
    GatherRepeatParams(uint8_t blockStride, uint8_t repeatStride)
        : dstBlkStride(blockStride), dstRepStride(repeatStride)
    {
    }
    uint8_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;
    OPSMITH_RESERVED_FIELDS
};
// Each offset names a block.
template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             int64_t repeats, const GatherRepeatParams& params, OPSMITH_SITE)
{
    const int32_t blockStride = params.dstBlkStride ? params.dstBlkStride : 1;
    opsmith::basic::gatherBlocks(opsmith::strided(dst, blockStride, params.dstRepStride), src.view, offsets.view,
                                 repeats, site);
}

// Each of `rows` results is a weighted sum of `terms` gathered repeats.
template <typename T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                           const LocalTensor<T>& weights, opsmith::Mask mask, uint8_t terms, bool weighsEachBlock,
                           uint16_t dstBlkStride, uint16_t rowPitch, uint8_t rows, const LocalTensor<uint8_t>&,
                           OPSMITH_SITE)
{
    opsmith::basic::interpolate(opsmith::strided(dst, dstBlkStride, rowPitch * sizeof(T) / ONE_BLK_SIZE),
                                {&src.view, &offsets.view, &weights.view, terms, weighsEachBlock},
                                opsmith::repeated(mask, rows), site);
}

}  // namespace AscendC
