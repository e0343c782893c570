// The work buffers and the tiling of the calls that sort, select and rearrange.
#pragma once
#include "opsmith/arrange_sizes.h"
#include "opsmith/library_tiling/tiling_classes.h"

namespace opsmith {
namespace work {

inline int64_t sizeOfType(ge::DataType type) { return larger(ge::GetSizeByDataType(type), 1); }

// Older chips sort region proposals, which are eight elements each.
inline bool sortsRecords() { return arch() == ASCEND910B || arch() == ASCEND950; }

// One of the two sources is a scalar.
inline Size ofSelect(const ge::Shape& a, const ge::Shape& b, const ge::Shape& maskShape, uint32_t maskSize,
                     bool reusesMask)
{
    const Source x = sourceOf(sourceOf(a, 1).count() == 1 ? b : a, 1), mask = sourceOf(maskShape, maskSize);
    const bool copiesMask = !reusesMask && mask.columns != x.columns && mask.columns > 1;
    return ofSelect(x.count(), copiesMask ? x.count() * mask.typeSize : 0);
}

}  // namespace work
}  // namespace opsmith

namespace AscendC {

// CANN's header for the transposes declares these, and tiling code of every kind uses them.
// A program has them from the kernel's headers.
#ifndef OPSMITH_ASCENDC_H
constexpr uint32_t BLOCK_CUBE = 16;
constexpr uint32_t ONE_BLK_SIZE = 32;
constexpr int32_t CUBE_MAX_SIZE = 256;
#endif

#define OPSMITH_SORTED opsmith::work::Platform, uint32_t count, uint32_t typeSize
OPSMITH_ONE_SIZE(GetConcatTmpSize, (OPSMITH_SORTED), sortsRecords() ? 0 : count * 8 * typeSize)
OPSMITH_ONE_SIZE(GetSortTmpSize, (OPSMITH_SORTED), (sortsRecords() ? RECORD : 8 * typeSize) * count)

OPSMITH_MAX_MIN(Sort,
                (const ge::Shape& shape, ge::DataType type, ge::DataType indexType, bool isReused,
                 const SortConfig& config, OPSMITH_MOST_AND_LEAST),
                ofSort(sourceOf(shape, sizeOfType(type), isReused), config.type,
                       config.hasSrcIndex ? sizeOfType(indexType) : 0, config.hasDstIndex))

inline bool GetTopKMaxMinTmpSize(opsmith::work::Platform, int32_t inner, int32_t outer, bool, bool hasIndices,
                                 TopKMode mode, bool isLargest, uint32_t typeSize, OPSMITH_MOST_AND_LEAST)
{
    using namespace opsmith::work;
    // Here CANN counts float16 as float32, and in the tiling it does not.
    const Source x = {outer, inner, arch() == ASCEND310P ? typeSize : opsmith::work::FLOAT, false};
    answer(ofMergeTopK(x, {mode == TopKMode::TOPK_NSMALL, hasIndices, isLargest}, arch()), most, least);
    return true;
}

inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool isReused, bool hasIndices, TopKMode mode,
                                 bool isLargest, ge::DataType type, const TopKConfig& config, OPSMITH_MOST_AND_LEAST)
{
    using namespace opsmith::work;
    const bool isUnsigned =
        type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
    const TopKOptions options = {mode == TopKMode::TOPK_NSMALL, hasIndices, isLargest};
    answer(ofRadixTopK({outer, inner, sizeOfType(type), isReused}, options, isUnsigned, config.sorted ? k : 0), most,
           least);
    return true;
}

template <typename Tiling>
bool TopKTilingFunc(opsmith::work::Platform, int32_t inner, int32_t outer, int32_t k, uint32_t typeSize,
                    bool hasIndices, TopKMode mode, bool isLargest, Tiling& tiling)
{
    using namespace opsmith::work;
    if (!typeSize) return false;
    const Source x = {outer, inner, typeSize, false};
    const TopKOptions options = {mode == TopKMode::TOPK_NSMALL, hasIndices, isLargest};
    ::TopkTiling plain;
    plain.tmpLocalSize = ofMergeTopK(x, options, arch()).least / typeSize;
    plain.allDataSize = x.count();
    plain.kAlignFourBytes = roundUp(k, 8);
    plain.kAlignTwoBytes = roundUp(k, 16);
    deliver(plain, tiling);
    return true;
}

OPSMITH_MAX_MIN(CumSum, (OPSMITH_SHAPE, bool isLastAxis, bool, OPSMITH_MOST_AND_LEAST),
                ofCumSum(sourceOf(shape, typeSize), isLastAxis))

#define OPSMITH_SELECTED \
    const ge::Shape &a, const ge::Shape &b, uint32_t, const ge::Shape &mask, uint32_t maskSize, bool reusesMask
#define OPSMITH_SELECT_SIZES(Name)                                                            \
    OPSMITH_MAX_AND_MIN(Name, (OPSMITH_SELECTED), ofSelect(a, b, mask, maskSize, reusesMask)) \
    OPSMITH_MAX_MIN(Name, (OPSMITH_SELECTED, OPSMITH_MOST_AND_LEAST), ofSelect(a, b, mask, maskSize, reusesMask))
OPSMITH_SELECT_SIZES(Select)
OPSMITH_SELECT_SIZES(SelectWithBytesMask)

OPSMITH_MAX_MIN(Pad, (OPSMITH_SHAPE, OPSMITH_MOST_AND_LEAST), ofPad(sourceOf(shape, typeSize).count()))
OPSMITH_MAX_MIN(UnPad, (opsmith::work::Platform, OPSMITH_SHAPE, OPSMITH_MOST_AND_LEAST),
                ofUnPad(sourceOf(shape, typeSize).count(), arch()))

template <typename Tiling>
void PadTilingFunc(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t, uint32_t, Tiling& tiling)
{
    using namespace opsmith::work;
    ::PadTiling plain;
    plain.srcHeight = axisOf(shape, 0);
    plain.srcWidth = axisOf(shape, 1);
    plain.srcOriWidth = axisOf(unpadded, 1);
    deliver(plain, tiling);
}

template <typename Tiling>
void UnPadTilingFunc(const ge::Shape& shape, uint32_t, uint32_t, Tiling& tiling)
{
    using namespace opsmith::work;
    ::UnPadTiling plain;
    plain.srcHeight = axisOf(shape, 0);
    plain.srcWidth = axisOf(shape, 1);
    deliver(plain, tiling);
}

// The sizes go where CANN puts them, since kernels also fill this struct by hand. Transpose reads them back.
template <typename Tiling>
void GetTransposeTilingInfo(const ge::Shape& shape, uint32_t, uint32_t typeSize, uint32_t code, Tiling& tiling)
{
    using namespace opsmith::work;
    const auto type = TransposeType(code);
    const int64_t a = axisOf(shape, 0), b = axisOf(shape, 1), c = axisOf(shape, 2), d = axisOf(shape, 3);
    ::ConfusionTransposeTiling plain;
    plain.param0 = sourceOf(shape, typeSize).perBlock();
    plain.param1 = a;
    plain.param2 = b;
    if (type <= TransposeType::TRANSPOSE_NZ2NZ_0213) {
        plain.param3 = roundUp(d, FRACTAL);
        plain.param4 = roundUp(c, FRACTAL);
    } else if (type < TransposeType::TRANSPOSE_ND2ND_ONLY) {
        plain.param3 = d;
        (type == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N ? plain.param7 : plain.param6) = groupsOf(c, FRACTAL);
    } else if (shape.GetDimNum() == 3) {
        plain.param0 = a;
        plain.param1 = b;
        plain.param2 = c;
    } else if (type != TransposeType::TRANSPOSE_ND2ND_ONLY) {
        plain.param0 = 1;
    }
    deliver(plain, tiling);
}
template <typename Tiling>
void GetConfusionTransposeTilingInfo(const ge::Shape& shape, uint32_t workBytes, uint32_t typeSize, uint32_t code,
                                     Tiling& tiling)
{
    GetTransposeTilingInfo(shape, workBytes, typeSize, code, tiling);
}
template <typename Tiling>
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& shape, uint32_t workBytes, uint32_t typeSize, Tiling& tiling)
{
    GetTransposeTilingInfo(shape, workBytes, typeSize, uint32_t(TransposeType::TRANSPOSE_ND2ND_ONLY), tiling);
}

#define OPSMITH_TRANSPOSE_SIZES(Name)                                             \
    OPSMITH_MAX_MIN(Name, (OPSMITH_SHAPE, uint32_t code, OPSMITH_MOST_AND_LEAST), \
                    ofTranspose(TransposeType(code), axisOf(shape, 2), typeSize))
OPSMITH_TRANSPOSE_SIZES(Transpose)
OPSMITH_TRANSPOSE_SIZES(ConfusionTranspose)

inline bool GetTransDataMaxMinTmpSize(opsmith::work::Platform, const ge::Shape& from, const ge::Shape& to, ge::DataType,
                                      const TransDataConfig& config, OPSMITH_MOST_AND_LEAST)
{
    using namespace opsmith::work;
    const ge::Shape& plain = config.srcFormat == DataFormat::NCDHW ? from : to;
    const Volume x = {axisOf(plain, 0), axisOf(plain, 1), axisOf(plain, 2), axisOf(plain, 3) * axisOf(plain, 4)};
    answer(ofTransData(config, x), most, least);
    return plain.GetDimNum() == 5 && (config.srcFormat == DataFormat::NCDHW) != (config.dstFormat == DataFormat::NCDHW);
}

}  // namespace AscendC
