// The work buffers of the quantising calls.
#pragma once
#include "opsmith/layer_sizes.h"
#include "opsmith/library_tiling/sizes.h"

namespace opsmith {
namespace work {

inline bool isFloat4(ge::DataType type) { return type == ge::DT_FLOAT4_E2M1 || type == ge::DT_FLOAT4_E1M2; }

inline Size ofAntiQuant(const ge::Shape& shape, const ge::Shape& scaleShape, bool isTransposed, ge::DataType from,
                        ge::DataType to)
{
    const int64_t scales = sourceOf(scaleShape, 1).count();
    if (isFloat4(from)) return exactly(isTransposed ? 2 * roundUp(scales, 32) : 0);
    return to == ge::DT_FLOAT16 ? Size{} : ofAntiQuant(sourceOf(shape, 1), scales, isTransposed);
}

}  // namespace work
}  // namespace opsmith

namespace AscendC {

#define OPSMITH_QUANT_SIZES(Quant, Dequant)                                                                     \
    OPSMITH_MAX_MIN(Quant, (OPSMITH_SHAPE, OPSMITH_MOST_AND_LEAST), ofQuant(sourceOf(shape, typeSize).count())) \
    OPSMITH_MAX_MIN(Dequant, (OPSMITH_SHAPE, OPSMITH_MOST_AND_LEAST), ofDequant(sourceOf(shape, typeSize)))     \
    inline void Get##Quant##TmpBufferFactorSize(OPSMITH_COPIES_AND_EXTRA) { copies = 2, extra = 0; }            \
    inline void Get##Dequant##TmpBufferFactorSize(const ge::Shape& shape, OPSMITH_COPIES_AND_EXTRA)             \
    {                                                                                                           \
        const bool isMatrix = shape.GetDimNum() == 2;                                                           \
        copies = isMatrix ? 1 : 2, extra = 72 + (isMatrix ? shape.GetDim(1) : 0);                               \
    }
OPSMITH_QUANT_SIZES(AscendQuant, AscendDequant)
OPSMITH_QUANT_SIZES(Quantize, Dequantize)

#define OPSMITH_ANTIQUANT \
    const ge::Shape &shape, const ge::Shape &scales, bool isTransposed, ge::DataType from, ge::DataType to
OPSMITH_MAX_AND_MIN(AscendAntiQuant, (OPSMITH_ANTIQUANT), ofAntiQuant(shape, scales, isTransposed, from, to))
OPSMITH_MAX_MIN(AscendAntiQuant, (OPSMITH_ANTIQUANT, OPSMITH_MOST_AND_LEAST),
                ofAntiQuant(shape, scales, isTransposed, from, to))

inline void GetAscendAntiQuantTmpBufferFactorSize(OPSMITH_ANTIQUANT, OPSMITH_COPIES_AND_EXTRA)
{
    using namespace opsmith::work;
    const bool copiesSource = sourceOf(scales, 1).count() == 1 && !isFloat4(from) && to != ge::DT_FLOAT16;
    copies = copiesSource ? 1 : 0;
    extra = copiesSource ? 0 : ofAntiQuant(shape, scales, isTransposed, from, to).least;
}

OPSMITH_MAX_MIN(AntiQuantize,
                (const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType, OPSMITH_MOST_AND_LEAST), Size{})
inline void GetAntiQuantizeTmpBufferFactorSize(const ge::Shape&, const ge::Shape&, ge::DataType, ge::DataType,
                                               OPSMITH_COPIES_AND_EXTRA)
{
    copies = extra = 0;
}

}  // namespace AscendC
