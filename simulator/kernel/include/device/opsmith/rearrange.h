// Calls that move elements about within the unified buffer, or make indices.
#pragma once
#include "opsmith/lanes.h"

namespace AscendC {

template <typename T>
void Arange(const LocalTensor<T>& dst, opsmith::Same<T> start, opsmith::Same<T> step, int32_t count, OPSMITH_SITE)
{
    opsmith::call("Arange", site, opsmith::first(count), {{opsmith::packed(dst, opsmith::WRITTEN, count)}},
                  opsmith::bitsOf(start), {{int64_t(opsmith::bitsOf(step))}});
}
template <typename T>
void ArithProgression(const LocalTensor<T>& dst, opsmith::Same<T> start, opsmith::Same<T> step, int32_t count, OPSMITH_SITE)
{
    Arange(dst, start, step, count, site);
}
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, opsmith::Same<T> start, uint32_t count, OPSMITH_SITE)
{
    opsmith::call("CreateVecIndex", site, opsmith::first(count), {{opsmith::packed(dst, opsmith::WRITTEN, count)}},
                  opsmith::bitsOf(start), {{int64_t(opsmith::bitsOf(T(1)))}});
}

// Offsets and the base count bytes.
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, OPSMITH_SITE)
{
    opsmith::call("Gather", site, opsmith::first(count),
                  {{opsmith::packed(dst, opsmith::WRITTEN, count), opsmith::packed(src, opsmith::INDEXED, 0),
                    opsmith::packed(offsets, opsmith::READ, count)}},
                  base);
}

struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace opsmith {

// Keeps the lanes that a fixed pattern or a tensor of bits chooses, packed, and counts them.
template <typename T>
uint64_t gatherMask(Site site, const LocalTensor<T>& dst, const LocalTensor<T>& src, Operand bits, int pattern, bool counts,
                    uint32_t mask, const AscendC::GatherMaskParams& params)
{
    int64_t perRepeat = counts ? mask : REPEAT_BYTES / sizeof(T), repeats = params.repeatTimes;
    if (!perRepeat || !repeats) return 0;
    int64_t blocks = (perRepeat * sizeof(T) - 1) / BLOCK_BYTES, perBlock = BLOCK_BYTES / sizeof(T);
    int64_t lastBlock = (repeats - 1) * params.src0RepeatStride + blocks * params.src0BlockStride;
    Operand source = packed(src, READ, lastBlock * perBlock + (perRepeat - 1) % perBlock + 1);
    source.blockStride = params.src0BlockStride * BLOCK_BYTES;
    source.repeatStride = params.src0RepeatStride * BLOCK_BYTES;
    bits.repeatStride = params.src1RepeatStride * BLOCK_BYTES;
    bits.elements = (repeats - 1) * bits.repeatStride * 8 + perRepeat;
    call("GatherMask", site, first(repeats * perRepeat), {{packed(dst, COMPACTED, 0), source, bits}}, 0,
         {{pattern, repeats, perRepeat}});
    return drain();
}

}  // namespace opsmith

namespace AscendC {

template <typename T, auto...>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts, uint32_t mask,
                const GatherMaskParams& params, uint64_t& kept, OPSMITH_SITE)
{
    kept = opsmith::gatherMask(site, dst, src, {}, pattern, counts, mask, params);
}
template <typename T, typename U, auto...>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counts,
                uint32_t mask, const GatherMaskParams& params, uint64_t& kept, OPSMITH_SITE)
{
    kept = opsmith::gatherMask(site, dst, src, opsmith::laneBits<T>(pattern, opsmith::READ, {}), 0, counts, mask, params);
}

struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1, dstRepStride = 8;
};
// Each repeat fills eight blocks, each with one element of the source.
template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats, const BrcbRepeatParams& params, OPSMITH_SITE)
{
    opsmith::call("Brcb", site, {opsmith::BY_LANES, repeats, {FULL_MASK, FULL_MASK}},
                  {{opsmith::strided(dst, opsmith::WRITTEN, params.dstBlkStride, params.dstRepStride),
                    opsmith::packed(src, opsmith::READ, repeats * DEFAULT_BLK_NUM)}});
}

// One matrix of 16 by 16.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, OPSMITH_SITE)
{
    opsmith::unary("Transpose", site, opsmith::WRITTEN, dst, src, opsmith::first(BLOCK_CUBE * BLOCK_CUBE));
}

#define OPSMITH_BROADCAST(Name)                                                                               \
    template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[], const uint32_t srcShape[], \
              OPSMITH_SITE)                                                                                   \
    {                                                                                                         \
        int64_t rows = rank == 2 ? dstShape[0] : 1, srcRows = rank == 2 ? srcShape[0] : 1;                    \
        int64_t columns = dstShape[rank - 1], srcColumns = srcShape[rank - 1];                                \
        opsmith::call("Broadcast", site, opsmith::first(rows * columns),                                      \
                      {{opsmith::packed(dst, opsmith::WRITTEN, rows * columns),                               \
                        opsmith::packed(src, opsmith::READ, srcRows * srcColumns)}},                          \
                      0, {{rows, columns, srcRows, srcColumns}});                                             \
    }                                                                                                         \
    template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[], const uint32_t srcShape[], \
              const LocalTensor<uint8_t>&, OPSMITH_SITE)                                                      \
    {                                                                                                         \
        Name<T, rank, axis>(dst, src, dstShape, srcShape, site);                                              \
    }
OPSMITH_BROADCAST(Broadcast)
OPSMITH_BROADCAST(BroadCast)

}  // namespace AscendC
