// The choices between speed and precision. FTZ_FALSE keeps subnormals; results are correctly rounded under all of them.
#pragma once

namespace AscendC {

#define OPSMITH_ALGORITHMS(Name) enum class Name { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
OPSMITH_ALGORITHMS(ExpAlgo)
OPSMITH_ALGORITHMS(LnAlgo)
OPSMITH_ALGORITHMS(LogAlgo)
OPSMITH_ALGORITHMS(Log2Algo)
OPSMITH_ALGORITHMS(Log10Algo)
OPSMITH_ALGORITHMS(ReciprocalAlgo)

enum class DivAlgo {
    INTRINSIC,
    DIFF_COMPENSATION,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
#define OPSMITH_ROOT_ALGORITHMS(Name) \
    enum class Name {                 \
        INTRINSIC,                    \
        FAST_INVERSE,                 \
        PRECISION_1ULP_FTZ_TRUE,      \
        PRECISION_0ULP_FTZ_FALSE,     \
        PRECISION_1ULP_FTZ_FALSE      \
    };
OPSMITH_ROOT_ALGORITHMS(SqrtAlgo)
OPSMITH_ROOT_ALGORITHMS(RsqrtAlgo)

}  // namespace AscendC

namespace opsmith {

template <typename Algo>
constexpr bool keepsSubnormals(Algo algo)
{
    return algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}
constexpr bool keepsSubnormals(AscendC::DivAlgo algo) { return algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE; }
constexpr bool keepsSubnormals(AscendC::SqrtAlgo algo)
{
    return algo == AscendC::SqrtAlgo::FAST_INVERSE || algo >= AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
}
constexpr bool keepsSubnormals(AscendC::RsqrtAlgo algo) { return keepsSubnormals(AscendC::SqrtAlgo(algo)); }

}  // namespace opsmith
