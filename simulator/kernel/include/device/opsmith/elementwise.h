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

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace opsmith {

// A comparison skips what is left after its last whole repeat.
template <typename T>
Lanes wholeRepeats(uint32_t count)
{
    return first(count - count % (REPEAT_BYTES / sizeof(T)));
}

template <typename T, typename U>
void compare(Site site, const LocalTensor<U>& dst, const Lanes& lanes, AscendC::CMPMODE mode, Operand left, Operand right,
             uint64_t scalar = 0)
{
    call(right.role ? "Compare" : "CompareScalar", site, lanes, {{laneBits<T>(dst, WRITTEN, lanes), left, right}}, scalar,
         {{int64_t(mode)}});
}

// In VSEL_CMPMASK_SPR mode, every repeat uses the bits of the first.
template <typename T, typename U>
void select(Site site, const LocalTensor<U>& bits, const Lanes& lanes, AscendC::SELMODE mode, Operand dst, Operand chosen,
            Operand otherwise, uint64_t scalar = 0)
{
    Operand mask = laneBits<T>(bits, READ, lanes);
    constexpr int64_t perRepeat = REPEAT_BYTES / sizeof(T);
    if (mode == AscendC::SELMODE::VSEL_CMPMASK_SPR && mask.elements > perRepeat) mask.elements = perRepeat;
    call("Select", site, lanes, {{dst, chosen, otherwise, mask}}, scalar, {{int64_t(mode)}});
}

}  // namespace opsmith

namespace AscendC {

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, uint32_t count,
             OPSMITH_SITE)
{
    opsmith::Lanes lanes = opsmith::wholeRepeats<T>(count);
    opsmith::compare<T>(site, dst, lanes, mode, opsmith::packed(src0, opsmith::READ, lanes.count),
                        opsmith::packed(src1, opsmith::READ, lanes.count));
}
// The mask has no effect on a comparison.
template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, opsmith::Mask,
             uint8_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::compare<T>(site, dst, {opsmith::BY_LANES, repeats, {FULL_MASK, FULL_MASK}}, mode,
                        opsmith::strided(src0, opsmith::READ, params.src0BlkStride, params.src0RepStride),
                        opsmith::strided(src1, opsmith::READ, params.src1BlkStride, params.src1RepStride));
}

#define OPSMITH_COMPARE_SCALAR(Name)                                                                         \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, opsmith::Same<T> scalar, CMPMODE mode,   \
              uint32_t count, OPSMITH_SITE)                                                                  \
    {                                                                                                        \
        opsmith::Lanes lanes = opsmith::wholeRepeats<T>(count);                                              \
        opsmith::compare<T>(site, dst, lanes, mode, opsmith::packed(src, opsmith::READ, lanes.count), {},    \
                            opsmith::bitsOf(scalar));                                                        \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, opsmith::Same<T> scalar, CMPMODE mode, opsmith::Mask, \
              uint8_t repeats, const UnaryRepeatParams& params, OPSMITH_SITE)                                \
    {                                                                                                        \
        opsmith::compare<T>(site, dst, {opsmith::BY_LANES, repeats, {FULL_MASK, FULL_MASK}}, mode,           \
                            opsmith::strided(src, opsmith::READ, params.srcBlkStride, params.srcRepStride), {}, \
                            opsmith::bitsOf(scalar));                                                        \
    }
OPSMITH_COMPARE_SCALAR(CompareScalar)
OPSMITH_COMPARE_SCALAR(Compares)

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            SELMODE mode, uint32_t count, OPSMITH_SITE)
{
    opsmith::select<T>(site, bits, opsmith::first(count), mode, opsmith::packed(dst, opsmith::WRITTEN, count),
                       opsmith::packed(src0, opsmith::READ, count), opsmith::packed(src1, opsmith::READ, count));
}
template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, opsmith::Same<T> scalar,
            SELMODE mode, uint32_t count, OPSMITH_SITE)
{
    opsmith::select<T>(site, bits, opsmith::first(count), mode, opsmith::packed(dst, opsmith::WRITTEN, count),
                       opsmith::packed(src0, opsmith::READ, count), {}, opsmith::bitsOf(scalar));
}
template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            SELMODE mode, opsmith::Mask mask, uint8_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::select<T>(site, bits, opsmith::repeated(mask, repeats, isSetMask), mode,
                       opsmith::strided(dst, opsmith::WRITTEN, params.dstBlkStride, params.dstRepStride),
                       opsmith::strided(src0, opsmith::READ, params.src0BlkStride, params.src0RepStride),
                       opsmith::strided(src1, opsmith::READ, params.src1BlkStride, params.src1RepStride));
}
template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, opsmith::Same<T> scalar,
            SELMODE mode, opsmith::Mask mask, uint8_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::select<T>(site, bits, opsmith::repeated(mask, repeats, isSetMask), mode,
                       opsmith::strided(dst, opsmith::WRITTEN, params.dstBlkStride, params.dstRepStride),
                       opsmith::strided(src0, opsmith::READ, params.src0BlkStride, params.src0RepStride), {},
                       opsmith::bitsOf(scalar));
}

}  // namespace AscendC
