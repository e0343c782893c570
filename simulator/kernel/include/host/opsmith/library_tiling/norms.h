// The work buffers and the tiling of the norms.
#pragma once
#include "opsmith/layer_sizes.h"
#include "opsmith/library_tiling/tiling_classes.h"

namespace opsmith {
namespace work {

// A shape of [B, S, H], after which may come H without its padding.
inline Source tokensOf(const ge::Shape& shape, uint32_t typeSize, bool isReused = false)
{
    return sourceOf(ge::Shape({axisOf(shape, 0), axisOf(shape, 1), axisOf(shape, 2)}), typeSize, isReused);
}

// A shape of [N, C, H, W], in which each channel is padded to whole blocks.
inline Source groupsIn(const ge::Shape& shape, uint32_t typeSize, bool isReused, uint32_t groups)
{
    Source x = sourceOf(shape, typeSize, isReused);
    const int64_t channel = roundUp(axisOf(shape, 2) * axisOf(shape, 3), x.perBlock());
    x.rows = axisOf(shape, 0) * groups;
    x.columns = axisOf(shape, 1) / larger(groups, 1) * channel;
    return x;
}

inline Source batchOf(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t typeSize)
{
    return sourceOf(ge::Shape({axisOf(unpadded, 0), axisOf(shape, 1) * axisOf(shape, 2)}), typeSize);
}

inline bool hasAlignedRows(const Source& x) { return x.count() > 0 && x.columns % x.perBlock() == 0; }

inline bool isPaddedFrom(const ge::Shape& shape, const ge::Shape& unpadded)
{
    return axisOf(shape, 0) == axisOf(unpadded, 0) && axisOf(shape, 1) == axisOf(unpadded, 1) &&
           axisOf(unpadded, 2) > 0 && axisOf(unpadded, 2) <= axisOf(shape, 2);
}

template <typename Plain>
Plain withTokens(const ge::Shape& shape, int64_t unpadded)
{
    Plain tiling;
    tiling.bLength = axisOf(shape, 0);
    tiling.sLength = axisOf(shape, 1);
    tiling.hLength = axisOf(shape, 2);
    tiling.originalHLength = unpadded;
    return tiling;
}

// False if not even one row fits. `kept` is the bytes that hold each row's moments throughout.
template <typename Plain>
bool splitRows(Plain& tiling, const Source& x, int64_t copies, int64_t kept, int64_t workBytes)
{
    const int64_t rows = smaller((workBytes - kept) / FLOAT / copies / larger(x.columns, 1), x.rows);
    if (rows <= 0) return false;
    tiling.inputXSize = x.count();
    tiling.meanVarSize = x.rows;
    tiling.numberOfTmpBuf = copies;
    tiling.tmpBufSize = workBytes / FLOAT;
    tiling.loopRound = x.rows / rows;
    tiling.meanVarRoundSize = rows;
    tiling.oneTmpSize = tiling.inputRoundSize = rows * x.columns;
    tiling.meanVarTailSize = x.rows % rows;
    tiling.inputTailSize = tiling.meanVarTailSize * x.columns;
    tiling.meanVarTailPos = x.rows - x.rows % rows;
    tiling.inputTailPos = tiling.meanVarTailPos * x.columns;
    return true;
}

template <typename Plain>
bool splitMoments(Plain& tiling, const Source& x, int64_t workBytes)
{
    const bool fits = splitRows(tiling, x, copiesOfNorm(x), x.isFloat() ? 0 : 2 * floatBlocks(x.rows), workBytes);
    tiling.bshCurLength = tiling.inputRoundSize;
    tiling.bsCurLength = tiling.meanVarRoundSize;
    return fits;
}

template <typename Plain, typename Tiling>
bool tileLayerNorm(const ge::Shape& shape, int64_t unpadded, const Source& x, int64_t workBytes, Tiling& tiling)
{
    Plain plain = withTokens<Plain>(shape, unpadded);
    plain.lastDimValueBack = 1.0f / unpadded;
    const bool fits = splitMoments(plain, x, workBytes);
    if (fits) deliver(plain, tiling);
    return fits;
}

}  // namespace work
}  // namespace opsmith

namespace AscendC {

#define OPSMITH_REUSABLE OPSMITH_SHAPE, bool isReused
#define OPSMITH_TO_TILE const ge::Shape &shape, uint32_t workBytes, uint32_t typeSize, bool isReused
#define OPSMITH_PADDED_TO_TILE const ge::Shape &shape, const ge::Shape &unpadded, uint32_t workBytes, uint32_t typeSize

OPSMITH_MAX_MIN(LayerNorm, (OPSMITH_REUSABLE, OPSMITH_MOST_AND_LEAST), ofMoments(tokensOf(shape, typeSize, isReused)))
OPSMITH_MAX_MIN(LayerNorm, (OPSMITH_SHAPE, bool, bool givesRstd, bool, OPSMITH_MOST_AND_LEAST),
                ofRowNorm(sourceOf(shape, typeSize), givesRstd, arch()))
OPSMITH_MAX_MIN(Normalize,
                (const ge::Shape& shape, uint32_t gammaSize, uint32_t typeSize, bool, bool, bool,
                 OPSMITH_MOST_AND_LEAST),
                ofNormalize(sourceOf(shape, typeSize), gammaSize, arch()))
OPSMITH_MAX_MIN(WelfordUpdate, (OPSMITH_SHAPE, uint32_t, bool isReused, bool, OPSMITH_MOST_AND_LEAST),
                ofWelfordUpdate(sourceOf(shape, typeSize, isReused), arch()))
OPSMITH_MAX_MIN(WelfordFinalize, (OPSMITH_SHAPE, bool, OPSMITH_MOST_AND_LEAST),
                ofWelfordFinalize(arch() == ASCEND950 ? sourceOf(shape, typeSize).columns : axisOf(shape, 0), arch()))
OPSMITH_MAX_MIN(GroupNorm, (OPSMITH_REUSABLE, uint32_t groups, OPSMITH_MOST_AND_LEAST),
                ofMoments(groupsIn(shape, typeSize, isReused, groups)))
OPSMITH_MAX_MIN(LayerNormGrad, (OPSMITH_REUSABLE, OPSMITH_MOST_AND_LEAST),
                ofNormGrad(tokensOf(shape, typeSize, isReused), arch()))
OPSMITH_MAX_MIN(LayerNormGradBeta, (OPSMITH_SHAPE, bool, OPSMITH_MOST_AND_LEAST),
                ofNormGradBeta(tokensOf(shape, typeSize)))

// These are false for a shape that is said to be of basic blocks, and is not.

inline bool GetDeepNormMaxMinTmpSize(OPSMITH_REUSABLE, bool isBasic, OPSMITH_MOST_AND_LEAST)
{
    GetLayerNormMaxMinTmpSize(shape, typeSize, isReused, most, least);
    return !isBasic || opsmith::work::hasBasicBlocks(opsmith::work::tokensOf(shape, typeSize));
}

inline bool GetRmsNormMaxMinTmpSize(OPSMITH_SHAPE, OPSMITH_MOST_AND_LEAST, bool isBasic = false)
{
    using namespace opsmith::work;
    const Source x = tokensOf(shape, typeSize);
    answer(ofRmsNorm(x), most, least);
    return !isBasic || (hasBasicBlocks(x) && x.columns < 2048);
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t typeSize, bool,
                                      OPSMITH_MOST_AND_LEAST, bool isBasic = false)
{
    using namespace opsmith::work;
    answer(ofBatchNorm(batchOf(shape, unpadded, typeSize), isBasic), most, least);
    return !isBasic || hasBasicBlocks(batchOf(shape, unpadded, typeSize));
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(OPSMITH_TO_TILE, Tiling& tiling)
{
    using namespace opsmith::work;
    tileLayerNorm<::LayerNormTiling>(shape, axisOf(shape, 3), tokensOf(shape, typeSize, isReused), workBytes, tiling);
}
inline void GetLayerNormNDTillingInfo(OPSMITH_TO_TILE, optiling::LayerNormTiling& tiling)
{
    GetLayerNormNDTilingInfo(shape, workBytes, typeSize, isReused, tiling);
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(OPSMITH_TO_TILE, bool, Tiling& tiling)
{
    using namespace opsmith::work;
    Source x = sourceOf(shape, typeSize, isReused);
    ::LayerNormSeparateTiling plain;
    plain.rLength = x.columns;
    if (arch() == ASCEND950) {
        // A row is summed as its longest power of two and a rest, scaled by a power of two so that it cannot overflow.
        plain.rHeadLength = floorPowerOfTwo(larger(x.columns, FLOATS_IN_REPEAT));
        plain.oneTmpSize = __builtin_ctz(plain.rHeadLength);
        const float scale = plain.rHeadLength * (plain.rHeadLength < x.columns ? 2 : 1);
        plain.k2Rec = 1 / scale;
        plain.k2RRec = scale / x.columns;
    } else {
        plain.aLength = x.rows;
        plain.rValueBack = 1.0f / x.columns;
        x.columns = roundUp(x.columns, x.perBlock());
        if (!splitRows(plain, x, 2, floatBlocks(x.rows), workBytes)) return;
        plain.arCurLength = plain.inputRoundSize;
        plain.aCurLength = plain.meanVarRoundSize;
    }
    deliver(plain, tiling);
}

template <typename Tiling>
bool GetDeepNormTilingInfo(OPSMITH_PADDED_TO_TILE, bool isReused, bool isBasic, Tiling& tiling)
{
    using namespace opsmith::work;
    const Source x = tokensOf(shape, typeSize, isReused);
    uint32_t most, least;
    return GetDeepNormMaxMinTmpSize(shape, typeSize, isReused, isBasic, most, least) && workBytes >= least &&
           hasAlignedRows(x) && isPaddedFrom(shape, unpadded) && x.columns <= 2040 &&
           (!isBasic || axisOf(unpadded, 2) == x.columns) &&
           tileLayerNorm<::DeepNormTiling>(shape, axisOf(unpadded, 2), x, workBytes, tiling);
}

template <typename Tiling>
bool GetRmsNormTilingInfo(OPSMITH_PADDED_TO_TILE, Tiling& tiling, bool isBasic = false)
{
    using namespace opsmith::work;
    const Source x = tokensOf(shape, typeSize);
    uint32_t most, least;
    if (!GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasic) || workBytes < least) return false;
    if (shape.GetDimNum() != 3 || !hasAlignedRows(x) || !isPaddedFrom(shape, unpadded)) return false;
    int64_t rows = isBasic ? x.rows : smaller(x.rows, 255);
    while (rows * (least - BLOCK) + floatBlocks(rows) > workBytes) --rows;
    if (isBasic && rows > 8) rows -= rows % 8;
    auto plain = withTokens<::RmsNormTiling>(shape, axisOf(unpadded, 2));
    plain.reciprocalOfHLength = 1.0f / plain.originalHLength;
    plain.mainBsLength = rows;
    plain.mainBsLengthAlign = roundUp(rows, 8);
    plain.mainBshLength = rows * x.columns;
    plain.loopRound = x.rows / rows;
    plain.inputTailPos = plain.loopRound * plain.mainBshLength;
    plain.tailBsLength = x.rows % rows;
    plain.tailBshLength = plain.tailBsLength * x.columns;
    deliver(plain, tiling);
    return true;
}

template <typename Tiling>
bool GetBatchNormNDTilingInfo(OPSMITH_PADDED_TO_TILE, bool isReused, Tiling& tiling, bool isBasic = false)
{
    using namespace opsmith::work;
    const Source x = batchOf(shape, unpadded, typeSize);
    uint32_t most, least;
    if (!GetBatchNormMaxMinTmpSize(shape, unpadded, typeSize, isReused, most, least, isBasic)) return false;
    if (shape.GetDimNum() != 3 || !hasAlignedRows(x) || workBytes < least) return false;
    ::BatchNormTiling plain;
    plain.originalBLength = x.rows;
    plain.meanVarSize = x.columns;
    plain.firstDimValueBack = 1.0f / x.rows;
    plain.tmpBufSize = workBytes / opsmith::work::FLOAT;
    deliver(plain, tiling);
    return true;
}

template <typename Tiling>
void GetGroupNormNDTilingInfo(OPSMITH_TO_TILE, uint32_t groups, Tiling& tiling)
{
    using namespace opsmith::work;
    const Source x = groupsIn(shape, typeSize, isReused, groups);
    ::GroupNormTiling plain;
    plain.n = axisOf(shape, 0);
    plain.c = axisOf(shape, 1);
    plain.hw = axisOf(shape, 2) * axisOf(shape, 3);
    plain.g = groups;
    plain.d = plain.c / larger(groups, 1);
    plain.hwAlignSize = roundUp(plain.hw, x.perBlock());
    plain.dhwAlignSize = x.columns;
    plain.factor = 1.0f / (plain.d * plain.hw);
    if (splitMoments(plain, x, workBytes)) deliver(plain, tiling);
}

template <typename Tiling>
void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t workBytes, uint32_t, bool, Tiling& tiling)
{
    using namespace opsmith::work;
    auto plain = withTokens<::LayerNormGradTiling>(shape, axisOf(shape, 3));
    plain.stackBufferSize = workBytes;
    deliver(plain, tiling);
}

template <typename Tiling>
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t workBytes, uint32_t, bool, Tiling& tiling)
{
    using namespace opsmith::work;
    auto plain = withTokens<::LayerNormGradBetaTiling>(shape, axisOf(shape, 3));
    plain.stackBufferSize = workBytes / opsmith::work::FLOAT;
    plain.bsLength = plain.bLength * plain.sLength;
    plain.bshLength = plain.bsLength * plain.hLength;
    deliver(plain, tiling);
}

}  // namespace AscendC
