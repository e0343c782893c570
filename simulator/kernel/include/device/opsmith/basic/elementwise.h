// The basic vector calls that work lane by lane. Each has a form with a count and one with repeats.
#pragma once
#include "opsmith/basic/lanes.h"
#include "opsmith/instruction_table.h"

#define OPSMITH_UNWRAP(...) __VA_ARGS__

// `form` is UNARY or BINARY, as the strides are.
#define OPSMITH_BOTH_FORMS(Name, types, parameters, Params, form, primitive, ...)                                   \
    template <OPSMITH_UNWRAP types, bool isSetMask = true>                                                          \
    void Name(const LocalTensor<T>& dst, OPSMITH_UNWRAP parameters, int32_t count, OPSMITH_SITE)                    \
    {                                                                                                               \
        opsmith::lanewise(OPSMITH_LANEWISE(Name, primitive, opsmith::first(count, isSetMask), PACKED, __VA_ARGS__), \
                          site);                                                                                    \
    }                                                                                                               \
    template <OPSMITH_UNWRAP types, bool isSetMask = true>                                                          \
    void Name(const LocalTensor<T>& dst, OPSMITH_UNWRAP parameters, opsmith::Mask mask, int64_t repeats,            \
              const Params& params, OPSMITH_SITE)                                                                   \
    {                                                                                                               \
        const opsmith::Extent extent = opsmith::repeated(mask, repeats, isSetMask);                                 \
        opsmith::lanewise(OPSMITH_LANEWISE(Name, primitive, extent, form, __VA_ARGS__), site);                      \
    }

namespace AscendC {

#define OPSMITH_UNARY_CALL(Name, ...) \
    OPSMITH_BOTH_FORMS(Name, (typename T), (const LocalTensor<T>& a), UnaryRepeatParams, UNARY, __VA_ARGS__)
OPSMITH_TENSOR_UNARY_CALLS(OPSMITH_UNARY_CALL)

#define OPSMITH_BINARY_CALL(Name, ...)                                                                             \
    OPSMITH_BOTH_FORMS(Name, (typename T), (const LocalTensor<T>& a, const LocalTensor<T>& b), BinaryRepeatParams, \
                       BINARY, __VA_ARGS__)
OPSMITH_TENSOR_BINARY_CALLS(OPSMITH_BINARY_CALL)

#define OPSMITH_SCALAR_CALL(Name, ...)                                                                            \
    OPSMITH_BOTH_FORMS(Name, (typename T), (const LocalTensor<T>& a, opsmith::Same<T> scalar), UnaryRepeatParams, \
                       UNARY, __VA_ARGS__)
OPSMITH_TENSOR_SCALAR_CALLS(OPSMITH_SCALAR_CALL)

// These two add to dst, which may be wider than the sources.
OPSMITH_BOTH_FORMS(Axpy, (typename T, typename U), (const LocalTensor<U>& a, opsmith::Same<U> scalar),
                   UnaryRepeatParams, UNARY, fma, 3, a, scalar, dst)
OPSMITH_BOTH_FORMS(MulAddDst, (typename T, typename U), (const LocalTensor<U>& a, const LocalTensor<U>& b),
                   BinaryRepeatParams, BINARY, fma, 3, a, b, dst)

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, opsmith::Same<T> scalar, int32_t count, OPSMITH_SITE)
{
    opsmith::lanewise(OPSMITH_LANEWISE(Duplicate, copy, opsmith::first(count, isSetMask), PACKED, 1, scalar), site);
}
template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, opsmith::Same<T> scalar, opsmith::Mask mask, int64_t repeats,
               uint16_t blockStride, uint8_t repeatStride, OPSMITH_SITE)
{
    const UnaryRepeatParams params(blockStride, 0, repeatStride, 0);
    opsmith::lanewise(OPSMITH_LANEWISE(Duplicate, copy, opsmith::repeated(mask, repeats, isSetMask), UNARY, 1, scalar),
                      site);
}

struct CopyRepeatParams {
    uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& a, uint32_t count, OPSMITH_SITE)
{
    opsmith::lanewise(OPSMITH_LANEWISE(Copy, copy, opsmith::first(count), PACKED, 1, a), site);
}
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

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& a, RoundMode mode, uint32_t count, OPSMITH_SITE)
{
    opsmith::cast(OPSMITH_PACKED_dst, OPSMITH_PACKED_a, int(mode), opsmith::first(count, isSetMask), site);
}
template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& a, RoundMode mode, opsmith::Mask mask, int64_t repeats,
          const UnaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::cast(OPSMITH_UNARY_dst, OPSMITH_UNARY_a, int(mode), opsmith::repeated(mask, repeats, isSetMask), site);
}

}  // namespace AscendC
