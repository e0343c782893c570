// Making masks and address registers.
#pragma once
#include "opsmith/reg/types.h"

namespace AscendC::Reg {

template <typename T, const RegTrait& regTrait>
constexpr uint32_t MASK_LANES =
    (sizeof(T) == 8 || std::is_same_v<T, opsmith::complex32> ? regTrait.REG_NUM : 1) * VECTOR_REG_WIDTH / sizeof(T);

template <typename T, const RegTrait& regTrait = RegTraitNumOne>
OPSMITH_HOT MaskReg UpdateMask(uint32_t& remaining)
{
    constexpr uint32_t lanes = MASK_LANES<T, regTrait>;
    const uint32_t count = remaining;
    [[gnu::uninitialized]] MaskReg mask;
    opsmith::reg::fillMask(mask, lanes, count);
    remaining = count > lanes ? count - lanes : 0;
    return mask;
}

template <typename T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
OPSMITH_HOT MaskReg CreateMask()
{
    constexpr uint32_t lanes = MASK_LANES<T, regTrait>;
    constexpr uint32_t COUNTS[16] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, lanes, lanes, lanes / 2, lanes / 4};
    constexpr uint32_t count = COUNTS[int(pattern)];
    [[gnu::uninitialized]] MaskReg mask;
    opsmith::reg::fillMask(mask, lanes, count, pattern == MaskPattern::M3 ? 3 : pattern == MaskPattern::M4 ? 4 : 1);
    return mask;
}

template <typename T>
OPSMITH_HOT MaskReg MoveMask()
{
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes a dtype of 16 or 32 bits");
    [[gnu::uninitialized]] MaskReg mask;
    opsmith::reg::maskFromBits(mask, VECTOR_REG_WIDTH / sizeof(T), opsmith::specialRegisters().mask);
    return mask;
}

template <typename T = DefaultType, int16_t part, typename U>
OPSMITH_HOT void MaskGenWithRegTensor(MaskReg& dst, U& src, OPSMITH_SITE)
{
    constexpr int size = sizeof(typename U::ActualT);
    static_assert(size == 2 || size == 4, "MaskGenWithRegTensor takes a dtype of 16 or 32 bits");
    static_assert(part >= 0 && part < 8 * size, "the offset lies outside the register");
    opsmith::reg::maskFromRegister(dst, VECTOR_REG_WIDTH / size, *opsmith::reg::singleOf<T>(src).vectors, part, site);
}

template <typename T>
OPSMITH_HOT AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                  uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0)
{
    return {uint32_t(sizeof(T)) * (index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3)};
}

}  // namespace AscendC::Reg
