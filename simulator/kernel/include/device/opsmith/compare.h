// Comparisons, which give one bit for each lane, and Select, which takes such bits.
#pragma once
#include "opsmith/copy.h"
#include "opsmith/lanes.h"

namespace AscendC {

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

// These keep the bits of one repeat in a register.
template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, opsmith::Mask mask,
             const BinaryRepeatParams& params, OPSMITH_SITE)
{
    Compare(LocalTensor<uint8_t>(opsmith::compareRegister()), src0, src1, mode, mask, 1, params, site);
}
template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeats,
            const BinaryRepeatParams& params, OPSMITH_SITE)
{
    static_assert(mode == SELMODE::VSEL_CMPMASK_SPR, "not modelled: a Select that finds its bits through the register");
    LocalTensor<uint8_t> bits(opsmith::compareRegister());
    Select<T, uint8_t, false>(dst, bits, src0, src1, mode, MASK_PLACEHOLDER, repeats, params, site);
}
template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, OPSMITH_SITE)
{
    LocalTensor<uint8_t> bits(opsmith::compareRegister());
    opsmith::transfer(opsmith::rowsOf<uint8_t>("DataCopy", dst, 0, bits, 0, 1, bits.GetSize()), site);
}
template <typename T>
void SetCmpMask(const LocalTensor<T>& src, OPSMITH_SITE)
{
    LocalTensor<uint8_t> bits(opsmith::compareRegister());
    opsmith::transfer(opsmith::rowsOf<uint8_t>("DataCopy", bits, 0, src, 0, 1, bits.GetSize()), site);
}

}  // namespace AscendC
