// Comparisons, which give one bit for each lane, and Select, which takes such bits.
#pragma once
#include "opsmith/basic/copy.h"
#include "opsmith/basic/lanes.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace opsmith {

inline bool isScalar(const Operand& operand) { return !operand.view || operand.isSingle; }

inline void compare(AscendC::CMPMODE mode, const Extent& extent, const Operand& bits, const Operand& a,
                    const Operand& b, Site site)
{
    const Primitive primitive = Primitive(int(Primitive::less) + int(mode) % 6);
    lanewise({isScalar(a) || isScalar(b) ? "CompareScalar" : "Compare", primitive, extent, bits, 2, {a, b}}, site);
}

inline void select(AscendC::SELMODE mode, const Extent& extent, const Operand& dst, Operand bits, const Operand& a,
                   const Operand& b, Site site)
{
    // In this mode, every repeat uses the bits of the first.
    if (mode == AscendC::SELMODE::VSEL_CMPMASK_SPR) {
        bits.isStrided = true;
        bits.repeatStride = 0;
    }
    lanewise({"Select", Primitive::where, extent, dst, 3, {a, b, bits}}, site);
}

}  // namespace opsmith

namespace AscendC {

// `second` is b or scalar.
#define OPSMITH_COMPARE(Name, Second, second, Params, form)                                                        \
    template <typename T, typename U>                                                                              \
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
        opsmith::compare(mode, opsmith::repeated(mask, repeats, isSetMask), opsmith::laneBits(dst),                \
                         OPSMITH_##form##_a, OPSMITH_##form##_##second, site);                                     \
    }
OPSMITH_COMPARE(Compare, const LocalTensor<T>&, b, BinaryRepeatParams, BINARY)
OPSMITH_COMPARE(CompareScalar, const T&, scalar, UnaryRepeatParams, UNARY)
OPSMITH_COMPARE(Compares, const T&, scalar, UnaryRepeatParams, UNARY)

#define OPSMITH_SELECT(Second, second)                                                                              \
    template <typename T, typename U>                                                                               \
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
OPSMITH_SELECT(T, scalar)

#if OPSMITH_ARCH_3510
#define OPSMITH_EITHER_SIDE_TYPES const BinaryConfig &config = DEFAULT_BINARY_CONFIG, typename T, typename A, typename B
#define OPSMITH_COMPARE_EITHER_SIDE(Name)                                                                           \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,                    \
              OPSMITH_EITHER_SIDE_TYPES>                                                                            \
    void Name(const LocalTensor<T>& dst, const A& a, const B& b, CMPMODE mode, uint32_t count, OPSMITH_SITE)        \
    {                                                                                                               \
        opsmith::compare(mode, opsmith::first(count), opsmith::laneBits(dst), OPSMITH_PACKED_left,                  \
                         OPSMITH_PACKED_right, site);                                                               \
    }                                                                                                               \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,                    \
              OPSMITH_EITHER_SIDE_TYPES>                                                                            \
    void Name(const LocalTensor<T>& dst, const A& a, const B& b, CMPMODE mode, opsmith::Mask mask, int64_t repeats, \
              const UnaryRepeatParams& params, OPSMITH_SITE)                                                        \
    {                                                                                                               \
        opsmith::compare(mode, opsmith::repeated(mask, repeats, isSetMask), opsmith::laneBits(dst),                 \
                         OPSMITH_UNARY_left, OPSMITH_UNARY_right, site);                                            \
    }
OPSMITH_COMPARE_EITHER_SIDE(Compares)
OPSMITH_COMPARE_EITHER_SIDE(CompareScalar)

template <typename = BinaryDefaultType, typename U = BinaryDefaultType, OPSMITH_EITHER_SIDE_TYPES>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode, uint32_t count,
            OPSMITH_SITE)
{
    opsmith::select(mode, opsmith::first(count), OPSMITH_PACKED_dst, opsmith::laneBits(bits), OPSMITH_PACKED_left,
                    OPSMITH_PACKED_right, site);
}
template <typename = BinaryDefaultType, typename U = BinaryDefaultType, bool isSetMask = true,
          OPSMITH_EITHER_SIDE_TYPES>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode,
            opsmith::Mask mask, int64_t repeats, const BinaryRepeatParams& params, OPSMITH_SITE)
{
    opsmith::select(mode, opsmith::repeated(mask, repeats, isSetMask), OPSMITH_BINARY_dst, opsmith::laneBits(bits),
                    OPSMITH_BINARY_left, OPSMITH_BINARY_right, site);
}
#endif

// These keep the bits of one repeat in a register.
template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, opsmith::Mask mask,
             const BinaryRepeatParams& params, OPSMITH_SITE)
{
    Compare<T, uint8_t, isSetMask>(LocalTensor<uint8_t>(opsmith::compareRegister()), a, b, mode, mask, 1, params, site);
}
template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t repeats,
            const BinaryRepeatParams& params, OPSMITH_SITE)
{
    constexpr bool holdsBits = mode == SELMODE::VSEL_CMPMASK_SPR;
    LocalTensor<uint8_t> bits(holdsBits ? opsmith::compareRegister() : opsmith::basic::bitsAtCompareRegister(site));
    Select<T, uint8_t, false>(dst, bits, a, b, mode, MASK_PLACEHOLDER, repeats, params, site);
}
// Here the register holds the scalar.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, int64_t repeats,
            const BinaryRepeatParams& params, OPSMITH_SITE)
{
    const opsmith::View held = opsmith::compareRegister();
    opsmith::select(SELMODE::VSEL_TENSOR_SCALAR_MODE, opsmith::repeated(MASK_PLACEHOLDER, repeats, false),
                    OPSMITH_BINARY_dst, opsmith::laneBits(bits), OPSMITH_BINARY_a,
                    {&held, opsmith::typeOf<T>, false, 0, 0, 0, true}, site);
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
