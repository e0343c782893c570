// How a vector call says which elements it works on.
#pragma once
#include "opsmith/abi/vector.h"
#include "opsmith/basic/configs.h"
#include "opsmith/basic/tensor.h"

namespace AscendC {

// CANN keeps these, and no call reads them.
#define OPSMITH_RESERVED_FIELDS \
    uint8_t blockNumber = 8;    \
    bool repeatStrideMode = false, strideSizeMode = false;

struct UnaryRepeatParams {
    UnaryRepeatParams() = default;
    UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep, bool halfBlock = false)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(halfBlock)
    {
    }
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    bool halfBlock = false;
    OPSMITH_RESERVED_FIELDS
};

struct BinaryRepeatParams {
    BinaryRepeatParams() = default;
    BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep,
                       uint8_t src1Rep)
        : dstBlkStride(dstBlk),
          src0BlkStride(src0Blk),
          src1BlkStride(src1Blk),
          dstRepStride(dstRep),
          src0RepStride(src0Rep),
          src1RepStride(src1Rep)
    {
    }
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    OPSMITH_RESERVED_FIELDS
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

}  // namespace AscendC

namespace opsmith {
using AscendC::LocalTensor;

// Either form of the mask parameter: a number of leading lanes, or one bit a lane.
struct Mask {
    int64_t count = 0;
    const uint64_t* bits = nullptr;

    template <typename T, typename = std::enable_if_t<std::is_arithmetic<T>::value || std::is_enum<T>::value>>
    Mask(T count) : count(count)
    {
    }
    Mask(const uint64_t* bits) : bits(bits) {}
};

[[gnu::always_inline]] inline Extent first(int64_t count, bool setsMask = true)
{
    return {Extent::COUNT, setsMask, count};
}

// `repeats` is wider than the API's, so that a value that it would cut short is reported.
inline Extent repeated(Mask mask, int64_t repeats, bool setsMask = true)
{
    return {mask.bits ? Extent::MASK_BITS : Extent::LEADING_LANES, setsMask, mask.count, repeats, mask.bits};
}

template <typename T>
[[gnu::always_inline]] inline Operand packed(const LocalTensor<T>& tensor)
{
    return {&tensor.view, typeOf<T>};
}

template <typename T>
Operand strided(const LocalTensor<T>& tensor, int32_t blockStride, int32_t repeatStride)
{
    return {&tensor.view, typeOf<T>, true, blockStride, repeatStride};
}

template <typename T>
Operand scalarOperand(const T& value)
{
    return {nullptr, typeOf<T>, false, 0, 0, codeOf(value)};
}

template <typename T>
constexpr bool IS_TENSOR = false;
template <typename T>
constexpr bool IS_TENSOR<LocalTensor<T>> = true;

// ascend950 takes a scalar on either side: a number of any type, or the first element of a tensor.
// Gives the operand on one `side`, 0 or 1.
template <int side, const AscendC::BinaryConfig& config, typename A, typename B>
Operand eitherSide(const A& a, const B& b, bool isStrided = false, int32_t blockStride = 0, int32_t repeatStride = 0)
{
    static_assert(IS_TENSOR<A> || IS_TENSOR<B>, "one of the two sources must be a LocalTensor");
    using T = typename std::conditional_t<IS_TENSOR<A>, A, B>::PrimType;
    const auto& given = AscendC::Std::get<side>(AscendC::Std::tie(a, b));
    if constexpr (IS_TENSOR<std::conditional_t<side == 0, A, B>>) {
        const bool isSingle = IS_TENSOR<A> && IS_TENSOR<B> && config.scalarTensorIndex == side;
        return {&given.view, typeOf<T>, isStrided, blockStride, repeatStride, 0, isSingle};
    } else {
        return scalarOperand<T>(given);
    }
}

// One bit for each lane, as Compare writes and Select reads.
template <typename T>
Operand laneBits(const LocalTensor<T>& tensor)
{
    return {&tensor.view, DType::uint1};
}

}  // namespace opsmith

// These name the operands as opdefs/instructions.yaml does.
#define OPSMITH_PACKED_dst opsmith::packed(dst)
#define OPSMITH_PACKED_a opsmith::packed(a)
#define OPSMITH_PACKED_b opsmith::packed(b)
#define OPSMITH_PACKED_scalar opsmith::scalarOperand(scalar)
#define OPSMITH_UNARY_dst opsmith::strided(dst, params.dstBlkStride, params.dstRepStride)
#define OPSMITH_UNARY_a opsmith::strided(a, params.srcBlkStride, params.srcRepStride)
#define OPSMITH_UNARY_scalar opsmith::scalarOperand(scalar)
#define OPSMITH_BINARY_dst OPSMITH_UNARY_dst
#define OPSMITH_BINARY_a opsmith::strided(a, params.src0BlkStride, params.src0RepStride)
#define OPSMITH_BINARY_b opsmith::strided(b, params.src1BlkStride, params.src1RepStride)
#define OPSMITH_BINARY_scalar opsmith::scalarOperand(scalar)
#define OPSMITH_PACKED_left opsmith::eitherSide<0, config>(a, b)
#define OPSMITH_PACKED_right opsmith::eitherSide<1, config>(a, b)
#define OPSMITH_UNARY_left opsmith::eitherSide<0, config>(a, b, true, params.srcBlkStride, params.srcRepStride)
#define OPSMITH_UNARY_right opsmith::eitherSide<1, config>(a, b, true, params.srcBlkStride, params.srcRepStride)
#define OPSMITH_BINARY_left opsmith::eitherSide<0, config>(a, b, true, params.src0BlkStride, params.src0RepStride)
#define OPSMITH_BINARY_right opsmith::eitherSide<1, config>(a, b, true, params.src1BlkStride, params.src1RepStride)
#define OPSMITH_SOURCES_1(form, x) \
    1, { OPSMITH_##form##_##x }
#define OPSMITH_SOURCES_2(form, x, y) \
    2, { OPSMITH_##form##_##x, OPSMITH_##form##_##y }
#define OPSMITH_SOURCES_3(form, x, y, z) \
    3, { OPSMITH_##form##_##x, OPSMITH_##form##_##y, OPSMITH_##form##_##z }
#define OPSMITH_LANEWISE(Name, primitive, extent, form, count, ...) \
    {#Name, opsmith::Primitive::primitive, extent, OPSMITH_##form##_dst, OPSMITH_SOURCES_##count(form, __VA_ARGS__)}

namespace AscendC {

inline void SetMaskCount(OPSMITH_SITE)
{
    opsmith::specialRegisters().maskCounts = true;
    opsmith::specialRegisters().maskModeSite = site;
}
inline void SetMaskNorm() { opsmith::specialRegisters().maskCounts = false; }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low)
{
    opsmith::specialRegisters().mask[0] = low;
    opsmith::specialRegisters().mask[1] = high;
}
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t count)
{
    if (mode == MaskMode::COUNTER || opsmith::specialRegisters().maskCounts) return SetVectorMask<T>(0, count);
    auto lowBits = [](int32_t bits) { return bits <= 0 ? 0 : bits >= 64 ? FULL_MASK : (uint64_t(1) << bits) - 1; };
    SetVectorMask<T>(lowBits(count - 64), lowBits(count));
}
inline void ResetMask() { SetVectorMask<uint8_t>(FULL_MASK, FULL_MASK); }

}  // namespace AscendC
