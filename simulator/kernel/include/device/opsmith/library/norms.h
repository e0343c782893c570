// The norms, and Welford's running mean and variance.
#pragma once
#include "opsmith/abi/layers.h"
#include "opsmith/library/forms.h"

namespace opsmith {

template <typename Tiling>
layers::Rows tokenRows(const Tiling& tiling)
{
    return {int64_t(tiling.bLength) * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

template <typename T>
Operand unlessLeftOut(bool isLeftOut, const LocalTensor<T>& tensor)
{
    return isLeftOut ? Operand{} : packed(tensor);
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_NORM_OPERANDS \
    const LocalTensor<T>&dst, const LocalTensor<T>&mean, const LocalTensor<T>&variance, const LocalTensor<T>&src
#define OPSMITH_GAMMA_BETA(T) const LocalTensor<T>&gamma, const LocalTensor<T>&beta
// The operands are written as an argument, between the request and what else the call takes.
#define OPSMITH_NORM(...)                                                                                          \
    opsmith::layers::Norm                                                                                          \
    {                                                                                                              \
        __VA_ARGS__, opsmith::packed(dst), opsmith::packed(mean), opsmith::packed(variance), opsmith::packed(src), \
            opsmith::packed(gamma), opsmith::packed(beta), float(epsilon)                                          \
    }

OPSMITH_WORK_FORMS(LayerNorm, (typename T, OPSMITH_REUSE), (OPSMITH_NORM_OPERANDS, OPSMITH_GAMMA_BETA(T)),
                   (T epsilon, const LayerNormTiling& tiling, OPSMITH_SITE),
                   opsmith::layers::layerNorm(request, OPSMITH_NORM(opsmith::tokenRows(tiling))))

OPSMITH_WORK_FORMS(DeepNorm, (typename T, OPSMITH_REUSE, bool isBasicBlock = false),
                   (OPSMITH_NORM_OPERANDS, const LocalTensor<T>& sublayer, const LocalTensor<T>& beta,
                    const LocalTensor<T>& gamma),
                   (T alpha, T epsilon, const DeepNormTiling& tiling, OPSMITH_SITE),
                   opsmith::layers::deepNorm(request, OPSMITH_NORM(opsmith::tokenRows(tiling)), sublayer.view,
                                             float(alpha)))

OPSMITH_WORK_FORMS(
    BatchNorm, (typename T, OPSMITH_REUSE, bool isBasicBlock = false), (OPSMITH_NORM_OPERANDS, OPSMITH_GAMMA_BETA(T)),
    (T epsilon, const BatchNormTiling& tiling, OPSMITH_SITE),
    opsmith::layers::batchNorm(request, OPSMITH_NORM({tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize}),
                               isBasicBlock))

OPSMITH_WORK_FORMS(
    GroupNorm, (typename T, OPSMITH_REUSE), (OPSMITH_NORM_OPERANDS, OPSMITH_GAMMA_BETA(T)),
    (T epsilon, const GroupNormTiling& tiling, OPSMITH_SITE),
    opsmith::layers::groupNorm(request, OPSMITH_NORM({int64_t(tiling.n) * tiling.c, tiling.hwAlignSize, tiling.hw}),
                               tiling.c, tiling.g))

OPSMITH_WORK_FORMS(
    RmsNorm, (typename T, bool isBasicBlock = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma),
    (T epsilon, const RmsNormTiling& tiling, OPSMITH_SITE), using opsmith::packed;
    opsmith::layers::rmsNorm(
        request, {opsmith::tokenRows(tiling), packed(dst), {}, {}, packed(src), packed(gamma), {}, float(epsilon)}))

// The forms for a matrix of [A, R], whose moments are float32.

struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma)
{
    return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false), NLCFG_NOOPT = GetNormalizeConfig(true, true),
                          NLCFG_NOBETA = GetNormalizeConfig(true, false),
                          NLCFG_NOGAMMA = GetNormalizeConfig(false, true);

#define OPSMITH_ROW_NORM                                                                                    \
    opsmith::layers::Norm                                                                                   \
    {                                                                                                       \
        {para.aLength, para.rLengthWithPadding, para.rLength}, opsmith::packed(dst), opsmith::packed(mean), \
            opsmith::packed(rstd), opsmith::packed(src), opsmith::unlessLeftOut(config.isNoGamma, gamma),   \
            opsmith::unlessLeftOut(config.isNoBeta, beta), epsilon                                          \
    }

OPSMITH_WORK_FORMS(LayerNorm, (typename U, typename T, OPSMITH_REUSE, const LayerNormConfig& config = LNCFG_NORM),
                   (const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
                    const LocalTensor<T>& src, OPSMITH_GAMMA_BETA(U), float epsilon),
                   (const LayerNormPara& para, const LayerNormSeparateTiling&, OPSMITH_SITE),
                   opsmith::layers::rowNorm(request, OPSMITH_ROW_NORM, config.isOutputRstd))

OPSMITH_WORK_FORMS(Normalize, (typename U, typename T, OPSMITH_REUSE, const NormalizeConfig& config = NLCFG_NORM),
                   (const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
                    const LocalTensor<float>& variance, const LocalTensor<T>& src, OPSMITH_GAMMA_BETA(U)),
                   (float epsilon, const NormalizePara& para, OPSMITH_SITE),
                   opsmith::layers::normalize(request, OPSMITH_ROW_NORM, variance.view, config.aLength == 1))

// Gradients.

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

OPSMITH_WORK_FORMS(LayerNormGrad, (typename T, OPSMITH_REUSE),
                   (const LocalTensor<T>& dst, const LocalTensor<T>& normalized, const LocalTensor<T>& grad,
                    const LocalTensor<T>& src, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                    const LocalTensor<T>& gamma),
                   (T epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}, OPSMITH_SITE),
                   using opsmith::packed;
                   opsmith::layers::layerNormGrad(request,
                                                  {opsmith::tokenRows(tiling),
                                                   packed(dst),
                                                   packed(mean),
                                                   packed(variance),
                                                   packed(src),
                                                   packed(gamma),
                                                   {},
                                                   float(epsilon)},
                                                  grad.view, normalized.view))

OPSMITH_WORK_FORMS(LayerNormGradBeta, (typename T, OPSMITH_REUSE),
                   (OPSMITH_GAMMA_BETA(T), const LocalTensor<T>& normalized, const LocalTensor<T>& grad),
                   (const LayerNormGradBetaTiling& tiling, OPSMITH_SITE),
                   opsmith::layers::layerNormGradBeta(request, opsmith::tokenRows(tiling), opsmith::packed(gamma),
                                                      beta.view, normalized.view, grad.view))

// Welford.

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};
struct WelfordUpdateConfig {
    bool isInplace = false;
};
constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec;
#if __NPU_ARCH__ == 3510
    float rRecWithCorrection;
#endif
};
struct WelfordFinalizeConfig {
    bool isCorrection = false;
};
constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {};

#define OPSMITH_WELFORD_OPERANDS(U) \
    const LocalTensor<U>&mean, const LocalTensor<U>&variance, const LocalTensor<U>&oldMean, const LocalTensor<U>&squares

OPSMITH_WORK_FORMS(WelfordUpdate,
                   (typename T, typename U, OPSMITH_REUSE, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
                   (OPSMITH_WELFORD_OPERANDS(U), const LocalTensor<T>& src),
                   (const WelfordUpdateParam& para, OPSMITH_SITE),
                   static_assert(opsmith::typeOf<U> == opsmith::DType::float32, "the means are float32");
                   opsmith::layers::welfordUpdate(request, {mean.view, variance.view}, {oldMean.view, squares.view},
                                                  opsmith::packed(src), para.abLength, para.abComputeLength, para.nRec,
                                                  config.isInplace))

}  // namespace AscendC

namespace opsmith {

inline layers::LaneCounts laneCounts(const AscendC::WelfordFinalizePara& para, const View* counts, bool isCorrected)
{
    float scale = para.rRec;
#if __NPU_ARCH__ == 3510
    if (isCorrected) scale = para.rRecWithCorrection;
#endif
    if (counts || (para.tailCount && para.tailCountLength))
        return {para.abLength, para.headCountLength, para.headCount, para.tailCount, counts, para.rRec, scale};
    return {para.abLength, para.abLength, para.rnLength, 0, nullptr, para.abRec / para.rnLength, scale};
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_WELFORD_FINALIZE(operands, counts)                                                                    \
    OPSMITH_WORK_FORMS(WelfordFinalize,                                                                               \
                       (OPSMITH_REUSE OPSMITH_NEWER_CONFIG(WelfordFinalizeConfig, WFFINALIZE_DEFAULT_CFG)), operands, \
                       (const WelfordFinalizePara& para, OPSMITH_SITE),                                               \
                       opsmith::layers::welfordFinalize(                                                              \
                           request, {mean.view, variance.view}, {oldMean.view, squares.view},                         \
                           opsmith::laneCounts(para, counts, OPSMITH_CONFIG_OR(WFFINALIZE_DEFAULT_CFG).isCorrection)))
OPSMITH_WELFORD_FINALIZE((OPSMITH_WELFORD_OPERANDS(float)), nullptr)
OPSMITH_WELFORD_FINALIZE((OPSMITH_WELFORD_OPERANDS(float), const LocalTensor<int32_t>& counts), &counts.view)

}  // namespace AscendC
