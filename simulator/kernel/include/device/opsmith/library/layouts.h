// Padding rows, and moving a tensor from one layout to another.
#pragma once
#include "opsmith/abi/arrange.h"
#include "opsmith/basic/layout.h"
#include "opsmith/library/forms.h"

namespace AscendC {

struct PadParams {
    constexpr PadParams() = default;
    constexpr PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value)
    {
    }
    uint16_t leftPad = 0, rightPad = 0;
    int32_t padValue = 0;
};
struct UnPadParams {
    constexpr UnPadParams() = default;
    constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}
    uint16_t leftPad = 0, rightPad = 0;
};

OPSMITH_WORK_FORMS(Pad, (typename T), (OPSMITH_DST_A, const PadParams& params), (const PadTiling& tiling, OPSMITH_SITE),
                   opsmith::arrange::pad(request, dst.view,
                                         {&a.view, opsmith::typeOf<T>, tiling.srcHeight, tiling.srcOriWidth,
                                          tiling.srcWidth},
                                         params.leftPad, params.rightPad, params.padValue))
OPSMITH_WORK_FORMS(UnPad, (typename T), (OPSMITH_DST_A, const UnPadParams& params),
                   (const UnPadTiling& tiling, OPSMITH_SITE),
                   opsmith::arrange::unPad(request, dst.view,
                                           {&a.view, opsmith::typeOf<T>, tiling.srcHeight, tiling.srcWidth,
                                            tiling.srcWidth},
                                           params.rightPad))

#define OPSMITH_TRANSPOSE(Name)                                                                    \
    OPSMITH_WORK_FORMS(Name, (typename T), (OPSMITH_DST_A),                                        \
                       (TransposeType type, const ConfusionTransposeTiling& tiling, OPSMITH_SITE), \
                       opsmith::arrange::transpose(request, dst.view, opsmith::packed(a), type, &tiling.param0))
OPSMITH_TRANSPOSE(Transpose)
OPSMITH_TRANSPOSE(ConfusionTranspose)

template <typename From, typename To>
struct TransDataParams {
    From srcLayout;
    To dstLayout;
};

}  // namespace AscendC

namespace opsmith {

template <const AscendC::TransDataConfig& config, typename Params>
void transData(const library::Request& request, const View& target, const Operand& source, const Params& params)
{
    auto convert = [&](const auto& plain) {
        using AscendC::Std::get;
        arrange::transData(request, target, source, config,
                           {int64_t(get<0>(plain)), int64_t(get<1>(plain)), int64_t(get<2>(plain)),
                            int64_t(get<3>(plain)), int64_t(get<4>(plain))});
    };
    if (config.srcFormat == AscendC::DataFormat::NCDHW) {
        convert(params.srcLayout.GetShape());
    } else {
        convert(params.dstLayout.GetShape());
    }
}

}  // namespace opsmith

namespace AscendC {

OPSMITH_WORK_FORMS(TransData, (const TransDataConfig& config, typename T, typename From, typename To), (OPSMITH_DST_A),
                   (const TransDataParams<From, To>& params, OPSMITH_SITE),
                   opsmith::transData<config>(request, dst.view, opsmith::packed(a), params))

}  // namespace AscendC
