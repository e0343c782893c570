// Calls that move elements about within the unified buffer, or make indices.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {

template <typename T>
void Arange(const LocalTensor<T>& dst, T start, T step, int32_t count, OPSMITH_SITE)
{
    opsmith::progression("Arange", opsmith::packed(dst), opsmith::codeOf(start), opsmith::codeOf(step), count, site);
}
template <typename T>
void ArithProgression(const LocalTensor<T>& dst, T start, T step, int32_t count, OPSMITH_SITE)
{
    Arange(dst, start, step, count, site);
}
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& start, uint32_t count, OPSMITH_SITE)
{
    opsmith::progression("CreateVecIndex", opsmith::packed(dst), opsmith::codeOf(start), opsmith::codeOf(T(1)), count,
                         site);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& start, opsmith::Mask mask, int64_t repeats,
                    uint16_t blockStride, uint8_t repeatStride, OPSMITH_SITE)
{
    opsmith::basic::countLanes(opsmith::strided(dst, blockStride, repeatStride), opsmith::codeOf(start),
                               opsmith::repeated(mask, repeats), site);
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode =
    __NPU_ARCH__ == 2201 ? GatherMaskMode::VERSION_V2 : GatherMaskMode::VERSION_V1;

struct GatherMaskParams {
    GatherMaskParams() = default;
    GatherMaskParams(uint8_t blockStride, uint16_t repeats, uint16_t repeatStride, uint8_t patternStride)
        : src0BlockStride(blockStride),
          repeatTimes(repeats),
          src0RepeatStride(repeatStride),
          src1RepeatStride(patternStride)
    {
    }
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace opsmith {

// Keeps the lanes that a fixed pattern or a tensor of bits chooses, packed, and counts them.
template <typename T>
uint64_t keepLanes(const LocalTensor<T>& dst, const LocalTensor<T>& src, int pattern, const View* bits, bool counts,
                   uint32_t mask, const AscendC::GatherMaskParams& params, Site site)
{
    const int64_t lanes = counts ? mask : REPEAT_BYTES / sizeof(T);
    return gatherMask(dst.view, strided(src, params.src0BlockStride, params.src0RepeatStride),
                      {pattern, bits, params.src1RepeatStride, lanes, params.repeatTimes}, site);
}

}  // namespace opsmith

namespace AscendC {

template <typename T, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts, uint32_t mask,
                const GatherMaskParams& params, uint64_t& kept, OPSMITH_SITE)
{
    kept = opsmith::keepLanes(dst, src, pattern, nullptr, counts, mask, params, site);
}
template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counts,
                uint32_t mask, const GatherMaskParams& params, uint64_t& kept, OPSMITH_SITE)
{
    kept = opsmith::keepLanes(dst, src, 0, &pattern.view, counts, mask, params, site);
}

struct BrcbRepeatParams {
    BrcbRepeatParams() = default;
    BrcbRepeatParams(uint16_t blockStride, uint16_t repeatStride)
        : dstBlkStride(blockStride), dstRepStride(repeatStride)
    {
    }
    uint16_t dstBlkStride = 1, dstRepStride = 8;
    OPSMITH_RESERVED_FIELDS
};
// Each repeat fills eight blocks, each with one element of the source.
template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, const BrcbRepeatParams& params,
          OPSMITH_SITE)
{
    opsmith::broadcastBlocks(opsmith::strided(dst, params.dstBlkStride, params.dstRepStride), src.view, repeats, site);
}

}  // namespace AscendC
