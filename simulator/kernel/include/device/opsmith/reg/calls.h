// The calls on registers that have one name.
#pragma once
#include "opsmith/instruction_table.h"
#include "opsmith/reg/types.h"

// These name the operands as opdefs/instructions.yaml does.
#define OPSMITH_REG_dst opsmith::reg::operandOf<T>(dst)
#define OPSMITH_REG_a opsmith::reg::operandOf(a)
#define OPSMITH_REG_b opsmith::reg::operandOf(b)
#define OPSMITH_REG_scalar {nullptr, opsmith::typeOf<typename Register::ActualT>}
#define OPSMITH_REG_LANEWISE(Name, primitive, modes, mask, code, count, ...)                                     \
    opsmith::reg::lanewise({OPSMITH_REG_NAME(Name), opsmith::Primitive::primitive, modes, OPSMITH_REG_dst, mask, \
                            OPSMITH_SOURCES_##count(REG, __VA_ARGS__), code},                                    \
                           site)
#define OPSMITH_REG_CODE opsmith::reg::codeFor<Register>(scalar)

namespace opsmith::reg {

// Of the regular calls, only these can keep the lanes that the mask leaves out.
template <auto mode, Primitive primitive>
constexpr Modes BINARY_MODES = [] {
    if constexpr (primitive == Primitive::add || primitive == Primitive::maximum || primitive == Primitive::minimum) {
        return MODES<mode>;
    } else {
        return ZEROING<mode>;
    }
}();

}  // namespace opsmith::reg

namespace AscendC::Reg {

#define OPSMITH_REG_UNARY(Name, primitive, ...)                                                    \
    template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename Register>     \
    OPSMITH_HOT void Name(Register& dst, Register& a, MaskReg& mask, OPSMITH_SITE)                 \
    {                                                                                              \
        OPSMITH_REG_LANEWISE(Name, primitive, opsmith::reg::ZEROING<mode>, &mask, 0, __VA_ARGS__); \
    }
OPSMITH_REGISTER_UNARY_CALLS(OPSMITH_REG_UNARY)

#define OPSMITH_REG_BINARY(Name, primitive, ...)                                                \
    template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename Register>  \
    OPSMITH_HOT void Name(Register& dst, Register& a, Register& b, MaskReg& mask, OPSMITH_SITE) \
    {                                                                                           \
        constexpr auto modes = opsmith::reg::BINARY_MODES<mode, opsmith::Primitive::primitive>; \
        OPSMITH_REG_LANEWISE(Name, primitive, modes, &mask, 0, __VA_ARGS__);                    \
    }
OPSMITH_REGISTER_BINARY_CALLS(OPSMITH_REG_BINARY)

#define OPSMITH_REG_SCALAR(Name, primitive, ...)                                                                    \
    template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, typename Register> \
    OPSMITH_HOT void Name(Register& dst, Register& a, U scalar, MaskReg& mask, OPSMITH_SITE)                        \
    {                                                                                                               \
        OPSMITH_REG_LANEWISE(Name, primitive, opsmith::reg::ZEROING<mode>, &mask, OPSMITH_REG_CODE, __VA_ARGS__);   \
    }
OPSMITH_REGISTER_SCALAR_CALLS(OPSMITH_REG_SCALAR)

// The distances are signed, whatever is shifted.
#define OPSMITH_REG_SHIFT(Name, primitive)                                                                         \
    template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,     \
              typename Register, typename Distances>                                                               \
    OPSMITH_HOT void Name(Register& dst, Register& a, Distances& b, MaskReg& mask, OPSMITH_SITE)                   \
    {                                                                                                              \
        static_assert(std::is_same_v<typename Distances::ActualT, std::make_signed_t<typename Register::ActualT>>, \
                      "the distances of a shift are signed, and as wide as its elements");                         \
        OPSMITH_REG_LANEWISE(Name, primitive, opsmith::reg::ZEROING<mode>, &mask, 0, 2, a, b);                     \
    }
OPSMITH_REG_SHIFT(ShiftLeft, left_shift)
OPSMITH_REG_SHIFT(ShiftRight, right_shift)

template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S,
          typename V>
OPSMITH_HOT void Abs(S& dst, V& src, MaskReg& mask, OPSMITH_SITE)
{
    static_assert(std::is_same_v<typename V::ActualT, Complex<typename S::ActualT>>,
                  "Abs changes the dtype only from a complex number to its magnitude");
    opsmith::reg::magnitude(OPSMITH_REG_dst, opsmith::reg::operandOf<U>(src), mask, site);
}

template <typename T = DefaultType, typename U>
OPSMITH_HOT void Mull(U& dst, U& high, U& a, U& b, MaskReg& mask, OPSMITH_SITE)
{
    opsmith::reg::multiplyLong(OPSMITH_REG_dst, opsmith::reg::operandOf(high), OPSMITH_REG_a, OPSMITH_REG_b, mask,
                               site);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
OPSMITH_HOT void Compare(MaskReg& dst, U& a, U& b, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    lanewise(
        {OPSMITH_REG_NAME(Compare), COMPARISON<mode>, {}, maskOperand(dst), &mask, 2, {operandOf<T>(a), operandOf(b)}},
        site);
}

template <typename T = DefaultType, typename U>
OPSMITH_HOT void Select(U& dst, U& a, U& b, MaskReg& mask, OPSMITH_SITE)
{
    opsmith::reg::select(__func__, OPSMITH_REG_dst, OPSMITH_REG_a, OPSMITH_REG_b, mask, site);
}

template <typename T = DefaultType, typename U, typename Register>
OPSMITH_HOT void Duplicate(Register& dst, U scalar, OPSMITH_SITE)
{
    OPSMITH_REG_LANEWISE(Duplicate, copy, {}, nullptr, OPSMITH_REG_CODE, 1, scalar);
}
template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U, typename Register>
OPSMITH_HOT void Duplicate(Register& dst, U scalar, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_REG_LANEWISE(Duplicate, copy, opsmith::reg::MODES<mode>, &mask, OPSMITH_REG_CODE, 1, scalar);
}
template <typename T = DefaultType, HighLowPart part = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename Register>
OPSMITH_HOT void Duplicate(Register& dst, Register& a, MaskReg& mask, OPSMITH_SITE)
{
    opsmith::reg::broadcast(OPSMITH_REG_dst, OPSMITH_REG_a, part == HighLowPart::HIGHEST,
                            mode == MaskMergeMode::MERGING, mask, site);
}

template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, typename Register>
OPSMITH_HOT void Arange(Register& dst, U scalar, OPSMITH_SITE)
{
    opsmith::reg::arange(OPSMITH_REG_dst, OPSMITH_REG_CODE, order == IndexOrder::DECREASE_ORDER, site);
}

template <typename T = DefaultType, typename U = DefaultType, const CastTrait& trait = castTrait, typename S,
          typename V>
OPSMITH_HOT void Cast(S& dst, V& src, MaskReg& mask, OPSMITH_SITE)
{
    constexpr opsmith::reg::Conversion conversion = {int8_t(trait.layoutMode), uint8_t(trait.roundMode),
                                                     trait.satMode == SatMode::SAT,
                                                     trait.mrgMode == MaskMergeMode::MERGING};
    opsmith::reg::cast(__func__, OPSMITH_REG_dst, opsmith::reg::operandOf<U>(src), conversion, mask, site);
}

template <typename T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
OPSMITH_HOT void Truncate(S& dst, S& a, MaskReg& mask, OPSMITH_SITE)
{
    static_assert(rounding <= RoundMode::CAST_TRUNC, "Truncate does not take this RoundMode");
    opsmith::reg::roundToWhole(OPSMITH_REG_dst, OPSMITH_REG_a, int(rounding), mask, site);
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
OPSMITH_HOT void Gather(S& dst, S& a, V& indices, OPSMITH_SITE)
{
    static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT) && sizeof(typename S::ActualT) <= 4,
                  "Gather within a register takes indices as wide as its elements, of up to 32 bits");
    opsmith::reg::permute(OPSMITH_REG_dst, OPSMITH_REG_a, opsmith::reg::operandOf<U>(indices), site);
}

#define OPSMITH_REG_SHUFFLE(Name, function)                                                               \
    template <typename T = DefaultType, typename U>                                                       \
    OPSMITH_HOT void Name(U& dst, U& second, U& a, U& b, OPSMITH_SITE)                                    \
    {                                                                                                     \
        opsmith::reg::function(__func__, OPSMITH_REG_dst, opsmith::reg::operandOf(second), OPSMITH_REG_a, \
                               OPSMITH_REG_b, site);                                                      \
    }
OPSMITH_REG_SHUFFLE(Interleave, interleave)
OPSMITH_REG_SHUFFLE(DeInterleave, deinterleave)

#define OPSMITH_REG_RESIZE(Name, function, Narrow, Wide)                                                              \
    template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S, \
              typename V>                                                                                             \
    OPSMITH_HOT void Name(S& dst, V& src, OPSMITH_SITE)                                                               \
    {                                                                                                                 \
        using Small = typename Narrow::ActualT;                                                                       \
        using Large = typename Wide::ActualT;                                                                         \
        static_assert(std::is_integral_v<Small> && std::is_integral_v<Large> && 2 * sizeof(Small) == sizeof(Large),   \
                      #Name " goes between integers, one twice as wide as the other");                                \
        opsmith::reg::function(__func__, OPSMITH_REG_dst, opsmith::reg::operandOf<U>(src),                            \
                               part == HighLowPart::HIGHEST, site);                                                   \
    }
OPSMITH_REG_RESIZE(Pack, pack, S, V)
OPSMITH_REG_RESIZE(UnPack, unpack, V, S)

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType bins, HistogramsType type, typename S,
          typename V>
OPSMITH_HOT void Histograms(V& dst, S& src, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    histogram(*singleOf<uint16_t>(dst).vectors, *singleOf<uint8_t>(src).vectors, int(bins) * VECTOR_BYTES / 2,
              type == HistogramsType::ACCUMULATE, mask, site);
}

template <typename T = DefaultType, typename U>
OPSMITH_HOT void Load(U& dst, T* address, OPSMITH_SITE)
{
    opsmith::reg::loadUnaligned(__func__, opsmith::reg::singleOf<T>(dst), nullptr, address, 0, site);
}
template <typename T = DefaultType, typename U>
OPSMITH_HOT void Store(T* address, U& src, uint32_t count = VECTOR_REG_WIDTH / sizeof(T), OPSMITH_SITE)
{
    opsmith::reg::storeUnaligned(__func__, address, opsmith::reg::operandOf<T>(src), nullptr, count * sizeof(T), site);
}

}  // namespace AscendC::Reg
