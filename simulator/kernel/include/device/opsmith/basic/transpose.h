// Transposing, interleaving and mirroring within the unified buffer.
#pragma once
#include "opsmith/basic/elementwise.h"

namespace AscendC {

// One matrix of 16 by 16.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, OPSMITH_SITE)
{
    opsmith::transpose(dst.view, {&src.view, opsmith::typeOf<T>, BLOCK_CUBE, BLOCK_CUBE, BLOCK_CUBE}, site);
}

struct TransposeParamsExt {
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type)
    {
    }
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
               const TransposeParamsExt& params, OPSMITH_SITE)
{
    const TransposeType type = params.transposeType;
    const int64_t channels = params.cSize, area = int64_t(params.hSize) * params.wSize;
    if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
    if (type == TransposeType::TRANSPOSE_ND2ND_B16 && params.hSize == BLOCK_CUBE && params.wSize == BLOCK_CUBE)
        return Transpose(dst, src, site);
    const bool toChannelsLast = type == TransposeType::TRANSPOSE_NCHW2NHWC;
    if ((!toChannelsLast && type != TransposeType::TRANSPOSE_NHWC2NCHW) || area * sizeof(T) % ONE_BLK_SIZE) {
        return opsmith::basic::refuseArgument(
            "Transpose takes TRANSPOSE_ND2ND_B16 with hSize and wSize of 16, or goes between NCHW and NHWC with H * W "
            "in whole blocks",
            site);
    }
    const int64_t tiles = __NPU_ARCH__ == 2002 ? 0 : toChannelsLast ? channels + 2 : 2 * channels + 1;
    opsmith::basic::transposeMatrices(dst.view, src.view, work.view,
                                      {opsmith::typeOf<T>, params.nSize, toChannelsLast ? channels : area,
                                       toChannelsLast ? area : channels, tiles * (sizeof(T) == 1 ? 1024 : 512)},
                                      site);
}

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHighHalf, bool srcHighHalf, uint8_t repeats, uint16_t dstStride,
                                   uint16_t srcStride)
        : dstHighHalf(dstHighHalf),
          srcHighHalf(srcHighHalf),
          repeatTimes(repeats),
          dstRepStride(dstStride),
          srcRepStride(srcStride)
    {
    }
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
};

}  // namespace AscendC

namespace opsmith {

// Sixteen blocks, given as tensors, as addresses, or as a tensor of addresses.
template <typename T>
void listBlocks(basic::BlockList& list, const LocalTensor<T>* tensors, Site)
{
    for (int i = 0; i < basic::TRANSPOSED_BLOCKS; ++i) list.blocks[i] = tensors[i].view;
}
template <typename Address>
void listBlocks(basic::BlockList& list, const Address* addresses, Site)
{
    for (int i = 0; i < basic::TRANSPOSED_BLOCKS; ++i) list.blocks[i] = viewOfPointer((void*)addresses[i], Space::UB);
}
inline void listBlocks(basic::BlockList& list, const LocalTensor<uint64_t>& addresses, Site site)
{
    basic::readAddresses(list, addresses.view, site);
}

template <typename T, typename List>
void transposeBlocks(const List& dst, const List& src, const AscendC::TransDataTo5HDParams& params, Site site)
{
    basic::BlockList targets = {params.dstRepStride, params.dstHighHalf},
                     sources = {params.srcRepStride, params.srcHighHalf};
    listBlocks(targets, dst, site);
    listBlocks(sources, src, site);
    basic::transposeBlocks(typeOf<T>, targets, sources, params.repeatTimes, site);
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_TRANS_DATA(Name, ...)                                                             \
    template <typename T>                                                                         \
    void Name(__VA_ARGS__ dst, __VA_ARGS__ src, const TransDataTo5HDParams& params, OPSMITH_SITE) \
    {                                                                                             \
        opsmith::transposeBlocks<T>(dst, src, params, site);                                      \
    }
OPSMITH_TRANS_DATA(TransDataTo5HD, const LocalTensor<T>*)
OPSMITH_TRANS_DATA(TransDataTo5HD, const uint64_t*)
OPSMITH_TRANS_DATA(TransDataTo5HD, const LocalTensor<uint64_t>&)
OPSMITH_TRANS_DATA(TransDataTo5HDImpl, T* const*)
OPSMITH_TRANS_DATA(TransDataTo5HDImpl, const uint64_t*)

template <typename T>
void Interleave(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& a, const LocalTensor<T>& b,
                int32_t count, OPSMITH_SITE)
{
    opsmith::basic::interleave(false, opsmith::typeOf<T>, low.view, high.view, {&a.view, &b.view, count, count}, site);
}
template <typename T>
void DeInterleave(const LocalTensor<T>& evens, const LocalTensor<T>& odds, const LocalTensor<T>& a,
                  const LocalTensor<T>& b, int32_t count, OPSMITH_SITE)
{
    opsmith::basic::interleave(true, opsmith::typeOf<T>, evens.view, odds.view, {&a.view, &b.view, count, count}, site);
}
template <typename T>
void DeInterleave(const LocalTensor<T>& evens, const LocalTensor<T>& odds, const LocalTensor<T>& a, int32_t count,
                  OPSMITH_SITE)
{
    opsmith::basic::interleave(true, opsmith::typeOf<T>, evens.view, odds.view, {&a.view, &a.view, count, 0}, site);
}

// Each block becomes the padding that would stand on its left or its right.
template <typename T>
void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& a, uint8_t mode, bool isRight, uint32_t count,
                   OPSMITH_SITE)
{
    opsmith::basic::mirrorBlocks(OPSMITH_PACKED_dst, OPSMITH_PACKED_a, mode, isRight, opsmith::first(count), site);
}
template <typename T, bool isSetMask = true>
void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& a, uint8_t mode, bool isRight, opsmith::Mask mask,
                   int64_t repeats, const UnaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::basic::mirrorBlocks(OPSMITH_UNARY_dst, OPSMITH_UNARY_a, mode, isRight,
                                 opsmith::repeated(mask, repeats, isSetMask), site);
}

}  // namespace AscendC
