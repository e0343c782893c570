// The calls on registers and masks that have an older name too. reg.h includes this once for each spelling.
#include "opsmith/reg/calls.h"

namespace AscendC::Reg {

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename Register>
OPSMITH_HOT void OPSMITH_SPELT(Move, Copy)(Register& dst, Register& a, MaskReg mask, OPSMITH_SITE)
{
    static_assert(mode == MaskMergeMode::MERGING, "a register is copied under a mask only with MaskMergeMode::MERGING");
    OPSMITH_REG_LANEWISE(Move, copy, opsmith::reg::MODES<mode>, &mask, 0, 1, a);
}
template <typename T = DefaultType, typename Register>
OPSMITH_HOT void OPSMITH_SPELT(Move, Copy)(Register& dst, Register& a, OPSMITH_SITE)
{
    OPSMITH_REG_LANEWISE(Move, copy, {}, nullptr, 0, 1, a);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename Register, typename S>
OPSMITH_HOT void OPSMITH_SPELT(Compares, CompareScalar)(MaskReg& dst, Register& a, S scalar, MaskReg& mask,
                                                        OPSMITH_SITE)
{
    using namespace opsmith::reg;
    lanewise({OPSMITH_REG_NAME(Compare),
              COMPARISON<mode>,
              {},
              maskOperand(dst),
              &mask,
              2,
              {operandOf<T>(a), OPSMITH_REG_scalar},
              OPSMITH_REG_CODE},
             site);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename Register>
OPSMITH_HOT void OPSMITH_SPELT(MulAddDst, Mula)(Register& dst, Register& a, Register& b, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_REG_LANEWISE(MulAddDst, fma, opsmith::reg::ZEROING<mode>, &mask, 0, 3, a, b, dst);
}
template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename Register>
OPSMITH_HOT void OPSMITH_SPELT(MulDstAdd, FusedMulDstAdd)(Register& dst, Register& a, Register& b, MaskReg& mask,
                                                          OPSMITH_SITE)
{
    OPSMITH_REG_LANEWISE(MulDstAdd, fma, opsmith::reg::ZEROING<mode>, &mask, 0, 3, dst, a, b);
}
template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename Register>
OPSMITH_HOT void OPSMITH_SPELT(AbsSub, FusedAbsSub)(Register& dst, Register& a, Register& b, MaskReg& mask,
                                                    OPSMITH_SITE)
{
    OPSMITH_REG_LANEWISE(AbsSub, subtract, opsmith::reg::ZEROING<mode>, &mask, 0, 2, a, b);
    OPSMITH_REG_LANEWISE(AbsSub, abs, {}, nullptr, 0, 1, dst);
}
template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
OPSMITH_HOT void OPSMITH_SPELT(ExpSub, FusedExpSub)(S& dst, V& a, V& b, MaskReg& mask, OPSMITH_SITE)
{
    static_assert(SupportType<typename S::ActualT, float, typename V::ActualT>(),
                  "ExpSub keeps its dtype or gives float");
    opsmith::reg::expOfDifference(OPSMITH_REG_NAME(ExpSub), OPSMITH_REG_dst, opsmith::reg::operandOf<U>(a),
                                  OPSMITH_REG_b, int(layout), mask, site);
}
template <typename T = DefaultType, typename U = DefaultType, typename Scalar, RegLayout layout = RegLayout::ZERO,
          typename S, typename V>
OPSMITH_HOT void OPSMITH_SPELT(MulsCast, FusedMulsCast)(S& dst, V& src, Scalar scalar, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    V product;
    Muls<float>(product, src, scalar, mask, site);
    cast(__func__, operandOf<half>(dst), operandOf<U>(product), {int8_t(layout), uint8_t(RoundMode::CAST_ROUND)}, mask,
         site);
}

#define OPSMITH_REG_CARRY(Name, NameWithCarryIn, subtracts)                                                  \
    template <typename T = DefaultType, typename U>                                                          \
    OPSMITH_HOT void Name(MaskReg& carry, U& dst, U& a, U& b, MaskReg& mask, OPSMITH_SITE)                   \
    {                                                                                                        \
        opsmith::reg::addWithCarry(OPSMITH_REG_NAME(AddC), subtracts, carry, OPSMITH_REG_dst, OPSMITH_REG_a, \
                                   OPSMITH_REG_b, nullptr, mask, site);                                      \
    }                                                                                                        \
    template <typename T = DefaultType, typename U>                                                          \
    OPSMITH_HOT void NameWithCarryIn(MaskReg& carry, U& dst, U& a, U& b, MaskReg& carryIn, MaskReg& mask,    \
                                     OPSMITH_SITE)                                                           \
    {                                                                                                        \
        opsmith::reg::addWithCarry(OPSMITH_REG_NAME(AddC), subtracts, carry, OPSMITH_REG_dst, OPSMITH_REG_a, \
                                   OPSMITH_REG_b, &carryIn, mask, site);                                     \
    }
OPSMITH_REG_CARRY(OPSMITH_SPELT(Add, AddCarryOut), OPSMITH_SPELT(AddC, AddCarryOuts), false)
OPSMITH_REG_CARRY(OPSMITH_SPELT(Sub, SubCarryOut), OPSMITH_SPELT(SubC, SubCarryOuts), true)

template <typename T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, typename U>
OPSMITH_HOT void OPSMITH_SPELT(Squeeze, GatherMask)(U& dst, U& a, MaskReg& mask, OPSMITH_SITE)
{
    opsmith::reg::squeeze(OPSMITH_REG_NAME(Squeeze), OPSMITH_REG_dst, OPSMITH_REG_a, mask,
                          mode == GatherMaskMode::STORE_REG, site);
}
template <typename T = DefaultType, typename U>
OPSMITH_HOT void OPSMITH_SPELT(Unsqueeze, PrefixSum)(U& dst, MaskReg& mask, OPSMITH_SITE)
{
    opsmith::reg::countActiveBefore(OPSMITH_REG_NAME(Unsqueeze), OPSMITH_REG_dst, mask, site);
}

// On masks.

#define OPSMITH_BITS_a opsmith::reg::maskOperand(a)
#define OPSMITH_BITS_b opsmith::reg::maskOperand(b)
#define OPSMITH_MASK_LOGIC(primitive, mask, count, ...)                  \
    opsmith::reg::lanewise({{__func__},                                  \
                            opsmith::Primitive::primitive,               \
                            {},                                          \
                            opsmith::reg::maskOperand(dst),              \
                            mask,                                        \
                            OPSMITH_SOURCES_##count(BITS, __VA_ARGS__)}, \
                           site)

inline void OPSMITH_SPELT(Move, MaskMov)(MaskReg& dst, MaskReg& a, OPSMITH_SITE)
{
    OPSMITH_MASK_LOGIC(copy, nullptr, 1, a);
}
inline void OPSMITH_SPELT(Move, MaskMov)(MaskReg& dst, MaskReg& a, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_MASK_LOGIC(copy, &mask, 1, a);
}
inline void OPSMITH_SPELT(Not, MaskNot)(MaskReg& dst, MaskReg& a, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_MASK_LOGIC(invert, &mask, 1, a);
}
inline void OPSMITH_SPELT(And, MaskAnd)(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_MASK_LOGIC(bitwise_and, &mask, 2, a, b);
}
inline void OPSMITH_SPELT(Or, MaskOr)(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_MASK_LOGIC(bitwise_or, &mask, 2, a, b);
}
inline void OPSMITH_SPELT(Xor, MaskXor)(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_MASK_LOGIC(bitwise_xor, &mask, 2, a, b);
}
inline void OPSMITH_SPELT(Select, MaskSel)(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask, OPSMITH_SITE)
{
    opsmith::reg::select(__func__, opsmith::reg::maskOperand(dst), OPSMITH_BITS_a, OPSMITH_BITS_b, mask, site);
}

template <typename T>
OPSMITH_HOT void OPSMITH_SPELT(Interleave, MaskInterleave)(MaskReg& low, MaskReg& high, MaskReg& even, MaskReg& odd,
                                                           OPSMITH_SITE)
{
    using namespace opsmith::reg;
    interleave(__func__, maskOperand<T>(low), maskOperand<T>(high), maskOperand<T>(even), maskOperand<T>(odd), site);
}
template <typename T>
OPSMITH_HOT void OPSMITH_SPELT(DeInterleave, MaskDeInterleave)(MaskReg& even, MaskReg& odd, MaskReg& low, MaskReg& high,
                                                               OPSMITH_SITE)
{
    using namespace opsmith::reg;
    deinterleave(__func__, maskOperand<T>(even), maskOperand<T>(odd), maskOperand<T>(low), maskOperand<T>(high), site);
}
template <HighLowPart part = HighLowPart::LOWEST>
OPSMITH_HOT void OPSMITH_SPELT(Pack, MaskPack)(MaskReg& dst, MaskReg& src, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    pack(__func__, maskOperand(dst), maskOperand<uint16_t>(src), part == HighLowPart::HIGHEST, site);
}
template <HighLowPart part = HighLowPart::LOWEST>
OPSMITH_HOT void OPSMITH_SPELT(UnPack, MaskUnPack)(MaskReg& dst, MaskReg& src, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    unpack(__func__, maskOperand<uint16_t>(dst), maskOperand(src), part == HighLowPart::HIGHEST, site);
}

}  // namespace AscendC::Reg
