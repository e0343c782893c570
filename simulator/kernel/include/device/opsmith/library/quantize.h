// Quantising is x * scale + offset, dequantising is x * scale, and antiquantising is (x + offset) * scale.
#pragma once
#include "opsmith/abi/layers.h"
#include "opsmith/library/forms.h"

namespace opsmith {

// `axis` is the one along which a group runs.
template <typename Policy, typename Params>
layers::Groups groupsOf(Policy policy, const Params& shape, int axis)
{
    if (policy == Policy::PER_TOKEN) return {1, shape.n};
    if (policy != Policy::PER_GROUP) return {shape.m, 1};
    return axis ? layers::Groups{1, shape.groupSize} : layers::Groups{shape.groupSize, 1};
}

inline layers::Rows rowsOf(int64_t count, int64_t columns) { return {columns ? count / columns : 1, columns, columns}; }

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_DST_SRC const LocalTensor<Dst>&dst, const LocalTensor<Src>&src
#define OPSMITH_SCALING(direction, rows, groups, offset, ...)                                                 \
    opsmith::layers::scale(request, {opsmith::layers::Scaling::direction, rows, groups, opsmith::packed(dst), \
                                     opsmith::packed(src), opsmith::operandOf(scale), offset, __VA_ARGS__})

// The older forms, for a whole tensor or for each channel.

struct AscendQuantConfig {
    constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t workSize,
                                bool hasOffset = false, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : calcCount(count),
          offsetCount(offsets),
          scaleCount(scales),
          workLocalSize(workSize),
          hasOffset(hasOffset),
          kDim(axis),
          roundMode(mode)
    {
    }
    constexpr AscendQuantConfig(bool hasOffset, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : AscendQuantConfig(0, 0, 0, 0, hasOffset, axis, mode)
    {
    }
    uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
    bool hasOffset;
    int32_t kDim;
    RoundMode roundMode;
};
constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {false};

#define OPSMITH_QUANT_FORM(types, Dst, arguments, total, channels)                                                   \
    OPSMITH_WORK_FORMS(AscendQuant, types, (const LocalTensor<Dst>& dst, const LocalTensor<T>& src),                 \
                       (OPSMITH_UNWRAP arguments, OPSMITH_SITE), const auto rows = opsmith::rowsOf(total, channels); \
                       OPSMITH_SCALING(QUANTIZE, rows, (opsmith::layers::Groups{rows.count, 1}),                     \
                                       opsmith::operandOf(offset), true, true))
#define OPSMITH_SCALES const LocalTensor<T>& scale
#define OPSMITH_QUANT_FORMS(types, Dst)                                                                             \
    OPSMITH_QUANT_FORM(types, Dst, (float scale, float offset, uint32_t count), count, count)                       \
    OPSMITH_QUANT_FORM(types, Dst, (float scale, float offset), src.GetSize(), src.GetSize())                       \
    OPSMITH_QUANT_FORM(types, Dst, (OPSMITH_SCALES, T offset, uint32_t channels, uint32_t count), count, channels)  \
    OPSMITH_QUANT_FORM(types, Dst, (OPSMITH_SCALES, T offset), src.GetSize(), scale.GetSize())                      \
    OPSMITH_QUANT_FORM(types, Dst,                                                                                  \
                       (OPSMITH_SCALES, const LocalTensor<T>& offset, uint32_t channels, uint32_t, uint32_t count), \
                       count, channels)                                                                             \
    OPSMITH_QUANT_FORM(types, Dst, (OPSMITH_SCALES, const LocalTensor<T>& offset), src.GetSize(), scale.GetSize())
OPSMITH_QUANT_FORMS((typename T, OPSMITH_REUSE, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG), int8_t)
#if __NPU_ARCH__ == 3510
OPSMITH_QUANT_FORMS((typename Dst, typename T, OPSMITH_REUSE), Dst)
#endif

enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
    uint32_t m, n, calCount;
};
struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace opsmith {

// One long row may stand for many rows of calCount.
template <typename Dst>
layers::Rows dequantRows(const AscendC::DequantParams& shape, AscendC::DeQuantMode mode)
{
    const bool folds = mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && shape.calCount &&
                       shape.calCount * sizeof(Dst) % AscendC::ONE_BLK_SIZE == 0 && shape.n % shape.calCount == 0;
    return folds ? rowsOf(shape.n, shape.calCount) : layers::Rows{shape.m, shape.n, shape.calCount};
}

struct GroupedRows {
    layers::Rows rows;
    layers::Groups groups;
};

// The source is [K, N], or [N, K] if it is transposed. Groups run along K.
template <typename Src, typename Scale>
GroupedRows antiquantShape(const LocalTensor<Src>& source, const Scale& scale, int64_t k, bool isTransposed,
                           const AscendC::AntiQuantShapeInfo& given)
{
    int64_t n = k ? source.GetSize() / k : 0, groups = 1;
    if constexpr (std::is_same_v<Scale, LocalTensor<fp8_e8m0_t>>) {
        groups = (k + 31) / 32;
    } else if constexpr (!std::is_convertible_v<Scale, float>) {
        const AscendC::ShapeInfo info = scale.GetShapeInfo();
        const uint32_t height = given.scaleHeight ? given.scaleHeight : info.shapeDim == 2 ? info.shape[0] : 0;
        const uint32_t width = given.scaleWidth ? given.scaleWidth : info.shapeDim == 2 ? info.shape[1] : 0;
        if (height && width) {
            n = isTransposed ? height : width;
            groups = isTransposed ? width : height;
        } else if (n && scale.GetSize() > n) {
            groups = scale.GetSize() / n;
        }
    }
    if (isTransposed) return {{n, k, k}, {1, groups ? k / groups : 0}};
    return {{k, n, n}, {groups ? k / groups : 0, 1}};
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_DEQUANT_FORM(ScaleType, after, shape)                                                                 \
    OPSMITH_WORK_FORMS(AscendDequant,                                                                                 \
                       (typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW),       \
                       (const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const ScaleType& scale), after, \
                       const auto rows = opsmith::dequantRows<Dst>(shape, mode);                                      \
                       OPSMITH_SCALING(DEQUANTIZE, rows, (opsmith::layers::Groups{rows.count, 1}), {}, false, true))
#define OPSMITH_BY_CHANNEL(count) \
    (DequantParams{scale.GetSize() ? count / scale.GetSize() : 0, scale.GetSize(), scale.GetSize()})
OPSMITH_DEQUANT_FORM(LocalTensor<Scale>, (DequantParams params, OPSMITH_SITE), params)
OPSMITH_DEQUANT_FORM(LocalTensor<Scale>, (uint32_t count, OPSMITH_SITE), OPSMITH_BY_CHANNEL(count))
OPSMITH_DEQUANT_FORM(LocalTensor<Scale>, (OPSMITH_SITE), OPSMITH_BY_CHANNEL(src.GetSize()))
OPSMITH_DEQUANT_FORM(Scale, (DequantParams params, OPSMITH_SITE), params)

#define OPSMITH_ANTIQUANT_FORM(operands, ...)                                                         \
    OPSMITH_WORK_FORMS(AscendAntiQuant, (typename Src, typename Dst, bool isTransposed),              \
                       (OPSMITH_DST_SRC, OPSMITH_UNWRAP operands),                                    \
                       (uint32_t k, const AntiQuantShapeInfo& info = {}, OPSMITH_SITE),               \
                       const auto shape = opsmith::antiquantShape(src, scale, k, isTransposed, info); \
                       OPSMITH_SCALING(ANTIQUANTIZE, shape.rows, shape.groups, __VA_ARGS__, true))
OPSMITH_ANTIQUANT_FORM((const LocalTensor<Dst>& offset, const LocalTensor<Dst>& scale), opsmith::packed(offset), true)
OPSMITH_ANTIQUANT_FORM((Dst offset, Dst scale), opsmith::scalarOperand(offset), true)
OPSMITH_ANTIQUANT_FORM((const LocalTensor<Dst>& scale), {}, false)
OPSMITH_ANTIQUANT_FORM((Dst scale), {}, false)

#if __NPU_ARCH__ == 3510
OPSMITH_ANTIQUANT_FORM((const LocalTensor<fp8_e8m0_t>& scale), {}, false)
#endif

// The forms of ascend950, with a policy. Those called Ascend... count their rows by calCount.

#define OPSMITH_POLICY(Name, ...)                                                                                    \
    enum class Name##Policy : int32_t{__VA_ARGS__ PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP}; \
    struct Name##Param {                                                                                             \
        uint32_t m, n, calCount, groupSize = 0;                                                                      \
    };
OPSMITH_POLICY(AscendQuant, PER_TENSOR, PER_CHANNEL, )
OPSMITH_POLICY(AscendAntiQuant, PER_TENSOR, PER_CHANNEL, )
OPSMITH_POLICY(AscendDeQuant, )
struct AscendDeQuantConfig {
    bool hasOffset;
    int32_t kDim = 1;
};
struct AscendAntiQuantConfig {
    bool hasOffset, isTranspose;
    int32_t kDim = 1;
};

#define OPSMITH_POLICY_TYPES(Name, ...) \
    (typename Dst, typename Src, typename Scale, __VA_ARGS__ const Name##Config& config, const Name##Policy& policy)
#define OPSMITH_BY_POLICY(direction, axis, ...)                                                               \
    OPSMITH_SCALING(direction, opsmith::rowsOf(para.calCount, para.n), opsmith::groupsOf(policy, para, axis), \
                    opsmith::operandOf(offset), __VA_ARGS__)
#define OPSMITH_SCALE_OFFSET const LocalTensor<Scale>&scale, const LocalTensor<Scale>&offset

#if __NPU_ARCH__ == 3510
#define OPSMITH_QUANT_BY_POLICY(...)                                                                       \
    OPSMITH_WORK_FORMS(AscendQuant, OPSMITH_POLICY_TYPES(AscendQuant, OPSMITH_REUSE, ), (OPSMITH_DST_SRC), \
                       (__VA_ARGS__, const AscendQuantParam& para, OPSMITH_SITE),                          \
                       OPSMITH_BY_POLICY(QUANTIZE, config.kDim, config.hasOffset, false, int(config.roundMode)))
OPSMITH_QUANT_BY_POLICY(OPSMITH_SCALE_OFFSET)
OPSMITH_QUANT_BY_POLICY(const LocalTensor<Scale>& scale, Scale offset)
OPSMITH_WORK_FORMS(AscendDequant, OPSMITH_POLICY_TYPES(AscendDeQuant, ), (OPSMITH_DST_SRC, OPSMITH_SCALE_OFFSET),
                   (const AscendDeQuantParam& para, OPSMITH_SITE),
                   OPSMITH_BY_POLICY(DEQUANTIZE, config.kDim, false, false))
OPSMITH_WORK_FORMS(AscendAntiQuant, OPSMITH_POLICY_TYPES(AscendAntiQuant, ), (OPSMITH_DST_SRC, OPSMITH_SCALE_OFFSET),
                   (const AscendAntiQuantParam& para, OPSMITH_SITE),
                   OPSMITH_BY_POLICY(ANTIQUANTIZE, config.kDim != config.isTranspose, config.hasOffset, false))
#endif

#define OPSMITH_UNIFORM(Name)                                                         \
    enum class Name##Policy : int32_t{PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP}; \
    struct Name##Params {                                                             \
        uint32_t m, n, groupSize = 0;                                                 \
    };
OPSMITH_UNIFORM(Quantize)
OPSMITH_UNIFORM(Dequantize)
OPSMITH_UNIFORM(AntiQuantize)
struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;
};
struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    int32_t kDim = 1;
};
struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    int32_t kDim = 1;
};

#define OPSMITH_UNIFORM_TYPES(Name) \
    (const Name##Config& config, typename Dst, typename Src, typename Scale, typename Offset)
#define OPSMITH_ANY_SCALE_OFFSET const Scale &scale, const Offset &offset
#define OPSMITH_BY_CONFIG(direction, ...)                                             \
    OPSMITH_SCALING(direction, (opsmith::layers::Rows{params.m, params.n, params.n}), \
                    opsmith::groupsOf(config.policy, params, config.kDim), opsmith::operandOf(offset), __VA_ARGS__)
OPSMITH_WORK_FORMS(Quantize, OPSMITH_UNIFORM_TYPES(Quantize), (OPSMITH_DST_SRC),
                   (OPSMITH_ANY_SCALE_OFFSET, const QuantizeParams& params, OPSMITH_SITE),
                   OPSMITH_BY_CONFIG(QUANTIZE, config.hasOffset, false, int(config.roundMode)))
OPSMITH_WORK_FORMS(Dequantize, OPSMITH_UNIFORM_TYPES(Dequantize), (OPSMITH_DST_SRC, OPSMITH_ANY_SCALE_OFFSET),
                   (const DequantizeParams& params, OPSMITH_SITE), OPSMITH_BY_CONFIG(DEQUANTIZE, false, false))
OPSMITH_WORK_FORMS(AntiQuantize, OPSMITH_UNIFORM_TYPES(AntiQuantize), (OPSMITH_DST_SRC, OPSMITH_ANY_SCALE_OFFSET),
                   (const AntiQuantizeParams& params, OPSMITH_SITE),
                   OPSMITH_BY_CONFIG(ANTIQUANTIZE, config.hasOffset, false))

}  // namespace AscendC
