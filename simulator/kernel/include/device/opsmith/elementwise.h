// The basic vector calls that work lane by lane. Each has a form with a count and one with repeats.
#pragma once
#include "opsmith/lanes.h"

namespace AscendC {

#define OPSMITH_UNARY(Name)                                                                                  \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, OPSMITH_SITE)             \
    {                                                                                                        \
        opsmith::unary(#Name, site, opsmith::WRITTEN, dst, src, opsmith::first(count, isSetMask));           \
    }                                                                                                        \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Mask mask, uint8_t repeats,     \
              const UnaryRepeatParams& params, OPSMITH_SITE)                                                 \
    {                                                                                                        \
        opsmith::unary(#Name, site, opsmith::WRITTEN, dst, src, opsmith::repeated(mask, repeats, isSetMask), params); \
    }
OPSMITH_UNARY(Abs)
OPSMITH_UNARY(Exp)
OPSMITH_UNARY(Ln)
OPSMITH_UNARY(Neg)
OPSMITH_UNARY(Not)
OPSMITH_UNARY(Reciprocal)
OPSMITH_UNARY(Relu)
OPSMITH_UNARY(Rsqrt)
OPSMITH_UNARY(Sqrt)

#define OPSMITH_BINARY(Name, role)                                                                           \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count, \
              OPSMITH_SITE)                                                                                  \
    {                                                                                                        \
        opsmith::binary(#Name, site, opsmith::role, dst, src0, src1, opsmith::first(count, isSetMask));      \
    }                                                                                                        \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, opsmith::Mask mask, \
              uint8_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)                               \
    {                                                                                                        \
        opsmith::binary(#Name, site, opsmith::role, dst, src0, src1, opsmith::repeated(mask, repeats, isSetMask), params); \
    }
OPSMITH_BINARY(Add, WRITTEN)
OPSMITH_BINARY(AddRelu, WRITTEN)
OPSMITH_BINARY(And, WRITTEN)
OPSMITH_BINARY(Div, WRITTEN)
OPSMITH_BINARY(FusedMulAdd, UPDATED)
OPSMITH_BINARY(Max, WRITTEN)
OPSMITH_BINARY(Min, WRITTEN)
OPSMITH_BINARY(Mul, WRITTEN)
OPSMITH_BINARY(Or, WRITTEN)
OPSMITH_BINARY(Sub, WRITTEN)
OPSMITH_BINARY(SubRelu, WRITTEN)

#define OPSMITH_WITH_SCALAR(Name)                                                                            \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Same<T> scalar, int32_t count,  \
              OPSMITH_SITE)                                                                                  \
    {                                                                                                        \
        opsmith::unary(#Name, site, opsmith::WRITTEN, dst, src, opsmith::first(count, isSetMask), opsmith::bitsOf(scalar)); \
    }                                                                                                        \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Same<T> scalar, opsmith::Mask mask, \
              uint8_t repeats, const UnaryRepeatParams& params, OPSMITH_SITE)                                \
    {                                                                                                        \
        opsmith::unary(#Name, site, opsmith::WRITTEN, dst, src, opsmith::repeated(mask, repeats, isSetMask), params, \
                       opsmith::bitsOf(scalar));                                                             \
    }
OPSMITH_WITH_SCALAR(Adds)
OPSMITH_WITH_SCALAR(Ands)
OPSMITH_WITH_SCALAR(Divs)
OPSMITH_WITH_SCALAR(LeakyRelu)
OPSMITH_WITH_SCALAR(Maxs)
OPSMITH_WITH_SCALAR(Mins)
OPSMITH_WITH_SCALAR(Muls)
OPSMITH_WITH_SCALAR(Ors)
OPSMITH_WITH_SCALAR(ShiftLeft)
OPSMITH_WITH_SCALAR(ShiftRight)
OPSMITH_WITH_SCALAR(Subs)

// These two add to dst, which may be wider than the sources.
template <typename T, typename U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Same<U> scalar, int32_t count, OPSMITH_SITE)
{
    opsmith::unary("Axpy", site, opsmith::UPDATED, dst, src, opsmith::first(count), opsmith::bitsOf(scalar));
}
template <typename T, typename U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Same<U> scalar, opsmith::Mask mask, uint8_t repeats,
          const UnaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::unary("Axpy", site, opsmith::UPDATED, dst, src, opsmith::repeated(mask, repeats, isSetMask), params,
                   opsmith::bitsOf(scalar));
}
template <typename T, typename U>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count, OPSMITH_SITE)
{
    opsmith::binary("MulAddDst", site, opsmith::UPDATED, dst, src0, src1, opsmith::first(count));
}
template <typename T, typename U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, opsmith::Mask mask,
               uint8_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::binary("MulAddDst", site, opsmith::UPDATED, dst, src0, src1, opsmith::repeated(mask, repeats, isSetMask), params);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, opsmith::Same<T> scalar, int32_t count, OPSMITH_SITE)
{
    opsmith::Lanes lanes = opsmith::first(count, isSetMask);
    opsmith::call("Duplicate", site, lanes, {{opsmith::packed(dst, opsmith::WRITTEN, lanes.count)}}, opsmith::bitsOf(scalar));
}
template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, opsmith::Same<T> scalar, opsmith::Mask mask, uint8_t repeats, uint16_t blockStride,
               uint8_t repeatStride, OPSMITH_SITE)
{
    opsmith::call("Duplicate", site, opsmith::repeated(mask, repeats, isSetMask),
                  {{opsmith::strided(dst, opsmith::WRITTEN, blockStride, repeatStride)}}, opsmith::bitsOf(scalar));
}

struct CopyRepeatParams {
    uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, OPSMITH_SITE)
{
    opsmith::unary("Copy", site, opsmith::WRITTEN, dst, src, opsmith::first(count));
}
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Mask mask, uint8_t repeats,
          const CopyRepeatParams& params, OPSMITH_SITE)
{
    opsmith::Lanes lanes = opsmith::repeated(mask, repeats, isSetMask);
    if (lanes.count == opsmith::BY_LANES) {
        return opsmith::call("Copy", site, lanes,
                             {{opsmith::strided(dst, opsmith::WRITTEN, params.dstStride, params.dstRepeatSize),
                               opsmith::strided(src, opsmith::READ, params.srcStride, params.srcRepeatSize)}});
    }
    // For Copy alone, a mask in counter mode is the length of each repeat.
    constexpr uint32_t perBlock = ONE_BLK_SIZE / sizeof(T);
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
        LocalTensor<T> to = dst[repeat * params.dstRepeatSize * perBlock], from = src[repeat * params.srcRepeatSize * perBlock];
        opsmith::call("Copy", site, lanes,
                      {{opsmith::strided(to, opsmith::WRITTEN, params.dstStride, DEFAULT_BLK_NUM * params.dstStride),
                        opsmith::strided(from, opsmith::READ, params.srcStride, DEFAULT_BLK_NUM * params.srcStride)}});
    }
}

// Scales the Cast from int32 to half.
inline void SetDeqScale(half scale) { opsmith::registers().dequantScale = scale; }

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count, OPSMITH_SITE)
{
    opsmith::unary("Cast", site, opsmith::WRITTEN, dst, src, opsmith::first(count, isSetMask),
                   opsmith::bitsOf(opsmith::registers().dequantScale), int64_t(mode));
}
template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, opsmith::Mask mask, uint8_t repeats,
          const UnaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::unary("Cast", site, opsmith::WRITTEN, dst, src, opsmith::repeated(mask, repeats, isSetMask), params,
                   opsmith::bitsOf(opsmith::registers().dequantScale), int64_t(mode));
}

}  // namespace AscendC
