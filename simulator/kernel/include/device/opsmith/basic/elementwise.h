// The basic vector calls that work lane by lane. Each has a form with a count and one with repeats.
#pragma once
#include "opsmith/basic/lanes.h"
#include "opsmith/instruction_table.h"

#define OPSMITH_UNWRAP(...) __VA_ARGS__

// The template parameters of the two forms, then the parameters. `form` is UNARY or BINARY, as the strides are.
#define OPSMITH_BOTH_FORMS(Name, countTypes, repeatTypes, parameters, setsMask, keeps, Params, form, primitive, ...) \
    template <OPSMITH_UNWRAP countTypes>                                                                             \
    OPSMITH_HOT void Name(OPSMITH_UNWRAP parameters, int32_t count, OPSMITH_SITE)                                    \
    {                                                                                                                \
        constexpr bool keepsSubnormals = keeps;                                                                      \
        opsmith::lanewise(OPSMITH_LANEWISE(Name, primitive, opsmith::first(count, setsMask), PACKED, __VA_ARGS__),   \
                          site, keepsSubnormals);                                                                    \
    }                                                                                                                \
    template <OPSMITH_UNWRAP repeatTypes>                                                                            \
    void Name(OPSMITH_UNWRAP parameters, opsmith::Mask mask, int64_t repeats, const Params& params, OPSMITH_SITE)    \
    {                                                                                                                \
        const opsmith::Extent extent = opsmith::repeated(mask, repeats, isSetMask);                                  \
        constexpr bool keepsSubnormals = keeps;                                                                      \
        opsmith::lanewise(OPSMITH_LANEWISE(Name, primitive, extent, form, __VA_ARGS__), site, keepsSubnormals);      \
    }

#define OPSMITH_CONFIG_OF(primitive)                                           \
    decltype(opsmith::DEFAULT_CONFIG<opsmith::Primitive::primitive>)& config = \
        opsmith::DEFAULT_CONFIG<opsmith::Primitive::primitive>
#define OPSMITH_ON_TENSORS(Name, sources, Params, form, primitive, ...)                   \
    OPSMITH_BOTH_FORMS(Name, (typename T, OPSMITH_CONFIG_OF(primitive)),                  \
                       (typename T, bool isSetMask = true, OPSMITH_CONFIG_OF(primitive)), \
                       (const LocalTensor<T>& dst, OPSMITH_UNWRAP sources), true,         \
                       opsmith::keepsSubnormals(config.algo), Params, form, primitive, __VA_ARGS__)
// On ascend950 the form with a count always sets the mask.
#define OPSMITH_ON_SCALAR(Name, types, parameters, ...)                                                          \
    OPSMITH_BOTH_FORMS(Name, types, types, parameters, isSetMask || OPSMITH_ARCH_3510, false, UnaryRepeatParams, \
                       UNARY, __VA_ARGS__)

namespace AscendC {

#define OPSMITH_UNARY_CALL(Name, ...) \
    OPSMITH_ON_TENSORS(Name, (const LocalTensor<T>& a), UnaryRepeatParams, UNARY, __VA_ARGS__)
OPSMITH_TENSOR_UNARY_CALLS(OPSMITH_UNARY_CALL)

#define OPSMITH_BINARY_CALL(Name, ...)                                                                       \
    OPSMITH_ON_TENSORS(Name, (const LocalTensor<T>& a, const LocalTensor<T>& b), BinaryRepeatParams, BINARY, \
                       __VA_ARGS__)
OPSMITH_TENSOR_BINARY_CALLS(OPSMITH_BINARY_CALL)

// As in CANN, the scalar takes part in deducing T. Its type may also be given as a second template argument.
#define OPSMITH_SCALAR_CALL(Name, ...)                                                                    \
    OPSMITH_ON_SCALAR(Name, (typename T, bool isSetMask = true),                                          \
                      (const LocalTensor<T>& dst, const LocalTensor<T>& a, const T& scalar), __VA_ARGS__) \
    OPSMITH_ON_SCALAR(Name, (typename T, typename U, bool isSetMask = true),                              \
                      (const LocalTensor<T>& dst, const LocalTensor<T>& a,                                \
                       std::enable_if_t<std::is_same<T, U>::value, const T&> scalar),                     \
                      __VA_ARGS__)
OPSMITH_TENSOR_SCALAR_CALLS(OPSMITH_SCALAR_CALL)

#define OPSMITH_EITHER_SIDE(Name, primitive)                                                                    \
    OPSMITH_ON_SCALAR(Name,                                                                                     \
                      (typename = BinaryDefaultType, bool isSetMask = true,                                     \
                       const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename A, typename B), \
                      (const LocalTensor<T>& dst, const A& a, const B& b), primitive, 2, left, right)
OPSMITH_EITHER_SIDE(Subs, subtract)
OPSMITH_EITHER_SIDE(Divs, divide)
OPSMITH_EITHER_SIDE(Ands, bitwise_and)
OPSMITH_EITHER_SIDE(Ors, bitwise_or)
#if OPSMITH_ARCH_3510
OPSMITH_EITHER_SIDE(Adds, add)
OPSMITH_EITHER_SIDE(Muls, multiply)
OPSMITH_EITHER_SIDE(Maxs, maximum)
OPSMITH_EITHER_SIDE(Mins, minimum)
#endif

// These two add to dst, which may be wider than the sources.
OPSMITH_BOTH_FORMS(Axpy, (typename T, typename U), (typename T, typename U, bool isSetMask = true),
                   (const LocalTensor<T>& dst, const LocalTensor<U>& a, const U& scalar), true, false,
                   UnaryRepeatParams, UNARY, fma, 3, a, scalar, dst)
OPSMITH_BOTH_FORMS(MulAddDst, (typename T, typename U), (typename T, typename U, bool isSetMask = true),
                   (const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b), true, false,
                   BinaryRepeatParams, BINARY, fma, 3, a, b, dst)

#define OPSMITH_SHIFT_BY_TENSOR(Name, primitive)                                                            \
    template <typename T, typename U>                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<U>& b, int32_t count,   \
              OPSMITH_SITE)                                                                                 \
    {                                                                                                       \
        static_assert(sizeof(T) == sizeof(U) && std::is_signed<U>::value,                                   \
                      "the distances must be signed, and as wide as the values");                           \
        opsmith::requireCall("Shift by a tensor", opsmith::typeOf<T>, site);                                \
        opsmith::lanewise(OPSMITH_LANEWISE(Name, primitive, opsmith::first(count), PACKED, 2, a, b), site); \
    }
OPSMITH_SHIFT_BY_TENSOR(ShiftLeft, left_shift)
OPSMITH_SHIFT_BY_TENSOR(ShiftRight, right_shift)

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, int32_t count, OPSMITH_SITE)
{
    opsmith::lanewise(OPSMITH_LANEWISE(Duplicate, copy, opsmith::first(count), PACKED, 1, scalar), site);
}
#if OPSMITH_ARCH_3510
// With the first element of a tensor.
template <typename T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& a, int32_t count, OPSMITH_SITE)
{
    opsmith::Lanewise instruction = OPSMITH_LANEWISE(Duplicate, copy, opsmith::first(count), PACKED, 1, a);
    instruction.sources[0].isSingle = true;
    opsmith::lanewise(instruction, site);
}
#endif
template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, opsmith::Mask mask, int64_t repeats, uint16_t blockStride,
               uint8_t repeatStride, OPSMITH_SITE)
{
    const UnaryRepeatParams params(blockStride, 0, repeatStride, 0);
    opsmith::lanewise(OPSMITH_LANEWISE(Duplicate, copy, opsmith::repeated(mask, repeats, isSetMask), UNARY, 1, scalar),
                      site);
}

struct CopyRepeatParams {
    CopyRepeatParams() = default;
    CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
        : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep)
    {
    }
    uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};
#if OPSMITH_ARCH_3510
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& a, uint32_t count, OPSMITH_SITE)
{
    opsmith::lanewise(OPSMITH_LANEWISE(Copy, copy, opsmith::first(count), PACKED, 1, a), site);
}
#else
// It takes its count as `...`, so that a kernel's own function of this name is preferred.
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>&, const LocalTensor<T>&, ...)
{
    static_assert(!sizeof(T), "this chip lacks Copy with a count; use DataCopy, or a mask and repeats");
}
#endif
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Mask mask, int64_t repeats,
          const CopyRepeatParams& params, OPSMITH_SITE)
{
    auto copy = [&](const LocalTensor<T>& to, const LocalTensor<T>& from, int32_t toStride, int32_t fromStride) {
        opsmith::lanewise({"Copy",
                           opsmith::Primitive::copy,
                           opsmith::repeated(mask, repeats, isSetMask),
                           opsmith::strided(to, params.dstStride, toStride),
                           1,
                           {opsmith::strided(from, params.srcStride, fromStride)}},
                          site);
    };
    if (__NPU_ARCH__ == 2201 && (params.dstRepeatSize > 4095 || params.srcRepeatSize > 4095))
        opsmith::basic::refuseArgument("Copy takes a dstRepeatSize and a srcRepeatSize of at most 4,095", site);
    if (!opsmith::specialRegisters().maskCounts) return copy(dst, src, params.dstRepeatSize, params.srcRepeatSize);
    // For Copy alone, a mask in counter mode is the length of each repeat.
    constexpr uint32_t perBlock = ONE_BLK_SIZE / sizeof(T);
    for (uint32_t repeat = 0; repeat < uint8_t(repeats); ++repeat) {
        copy(dst[repeat * params.dstRepeatSize * perBlock], src[repeat * params.srcRepeatSize * perBlock],
             DEFAULT_BLK_NUM * params.dstStride, DEFAULT_BLK_NUM * params.srcStride);
    }
}

// Scales the Cast from int32 to half.
inline void SetDeqScale(half scale) { opsmith::specialRegisters().dequantScale = scale; }

template <typename T, typename U>
OPSMITH_HOT void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& a, RoundMode mode, uint32_t count, OPSMITH_SITE)
{
    opsmith::cast(OPSMITH_PACKED_dst, OPSMITH_PACKED_a, int(mode), opsmith::first(count), site);
}
template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& a, RoundMode mode, opsmith::Mask mask, int64_t repeats,
          const UnaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::cast(OPSMITH_UNARY_dst, OPSMITH_UNARY_a, int(mode), opsmith::repeated(mask, repeats, isSetMask), site);
}

}  // namespace AscendC
