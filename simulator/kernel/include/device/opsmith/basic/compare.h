// Comparisons, which give one bit for each lane, and Select, which takes such bits.
#pragma once
#include "opsmith/basic/copy.h"
#include "opsmith/basic/lanes.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace opsmith {

inline void compare(AscendC::CMPMODE mode, const Extent& extent, const Operand& bits, const Operand& a,
                    const Operand& b, Site site)
{
    const Primitive primitive = Primitive(int(Primitive::less) + int(mode) % 6);
    lanewise({b.view ? "Compare" : "CompareScalar", primitive, extent, bits, 2, {a, b}}, site);
}

inline void select(AscendC::SELMODE mode, const Extent& extent, const Operand& dst, Operand bits, const Operand& a,
                   const Operand& b, Site site)
{
    // In this mode, every repeat uses the bits of the first.
    if (mode == AscendC::SELMODE::VSEL_CMPMASK_SPR) bits.isStrided = true, bits.repeatStride = 0;
    lanewise({"Select", Primitive::where, extent, dst, 3, {a, b, bits}}, site);
}

}  // namespace opsmith

namespace AscendC {

// `second` is b or scalar.
#define OPSMITH_COMPARE(Name, Second, second, Params, form)                                                        \
    template <typename T, typename U, bool isSetMask = true>                                                       \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& a, Second second, CMPMODE mode, uint32_t count,     \
              OPSMITH_SITE)                                                                                        \
    {                                                                                                              \
        opsmith::compare(mode, opsmith::first(count), opsmith::laneBits(dst), OPSMITH_PACKED_a,                    \
                         OPSMITH_PACKED_##second, site);                                                           \
    }                                                                                                              \
    template <typename T, typename U, bool isSetMask = true>                                                       \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& a, Second second, CMPMODE mode, opsmith::Mask mask, \
              int64_t repeats, const Params& params, OPSMITH_SITE)                                                 \
    {                                                                                                              \
        opsmith::compare(mode, opsmith::repeated(mask, repeats), opsmith::laneBits(dst), OPSMITH_##form##_a,       \
                         OPSMITH_##form##_##second, site);                                                         \
    }
OPSMITH_COMPARE(Compare, const LocalTensor<T>&, b, BinaryRepeatParams, BINARY)
OPSMITH_COMPARE(CompareScalar, opsmith::Same<T>, scalar, UnaryRepeatParams, UNARY)
OPSMITH_COMPARE(Compares, opsmith::Same<T>, scalar, UnaryRepeatParams, UNARY)

#define OPSMITH_SELECT(Second, second)                                                                              \
    template <typename T, typename U, bool isSetMask = true>                                                        \
    void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, Second second,      \
                SELMODE mode, uint32_t count, OPSMITH_SITE)                                                         \
    {                                                                                                               \
        opsmith::select(mode, opsmith::first(count), OPSMITH_PACKED_dst, opsmith::laneBits(bits), OPSMITH_PACKED_a, \
                        OPSMITH_PACKED_##second, site);                                                             \
    }                                                                                                               \
    template <typename T, typename U, bool isSetMask = true>                                                        \
    void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, Second second,      \
                SELMODE mode, opsmith::Mask mask, int64_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)  \
    {                                                                                                               \
        opsmith::select(mode, opsmith::repeated(mask, repeats, isSetMask), OPSMITH_BINARY_dst,                      \
                        opsmith::laneBits(bits), OPSMITH_BINARY_a, OPSMITH_BINARY_##second, site);                  \
    }
OPSMITH_SELECT(const LocalTensor<T>&, b)
OPSMITH_SELECT(opsmith::Same<T>, scalar)

// These keep the bits of one repeat in a register.
template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, opsmith::Mask mask,
             const BinaryRepeatParams& params, OPSMITH_SITE)
{
    Compare(LocalTensor<uint8_t>(opsmith::compareRegister()), a, b, mode, mask, 1, params, site);
}
template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t repeats,
            const BinaryRepeatParams& params, OPSMITH_SITE)
{
    static_assert(mode == SELMODE::VSEL_CMPMASK_SPR, "not modelled: a Select that finds its bits through the register");
    LocalTensor<uint8_t> bits(opsmith::compareRegister());
    Select<T, uint8_t, false>(dst, bits, a, b, mode, MASK_PLACEHOLDER, repeats, params, site);
}
template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, OPSMITH_SITE)
{
    const opsmith::View bits = opsmith::compareRegister();
    opsmith::copyRows(dst.view, bits, {"GetCmpMask", opsmith::DType::uint8, 1, bits.bytes}, site);
}
template <typename T>
void SetCmpMask(const LocalTensor<T>& src, OPSMITH_SITE)
{
    const opsmith::View bits = opsmith::compareRegister();
    opsmith::copyRows(bits, src.view, {"SetCmpMask", opsmith::DType::uint8, 1, bits.bytes}, site);
}

}  // namespace AscendC
