// How a vector call says which elements it works on, and how it becomes an Instruction.
#pragma once
#include "opsmith/tensor.h"

namespace AscendC {

struct UnaryRepeatParams {
    UnaryRepeatParams() = default;
    UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep)
    {
    }
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() = default;
    BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep, uint8_t src1Rep)
        : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk), dstRepStride(dstRep),
          src0RepStride(src0Rep), src1RepStride(src1Rep)
    {
    }
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

}  // namespace AscendC

namespace opsmith {
using AscendC::LocalTensor;

// Either form of the mask parameter: a number of leading lanes, or one bit a lane.
struct Mask {
    Lanes lanes;

    template <typename T, typename = std::enable_if_t<std::is_arithmetic<T>::value || std::is_enum<T>::value>>
    Mask(T count) : lanes{int64_t(count), 0, {lowBits(count), lowBits(int64_t(count) - 64)}}
    {
    }
    Mask(const uint64_t* bits) : lanes{int64_t(bits[0]), 0, {bits[0], bits[1]}} {}

private:
    static uint64_t lowBits(int64_t count) { return count <= 0 ? 0 : count >= 64 ? ~0ULL : (1ULL << count) - 1; }
};

inline Lanes maskRegister(int64_t repeats)
{
    const Lanes& mask = registers().mask;
    if (registers().maskCounts) return {mask.count, 0, {}};
    return {BY_LANES, repeats, {mask.mask[0], mask.mask[1]}};
}

inline Lanes repeated(Mask mask, int64_t repeats, bool setsMask = true)
{
    if (setsMask) registers().mask = mask.lanes;
    return maskRegister(repeats);
}

// A call with a count leaves the mask register full and in its normal mode.
inline Lanes first(int64_t count, bool setsMask = true)
{
    if (!setsMask && registers().maskCounts) return maskRegister(0);
    registers().mask = Registers().mask;
    registers().maskCounts = false;
    return {count == BY_LANES ? count - 1 : count, 0, {}};
}

template <typename T>
Operand strided(const LocalTensor<T>& tensor, Role role, int64_t blockStride, int64_t repeatStride)
{
    return {int64_t(tensor.view.address), BY_LANES, repeatStride * BLOCK_BYTES, int32_t(blockStride * BLOCK_BYTES),
            tensor.view.buffer, Element<T>::code, Element<T>::bits, role, BLOCK_BYTES};
}

template <typename T>
Operand packed(const LocalTensor<T>& tensor, Role role, int64_t elements)
{
    Operand operand = strided(tensor, role, 1, 0);
    operand.elements = elements;
    return operand;
}

// One bit for each lane of a call on elements of type T, as Compare writes and Select reads.
template <typename T, typename U>
Operand laneBits(const LocalTensor<U>& tensor, Role role, const Lanes& lanes)
{
    int64_t count = lanes.count == BY_LANES ? lanes.repeats * (REPEAT_BYTES / sizeof(T)) : lanes.count;
    Operand operand = packed(tensor, role, count);
    operand.dtype = DT_UINT1;
    operand.bits = 1;
    return operand;
}

struct Operands {
    Operand each[4];
};
struct Options {
    int64_t each[4];
};

// The destination is the first operand. A repeat has as many lanes as fit of the widest type.
inline void call(const char* name, Site site, const Lanes& lanes, const Operands& operands, uint64_t scalar = 0,
                 const Options& options = {})
{
    Instruction instruction = {int64_t(scalar)};
    __builtin_strncpy(instruction.name, name, sizeof instruction.name - 1);
    instruction.lanes = lanes;
    int widest = 8;
    for (int i = 0; i < 4; ++i) {
        instruction.options[i] = options.each[i];
        instruction.operands[i] = operands.each[i];
        if (operands.each[i].bits > widest) widest = operands.each[i].bits;
    }
    instruction.lanesPerRepeat = REPEAT_BYTES * 8 / widest;
    issue(instruction, site);
}

template <typename T, typename U>
void unary(const char* name, Site site, Role role, const LocalTensor<T>& dst, const LocalTensor<U>& src, const Lanes& lanes,
           uint64_t scalar = 0, int64_t option = 0)
{
    call(name, site, lanes, {{packed(dst, role, lanes.count), packed(src, READ, lanes.count)}}, scalar, {{option}});
}

template <typename T, typename U>
void unary(const char* name, Site site, Role role, const LocalTensor<T>& dst, const LocalTensor<U>& src, const Lanes& lanes,
           const AscendC::UnaryRepeatParams& params, uint64_t scalar = 0, int64_t option = 0)
{
    call(name, site, lanes,
         {{strided(dst, role, params.dstBlkStride, params.dstRepStride),
           strided(src, READ, params.srcBlkStride, params.srcRepStride)}},
         scalar, {{option}});
}

template <typename T, typename U, typename V>
void binary(const char* name, Site site, Role role, const LocalTensor<T>& dst, const LocalTensor<U>& src0,
            const LocalTensor<V>& src1, const Lanes& lanes)
{
    call(name, site, lanes,
         {{packed(dst, role, lanes.count), packed(src0, READ, lanes.count), packed(src1, READ, lanes.count)}});
}

template <typename T, typename U>
void binary(const char* name, Site site, Role role, const LocalTensor<T>& dst, const LocalTensor<U>& src0,
            const LocalTensor<U>& src1, const Lanes& lanes, const AscendC::BinaryRepeatParams& params)
{
    call(name, site, lanes,
         {{strided(dst, role, params.dstBlkStride, params.dstRepStride),
           strided(src0, READ, params.src0BlkStride, params.src0RepStride),
           strided(src1, READ, params.src1BlkStride, params.src1RepStride)}});
}

}  // namespace opsmith

namespace AscendC {

inline void SetMaskCount() { opsmith::registers().maskCounts = true; }
inline void SetMaskNorm() { opsmith::registers().maskCounts = false; }
inline void ResetMask() { opsmith::registers().mask = opsmith::Registers().mask; }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low)
{
    opsmith::registers().mask = {int64_t(low), 0, {low, high}};
}
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t count)
{
    opsmith::registers().mask = opsmith::Mask(count).lanes;
}

}  // namespace AscendC
