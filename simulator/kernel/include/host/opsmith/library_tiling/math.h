// The work buffers of the high-level mathematics and activations.
#pragma once
#include "opsmith/library_tiling/sizes.h"

namespace opsmith {
namespace work {

inline Size ofLanewise(const char* call, const ge::Shape& shape, uint32_t typeSize, bool isReused = false)
{
    return ofLanewise(call, sourceOf(shape, typeSize, isReused), arch());
}

// In multiples of the source's size. For three calls CANN's factor is not the one that its own sizes follow.
inline uint32_t factorOf(const char* call, uint32_t typeSize)
{
    const Source source = {1, 1, larger(typeSize, 1), false};
    if (isCalled(call, "Clamp") || (isCalled(call, "Axpy") && source.isFloat())) return 1;
    const Copies copies = copiesOf(call, arch());
    const int count = countOf(copies, source);
    if (isCalled(call, "Lgamma") && !source.isFloat()) return count / 2;
    return copies.areFloat ? count * FLOAT / source.typeSize : count;
}

inline void radianFactors(uint32_t typeSize, OPSMITH_COPIES_AND_EXTRA)
{
    copies = typeSize == FLOAT ? 2 : 4;
    extra = typeSize == FLOAT ? BLOCK : 0;
}

}  // namespace work
}  // namespace opsmith

namespace AscendC {

#define OPSMITH_SOURCE const ge::Shape &shape, uint32_t typeSize, bool isReused

#define OPSMITH_SIZES(Function, Name, ...)                                                               \
    inline void Function(__VA_ARGS__, OPSMITH_MOST_AND_LEAST)                                            \
    {                                                                                                    \
        opsmith::work::answer(opsmith::work::ofLanewise(#Name, shape, typeSize, isReused), most, least); \
    }
#define OPSMITH_FACTORS(Name, ...)                                                    \
    inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__, OPSMITH_COPIES_AND_EXTRA) \
    {                                                                                 \
        copies = opsmith::work::factorOf(#Name, typeSize), extra = 0;                 \
    }
#define OPSMITH_BOTH(Name) \
    OPSMITH_SIZES(Get##Name##MaxMinTmpSize, Name, OPSMITH_SOURCE) OPSMITH_FACTORS(Name, uint32_t typeSize)
#define OPSMITH_BOTH_FOR_CHIP(Name)                                                        \
    OPSMITH_SIZES(Get##Name##MaxMinTmpSize, Name, opsmith::work::Platform, OPSMITH_SOURCE) \
    OPSMITH_FACTORS(Name, opsmith::work::Platform, uint32_t typeSize)

// clang-format off
OPSMITH_BOTH(Acos) OPSMITH_BOTH(Acosh) OPSMITH_BOTH(Asin) OPSMITH_BOTH(Asinh) OPSMITH_BOTH(Atan) OPSMITH_BOTH(Atanh)
OPSMITH_BOTH(Axpy) OPSMITH_BOTH(Ceil) OPSMITH_BOTH(Clamp) OPSMITH_BOTH(Cos) OPSMITH_BOTH(Cosh) OPSMITH_BOTH(Digamma)
OPSMITH_BOTH(Erf) OPSMITH_BOTH(Erfc) OPSMITH_BOTH(Floor) OPSMITH_BOTH(Fmod) OPSMITH_BOTH(Frac) OPSMITH_BOTH(GeGLU)
OPSMITH_BOTH(Hypot) OPSMITH_BOTH(Lgamma) OPSMITH_BOTH(Log) OPSMITH_BOTH(Log2) OPSMITH_BOTH(Log10) OPSMITH_BOTH(Sign)
OPSMITH_BOTH(Sin) OPSMITH_BOTH(Sinh) OPSMITH_BOTH(Tan) OPSMITH_BOTH(Tanh) OPSMITH_BOTH(Trunc) OPSMITH_BOTH(Xor)

OPSMITH_BOTH_FOR_CHIP(Round) OPSMITH_BOTH_FOR_CHIP(Rint) OPSMITH_BOTH_FOR_CHIP(Fma) OPSMITH_BOTH_FOR_CHIP(Where)
OPSMITH_BOTH_FOR_CHIP(IsNan) OPSMITH_BOTH_FOR_CHIP(IsInf) OPSMITH_BOTH_FOR_CHIP(BitwiseAnd)
OPSMITH_BOTH_FOR_CHIP(BitwiseOr) OPSMITH_BOTH_FOR_CHIP(BitwiseXor) OPSMITH_BOTH_FOR_CHIP(BitwiseNot)
OPSMITH_BOTH_FOR_CHIP(LogicalAnd) OPSMITH_BOTH_FOR_CHIP(LogicalOr) OPSMITH_BOTH_FOR_CHIP(LogicalXor)
OPSMITH_BOTH_FOR_CHIP(LogicalNot) OPSMITH_BOTH_FOR_CHIP(LogicalAnds) OPSMITH_BOTH_FOR_CHIP(LogicalOrs)

OPSMITH_SIZES(GetSigmoidMaxMinTmpSize, Sigmoid, OPSMITH_SOURCE)
OPSMITH_SIZES(GetReGluMaxMinTmpSize, ReGlu, OPSMITH_SOURCE)
OPSMITH_SIZES(GetDropOutMaxMinTmpSize, DropOut, OPSMITH_SOURCE)
OPSMITH_SIZES(GetSiluTmpSize, Silu, OPSMITH_SOURCE)
OPSMITH_SIZES(GetSwishTmpSize, Swish, OPSMITH_SOURCE)
OPSMITH_FACTORS(Exp, uint32_t typeSize)
OPSMITH_FACTORS(SwiGLU, uint32_t typeSize)

inline bool GetExpMaxMinTmpSize(OPSMITH_SOURCE, OPSMITH_MOST_AND_LEAST)
{
    opsmith::work::answer(opsmith::work::ofLanewise("Exp", shape, typeSize, isReused), most, least);
    return true;
}
// clang-format on

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, OPSMITH_MOST_AND_LEAST, bool)
{
    opsmith::work::answer(opsmith::work::ofLanewise("SwiGLU", shape, typeSize), most, least);
}

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t typeSize)
{
    return opsmith::work::ofLanewise("Gelu", shape, typeSize).most;
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape& shape, uint32_t typeSize)
{
    return opsmith::work::ofLanewise("Gelu", shape, typeSize).least;
}
inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, OPSMITH_MOST_AND_LEAST)
{
    opsmith::work::answer(opsmith::work::ofLanewise("Gelu", shape, typeSize), most, least);
}

inline uint32_t GetDropOutMaxTmpSize(OPSMITH_SOURCE)
{
    return opsmith::work::ofLanewise("DropOut", shape, typeSize, isReused).most;
}
inline uint32_t GetDropOutMinTmpSize(OPSMITH_SOURCE)
{
    return opsmith::work::ofLanewise("DropOut", shape, typeSize, isReused).least;
}

inline void GetArangeMaxMinTmpSize(OPSMITH_MOST_AND_LEAST) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(OPSMITH_MOST_AND_LEAST) { most = least = 0; }

inline void GetSinCosMaxMinTmpSize(opsmith::work::Platform, OPSMITH_SOURCE, OPSMITH_MOST_AND_LEAST)
{
    most = least = opsmith::work::ofRadianReduction(opsmith::work::sourceOf(shape, typeSize, isReused)).least;
}
inline void GetSinCosTmpBufferFactorSize(opsmith::work::Platform, uint32_t typeSize, OPSMITH_COPIES_AND_EXTRA)
{
    opsmith::work::radianFactors(typeSize, copies, extra);
}

#define OPSMITH_CIRCULAR(Name)                                                                                  \
    inline void Get##Name##MaxMinTmpSize(const Name##Config& config, OPSMITH_SOURCE, OPSMITH_MOST_AND_LEAST)    \
    {                                                                                                           \
        most = least = 0;                                                                                       \
        if (config.algo == Name##Algo::RADIAN_REDUCTION)                                                        \
            GetSinCosMaxMinTmpSize(opsmith::chip(), shape, typeSize, isReused, most, least);                    \
    }                                                                                                           \
    inline void Get##Name##TmpBufferFactorSize(const Name##Config& config, uint32_t typeSize,                   \
                                               OPSMITH_COPIES_AND_EXTRA)                                        \
    {                                                                                                           \
        copies = extra = 0;                                                                                     \
        if (config.algo == Name##Algo::RADIAN_REDUCTION) opsmith::work::radianFactors(typeSize, copies, extra); \
    }
OPSMITH_CIRCULAR(Sin)
OPSMITH_CIRCULAR(Cos)

// A shape of [1] is a scalar.
inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool isInteger, uint32_t typeSize,
                                  bool isReused, OPSMITH_MOST_AND_LEAST)
{
    using namespace opsmith::work;
    const std::vector<int64_t> scalar = {1};
    const bool isScalarBase = base.GetDims() == scalar;
    const Source source = sourceOf(isScalarBase ? exponent : base, typeSize, isReused);
    answer(ofPower(source, isInteger, isScalarBase || exponent.GetDims() == scalar, arch()), most, least);
}

inline void GetPowerTmpBufferFactorSize(bool isTensorBase, bool isTensorExponent, bool isInteger, uint32_t typeSize,
                                        OPSMITH_COPIES_AND_EXTRA)
{
    using namespace opsmith::work;
    copies = copiesOfPower(larger(typeSize, 1), isInteger, !isTensorBase || !isTensorExponent, arch());
    extra = isInteger || arch() == ASCEND950 ? 0 : REPEAT;
}

}  // namespace AscendC
