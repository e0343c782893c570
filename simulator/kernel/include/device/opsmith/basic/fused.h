// The vector calls that take several steps, most of them ending in a conversion.
#pragma once
#include "opsmith/abi/order.h"
#include "opsmith/basic/elementwise.h"

namespace AscendC {

#define OPSMITH_FUSED(kind, dst, a, b, extent) \
    opsmith::basic::fused(opsmith::basic::Fused::kind, dst, a, b, extent, site)
// `U` is the sources' type.
#define OPSMITH_FUSED_COUNT(Name, kind, U, ...)                                                             \
    template <__VA_ARGS__>                                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count,  \
              OPSMITH_SITE)                                                                                 \
    {                                                                                                       \
        OPSMITH_FUSED(kind, OPSMITH_PACKED_dst, OPSMITH_PACKED_a, OPSMITH_PACKED_b, opsmith::first(count)); \
    }
#define OPSMITH_FUSED_FORMS(Name, kind, U, ...)                                                                \
    OPSMITH_FUSED_COUNT(Name, kind, U, __VA_ARGS__)                                                            \
    template <__VA_ARGS__, bool isSetMask = true>                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, opsmith::Mask mask, \
              int64_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)                                 \
    {                                                                                                          \
        OPSMITH_FUSED(kind, OPSMITH_BINARY_dst, OPSMITH_BINARY_a, OPSMITH_BINARY_b,                            \
                      opsmith::repeated(mask, repeats, isSetMask));                                            \
    }
OPSMITH_FUSED_FORMS(AddReluCast, AddReluCast, U, typename T, typename U)
OPSMITH_FUSED_FORMS(SubReluCast, SubReluCast, U, typename T, typename U)
OPSMITH_FUSED_FORMS(MulCast, MulCast, U, typename T, typename U)
OPSMITH_FUSED_FORMS(AddDeqRelu, AddDeqRelu, U, typename T, typename U)
OPSMITH_FUSED_FORMS(MulAddRelu, MulAddRelu, T, typename T)
OPSMITH_FUSED_FORMS(FusedMulAddRelu, MulAddRelu, T, typename T)
OPSMITH_FUSED_COUNT(AbsSub, AbsSub, T, typename T)
OPSMITH_FUSED_COUNT(FusedAbsSub, AbsSub, T, typename T)
OPSMITH_FUSED_COUNT(ExpSub, ExpSub, U, typename T, typename U)
OPSMITH_FUSED_COUNT(FusedExpSub, ExpSub, U, typename T, typename U)

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& a, const LocalTensor<int32_t>& b,
                opsmith::Mask mask, int64_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)
{
    AddDeqRelu<half, int32_t, isSetMask>(dst, a, b, mask, repeats, params, site);
}

#define OPSMITH_MULS_CAST(Name)                                                                    \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType,                          \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename A, typename B>          \
    void Name(const LocalTensor<half>& dst, const A& a, const B& b, uint32_t count, OPSMITH_SITE)  \
    {                                                                                              \
        OPSMITH_FUSED(MulsCast, OPSMITH_PACKED_dst, (OPSMITH_PACKED_left), (OPSMITH_PACKED_right), \
                      opsmith::first(count));                                                      \
    }
OPSMITH_MULS_CAST(MulsCast)
OPSMITH_MULS_CAST(FusedMulsCast)

template <typename T>
void Abs(const LocalTensor<T>& dst, const LocalTensor<Complex<T>>& a, int32_t count, OPSMITH_SITE)
{
    OPSMITH_FUSED(ComplexAbs, OPSMITH_PACKED_dst, OPSMITH_PACKED_a, opsmith::scalarOperand(0), opsmith::first(count));
}
template <typename T, typename U>
void Abs(const LocalTensor<T>& dst, std::enable_if_t<std::is_same<U, Complex<T>>::value, const LocalTensor<U>&> a,
         int32_t count, OPSMITH_SITE)
{
    Abs(dst, a, count, site);
}

template <typename T, RoundMode mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& a, uint32_t count, OPSMITH_SITE)
{
    static_assert(mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC,
                  "Truncate takes CAST_RINT, FLOOR, CEIL, ROUND or TRUNC");
    OPSMITH_FUSED(Truncate, OPSMITH_PACKED_dst, OPSMITH_PACKED_a, opsmith::scalarOperand(mode), opsmith::first(count));
}

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& a, const T& scalar, opsmith::Mask mask,
                int64_t repeats, const UnaryRepeatParams& params, bool rounds, OPSMITH_SITE)
{
    if (!rounds || std::is_unsigned<T>::value)
        return ShiftRight<T, isSetMask>(dst, a, scalar, mask, repeats, params, site);
    OPSMITH_FUSED(RoundedShift, OPSMITH_UNARY_dst, OPSMITH_UNARY_a, OPSMITH_UNARY_scalar,
                  opsmith::repeated(mask, repeats, isSetMask));
}

template <typename T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& a, const LocalTensor<T>& b,
          uint32_t count, OPSMITH_SITE)
{
    opsmith::basic::multiplyWide(low.view, high.view, OPSMITH_PACKED_a, OPSMITH_PACKED_b, count, site);
}

struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float scales[], const int16_t offsets[], const bool signs[])
    {
        for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signs[i];
        }
    }
    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace opsmith {

inline uint64_t packRequantization(float scale, int16_t offset, bool isSigned)
{
    return codeOf(scale) | uint64_t(offset & 0x1FF) << 37 | (isSigned ? uint64_t(1) << 46 : 0);
}

template <typename T, bool byLane, bool toHighHalf>
void castDequant(const Operand& target, const Operand& source, const Extent& extent, Site site)
{
    if constexpr (sizeof(T) == 1) {
        basic::requantize(target, source, byLane, toHighHalf, extent, site);
    } else {
        cast(target, source, int(AscendC::RoundMode::CAST_NONE), extent, site);
    }
}

}  // namespace opsmith

namespace AscendC {

inline void SetDeqScale(float scale, int16_t offset, bool isSigned)
{
    opsmith::specialRegisters().requantization = opsmith::packRequantization(scale, offset, isSigned);
}
template <typename T>
void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info, OPSMITH_SITE)
{
    for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i)
        table.SetValue(i, opsmith::packRequantization(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]),
                       site);
    opsmith::specialRegisters().requantizations = table.view;
    opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
}

#define OPSMITH_CAST_DEQUANT(Name)                                                                                \
    template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, uint32_t count, OPSMITH_SITE)                   \
    {                                                                                                             \
        opsmith::castDequant<T, isVecDeq, halfBlock>(OPSMITH_PACKED_dst, OPSMITH_PACKED_a, opsmith::first(count), \
                                                     site);                                                       \
    }                                                                                                             \
    template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, opsmith::Mask mask, int64_t repeats,            \
              const UnaryRepeatParams& params, OPSMITH_SITE)                                                      \
    {                                                                                                             \
        opsmith::castDequant<T, isVecDeq, halfBlock>(OPSMITH_UNARY_dst, OPSMITH_UNARY_a,                          \
                                                     opsmith::repeated(mask, repeats, isSetMask), site);          \
    }
OPSMITH_CAST_DEQUANT(CastDequant)
OPSMITH_CAST_DEQUANT(CastDeq)

}  // namespace AscendC
