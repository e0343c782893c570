// The work buffers and the tiling of the softmax family.
#pragma once
#include "opsmith/library_tiling/tiling_classes.h"
#include "opsmith/softmax_tiling.h"

namespace opsmith {
namespace work {

template <typename Plain, typename Tiling>
void splitSoftmax(const Source& x, int64_t floatsInRow, int64_t workBytes, Tiling& tiling)
{
    deliver(softmaxTiling<Plain>(x, x.perBlock(), evenRows(x, rowsInPass(x, floatsInRow, workBytes))), tiling);
}

inline FlashOptions flashOptions(uint32_t sumSize, bool isUpdate, bool isBasicBlock, bool isCompact)
{
    return {sumSize == FLOAT ? FLOAT : 2, isUpdate, isBasicBlock, isCompact};
}

inline bool isBasicBlock(uint32_t columns, uint32_t tailRows, uint32_t typeSize)
{
    return !tailRows && columns * typeSize >= REPEAT && columns < 2048 && columns % FLOATS_IN_REPEAT == 0;
}

}  // namespace work
}  // namespace opsmith

namespace AscendC {

#define OPSMITH_WHOLE_SOFTMAX_TILING(Name)                                                               \
    OPSMITH_MAX_AND_MIN(Name, (OPSMITH_SHAPE, bool), ofSoftmax(sourceOf(shape, typeSize), arch()))       \
    template <typename Tiling>                                                                           \
    void Name##TilingFunc(OPSMITH_SHAPE, uint32_t workBytes, Tiling& tiling)                             \
    {                                                                                                    \
        const auto x = opsmith::work::sourceOf(shape, typeSize);                                         \
        opsmith::work::splitSoftmax<::Name##Tiling>(x, opsmith::work::softmaxRow(x), workBytes, tiling); \
    }
OPSMITH_WHOLE_SOFTMAX_TILING(SoftMax)
OPSMITH_WHOLE_SOFTMAX_TILING(LogSoftMax)

// `variant` is isUpdate for the first, and isFront for the second.
#define OPSMITH_SOFTMAX_VARIANTS(Name, sizeOf, rowOf)                                                                  \
    OPSMITH_MAX_AND_MIN(Name, (OPSMITH_SHAPE, bool variant, bool), sizeOf(sourceOf(shape, typeSize), variant, arch())) \
    template <typename Tiling>                                                                                         \
    void Name##TilingFunc(OPSMITH_SHAPE, uint32_t workBytes, Tiling& tiling, bool variant = false)                     \
    {                                                                                                                  \
        const auto x = opsmith::work::sourceOf(shape, typeSize);                                                       \
        opsmith::work::splitSoftmax<::SoftMaxTiling>(x, opsmith::work::rowOf(x, variant), workBytes, tiling);          \
    }
OPSMITH_SOFTMAX_VARIANTS(SoftMaxFlash, ofFlash, flashRow)
OPSMITH_SOFTMAX_VARIANTS(SoftMaxGrad, ofSoftmaxGrad, softmaxGradRow)

OPSMITH_MAX_AND_MIN(SoftMaxFlashV2,
                    (OPSMITH_SHAPE, uint32_t sumSize, bool isUpdate, bool isBasic = false, bool isCompact = false),
                    ofFlashV2(sourceOf(shape, typeSize), flashOptions(sumSize, isUpdate, isBasic, isCompact), arch()))

template <typename Tiling>
void SoftMaxFlashV2TilingFunc(OPSMITH_SHAPE, uint32_t sumSize, uint32_t workBytes, Tiling& tiling, bool isUpdate,
                              bool isBasic = false, bool isCompact = false)
{
    using namespace opsmith::work;
    const Source x = sourceOf(shape, typeSize);
    const FlashOptions flash = flashOptions(sumSize, isUpdate, isBasic, isCompact);
    deliver(softmaxTiling<::SoftMaxTiling>(x, flash.perBlock(), flashV2Rows(x, flash, workBytes)), tiling);
}

OPSMITH_MAX_MIN(SoftMaxFlashV3, (OPSMITH_SHAPE, uint32_t, OPSMITH_MOST_AND_LEAST, bool isUpdate, bool = false),
                ofFlashV3(sourceOf(shape, typeSize), isUpdate, arch()))

template <typename Tiling>
void SoftMaxFlashV3TilingFunc(OPSMITH_SHAPE, uint32_t, uint32_t workBytes, Tiling& tiling, bool, bool = false)
{
    using namespace opsmith::work;
    const Source x = sourceOf(shape, typeSize);
    deliver(softmaxTiling<::SoftMaxTiling>(x, FLOATS_IN_BLOCK, rowsInPass(x, flashV3Row(x), workBytes)), tiling);
}

inline bool IsBasicBlockInSoftMax(const ::SoftMaxTiling& tiling, uint32_t typeSize = 2)
{
    return opsmith::work::isBasicBlock(tiling.srcK, tiling.tailM, typeSize);
}
inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t typeSize = 2)
{
    return opsmith::work::isBasicBlock(tiling.get_srcK(), tiling.get_tailM(), typeSize);
}

}  // namespace AscendC
