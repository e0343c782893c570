// The softmax family. The shape is given with the call, or else is the source's ShapeInfo.
#pragma once
#include "opsmith/abi/layers.h"
#include "opsmith/library/forms.h"
#include "opsmith/softmax_tiling.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool checks, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(mode)
    {
    }
    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;
};
constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};
struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375;
};

}  // namespace AscendC

namespace opsmith {

template <typename T, typename Tiling>
layers::Rows softmaxRows(const LocalTensor<T>& source, const Tiling& tiling, const AscendC::SoftMaxShapeInfo& given,
                         bool isNz = false)
{
    if (given.srcM && given.srcK) return {given.srcM, given.srcK, given.oriSrcK, isNz};
    const AscendC::ShapeInfo info = source.GetShapeInfo();
    if (!info.shapeDim) return {tiling.srcM, tiling.srcK, tiling.srcK, isNz};
    const int64_t pitch = info.shape[info.shapeDim - 1];
    return {pitch ? int64_t(GetShapeSize(info)) / pitch : 0, pitch,
            info.originalShapeDim ? info.originalShape[info.originalShapeDim - 1] : pitch, isNz};
}

}  // namespace opsmith

namespace AscendC {

// `U` is the dtype of the sums and maxima, which may be float32 beside a float16 source.
#define OPSMITH_SOFTMAX_CONFIG const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define OPSMITH_SOFTMAX_OPTIONS OPSMITH_REUSE, bool isBasicBlock = false, bool isNz = false, OPSMITH_SOFTMAX_CONFIG
#define OPSMITH_SUM_MAX_SRC const LocalTensor<U>&sum, const LocalTensor<U>&max, const LocalTensor<T>&src
#define OPSMITH_OLD_SUM_MAX const LocalTensor<U>&oldSum, const LocalTensor<U>&oldMax
#define OPSMITH_SOFTMAX_SHAPE const SoftMaxShapeInfo &shape = {}, OPSMITH_SITE
#define OPSMITH_SOFTMAX_ROWS opsmith::softmaxRows(src, tiling, shape, isNz)
#define OPSMITH_SOFTMAX(form, rows, ...)                                                                   \
    using opsmith::packed;                                                                                 \
    const opsmith::layers::Softmax call = {opsmith::layers::Softmax::form, rows, packed(dst), packed(src), \
                                           __VA_ARGS__};                                                   \
    opsmith::layers::softmax(request, call)

#define OPSMITH_WHOLE_SOFTMAX(Name, form)                                       \
    OPSMITH_WORK_FORMS(Name, (typename T, OPSMITH_SOFTMAX_OPTIONS, typename U), \
                       (const LocalTensor<T>& dst, OPSMITH_SUM_MAX_SRC),        \
                       (const SoftMaxTiling& tiling, OPSMITH_SOFTMAX_SHAPE),    \
                       OPSMITH_SOFTMAX(form, OPSMITH_SOFTMAX_ROWS, packed(sum), packed(max)))
OPSMITH_WHOLE_SOFTMAX(SoftMax, PLAIN)
OPSMITH_WHOLE_SOFTMAX(SimpleSoftMax, SIMPLE)
OPSMITH_WORK_FORMS(SoftMax, (typename T, OPSMITH_REUSE, bool isBasicBlock = false, OPSMITH_SOFTMAX_CONFIG),
                   (const LocalTensor<T>& dst, const LocalTensor<T>& src),
                   (const SoftMaxTiling& tiling, OPSMITH_SOFTMAX_SHAPE),
                   OPSMITH_SOFTMAX(PLAIN, opsmith::softmaxRows(src, tiling, shape), {}, {}))
OPSMITH_FORM(LogSoftMax, (typename T, OPSMITH_REUSE, bool isNz = false),
             (const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
              const LocalTensor<T>& src, opsmith::WorkBuffer work, const LogSoftMaxTiling& tiling,
              OPSMITH_SOFTMAX_SHAPE),
             &work.view, OPSMITH_SOFTMAX(LOGARITHM, OPSMITH_SOFTMAX_ROWS, packed(sum), packed(max)))

// The online forms take one tile of columns at a time.

#define OPSMITH_FLASH_OPERANDS OPSMITH_SUM_MAX_SRC, const LocalTensor<T>&correction, OPSMITH_OLD_SUM_MAX
#define OPSMITH_FLASH_STATE packed(sum), packed(max), isUpdate, packed(correction), packed(oldSum), packed(oldMax)
OPSMITH_WORK_FORMS(SoftmaxFlash, (typename T, OPSMITH_REUSE, bool isBasicBlock = false, typename U),
                   (const LocalTensor<T>& dst, OPSMITH_FLASH_OPERANDS),
                   (const SoftMaxTiling& tiling, bool isUpdate = false, OPSMITH_SOFTMAX_SHAPE),
                   OPSMITH_SOFTMAX(FLASH, opsmith::softmaxRows(src, tiling, shape), OPSMITH_FLASH_STATE))

#define OPSMITH_FLASH_V2(leading, ownMax)                                                                        \
    OPSMITH_WORK_FORMS(SoftmaxFlashV2, (typename T, bool isUpdate = false, OPSMITH_SOFTMAX_OPTIONS, typename U), \
                       (OPSMITH_UNWRAP leading, OPSMITH_FLASH_OPERANDS),                                         \
                       (const SoftMaxTiling& tiling, OPSMITH_SOFTMAX_SHAPE),                                     \
                       OPSMITH_SOFTMAX(FLASH_V2, OPSMITH_SOFTMAX_ROWS, OPSMITH_FLASH_STATE, isBasicBlock,        \
                                       config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC, ownMax))
OPSMITH_FLASH_V2((const LocalTensor<T>& dst), {})
OPSMITH_FLASH_V2((const LocalTensor<T>& dst, const LocalTensor<U>& tileMax), packed(tileMax))

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t typeSize, uint32_t sumSize,
                                                 uint32_t workBytes, bool isUpdate = false, bool isBasicBlock = false,
                                                 bool isNz = false, bool isCompact = false)
{
    using namespace opsmith::work;
    const Source x = {shape.srcM, shape.srcK, typeSize, false};
    const FlashOptions flash = {sumSize, isUpdate, isBasicBlock, isCompact};
    return softmaxTiling<SoftMaxTiling>(x, flash.perBlock(), flashV2Rows(x, flash, workBytes));
}
// No part of the reference, but the vendor's attention kernels call it.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t rows, uint32_t columns, uint32_t typeSize,
                                                     uint32_t sumSize, uint32_t workFloats, bool isUpdate = false,
                                                     bool isBasicBlock = false, bool isNz = false,
                                                     bool isCompact = false)
{
    return SoftMaxFlashV2TilingFunc({rows, columns}, typeSize, sumSize, workFloats * sizeof(float), isUpdate,
                                    isBasicBlock, isNz, isCompact);
}

OPSMITH_WORK_FORMS(SoftmaxFlashV3, (typename T, typename U, bool isUpdate = false, OPSMITH_SOFTMAX_OPTIONS),
                   (const LocalTensor<T>& dst, const LocalTensor<U>& mean, OPSMITH_SUM_MAX_SRC,
                    const LocalTensor<T>& correction, const LocalTensor<U>& oldMean, OPSMITH_OLD_SUM_MAX),
                   (const SoftMaxTiling&, const SoftMaxParams& params, OPSMITH_SITE), using opsmith::packed;
                   opsmith::layers::shiftedSoftmax(request,
                                                   {opsmith::layers::Softmax::FLASH_V2,
                                                    {params.srcM, params.srcK, params.oriSrcK},
                                                    packed(dst),
                                                    packed(src),
                                                    OPSMITH_FLASH_STATE},
                                                   {packed(mean), packed(oldMean), params.loopCnt, params.splitMeanCnt,
                                                    params.alpha}))

// Gradients. The front part is only each row's sum of grad * src.

#define OPSMITH_GRAD_OPERANDS const LocalTensor<T>&dst, const LocalTensor<T>&grad, const LocalTensor<T>&src
#define OPSMITH_SOFTMAX_GRAD(isFront) \
    opsmith::layers::softmaxGrad(request, OPSMITH_SOFTMAX_ROWS, opsmith::packed(dst), grad.view, src.view, isFront)
OPSMITH_WORK_FORMS(SoftmaxGrad, (typename T, OPSMITH_REUSE, bool isNz = false), (OPSMITH_GRAD_OPERANDS),
                   (const SoftMaxTiling& tiling, bool isFront = false, OPSMITH_SOFTMAX_SHAPE),
                   OPSMITH_SOFTMAX_GRAD(isFront))
OPSMITH_WORK_FORMS(SoftmaxGradFront, (typename T, bool isBasicBlock = false, bool isNz = false),
                   (OPSMITH_GRAD_OPERANDS), (const SoftMaxTiling& tiling, OPSMITH_SOFTMAX_SHAPE),
                   OPSMITH_SOFTMAX_GRAD(true))

template <typename T, typename U, bool isNz = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& dst, const LocalTensor<U>& max, uint32_t from, T to,
                      const SoftMaxShapeInfo& shape, OPSMITH_SITE)
{
    return opsmith::layers::adjustSoftmax({"AdjustSoftMaxRes", nullptr, false, site},
                                          {shape.srcM, shape.srcK, shape.srcK, isNz}, opsmith::packed(dst),
                                          opsmith::packed(max), stepSizeMode != 0, from, opsmith::scalarOperand(to));
}

}  // namespace AscendC
