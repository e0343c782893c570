// Names that CANN's Matmul headers do not document, but that come with them and that its own operators use.
#pragma once
#include "opsmith/cube/matmul_config.h"

namespace AscendC {

namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1, DB_FACTOR = 2, L0_SIZE = 64 << 10;
constexpr int32_t B4_C0SIZE = 64, B8_C0SIZE = 32, B16_C0SIZE = 16, B32_C0SIZE = 8;
constexpr uint8_t UNIT_FLAG_CHECK = 2, UNIT_FLAG_SET = 3;
inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB = {CO2Layout::ROW_MAJOR, true}, CFG_NZ_UB = {CO2Layout::NZ, true};
}  // namespace Impl

template <typename T>
constexpr T CeilT(T count, T unit)
{
    return (count + unit - 1) / unit;
}
template <typename T>
constexpr T Ceil(T count, T unit)
{
    return CeilT(count, unit);
}
constexpr uint16_t CeilDiv(uint16_t count, uint16_t unit) { return CeilT(count, unit); }
constexpr uint16_t CeilAlign(uint16_t count, uint16_t unit) { return CeilT(count, unit) * unit; }
#define OPSMITH_ROUND_UP(Name)            \
    template <typename T>                 \
    constexpr T Name(T count, T unit)     \
    {                                     \
        return CeilT(count, unit) * unit; \
    }
OPSMITH_ROUND_UP(CeilAlign)
OPSMITH_ROUND_UP(CeilAlignT)
OPSMITH_ROUND_UP(Align)
template <typename T>
constexpr T AlignDown(T count, T unit)
{
    return count / unit * unit;
}

template <typename T>
constexpr int32_t AuxGetC0Size()
{
    return opsmith::cube::blockWidth(opsmith::typeOf<T>);
}

template <typename T, bool isScaled>
struct GetL0DataType {
    using Type = T;
};
#if OPSMITH_ARCH_3510
template <>
struct GetL0DataType<fp8_e4m3fn_t, true> {
    using Type = mx_fp8_e4m3_t;
};
template <>
struct GetL0DataType<fp8_e5m2_t, true> {
    using Type = mx_fp8_e5m2_t;
};
#endif

constexpr bool PhyPosIsGM(TPosition position)
{
    return position == TPosition::GM || (position == TPosition::CO2 && !OPSMITH_ARCH_3510);
}
constexpr bool PhyPosIsUB(TPosition position) { return !PhyPosIsGM(position) && GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return position == TPosition::CO1; }

}  // namespace AscendC
