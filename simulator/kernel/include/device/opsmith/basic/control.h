// The control register, which says what becomes of results that do not fit.
#pragma once
#include "opsmith/basic/types.h"

#if __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3510
namespace opsmith {

// Bits 6 to 8 are the atomic dtype, where 0 is none, and bits 9 and 10 the operation.
constexpr int ATOMIC_TYPE_BIT = 6, ATOMIC_OPERATION_BIT = 9;
constexpr DType ATOMIC_TYPES[8] = {DType::float32, DType::float32, DType::float16, DType::int16,
                                   DType::int32,   DType::int8,    DType::bfloat16};

constexpr uint64_t bitRange(int first, int last) { return ~0ULL >> (63 - last + first) << first; }

constexpr bool isWritableControl(int first, int last)
{
    constexpr uint64_t MODES =
        FLOATS_OVERFLOW | FLOAT8_KEEPS_NAN | INTEGERS_SATURATE | INTEGER_CASTS_WRAP | OVERRIDES_CASTS | 1ULL << 45;
    if (__NPU_ARCH__ != 3510) return bitRange(first, last) == FLOATS_OVERFLOW;
    return first == last && MODES >> first & 1 || (6 <= first && first <= last && last <= 10);
}

inline uint64_t readControl()
{
    const SpecialRegisters& registers = specialRegisters();
    const uint64_t control = registers.control & ~bitRange(ATOMIC_TYPE_BIT, ATOMIC_OPERATION_BIT - 1);
    if (registers.atomic == Atomic::NONE) return control;
    uint64_t type = 1;
    while (type < 7 && ATOMIC_TYPES[type] != registers.atomicType) ++type;
    return (control & ~bitRange(ATOMIC_OPERATION_BIT, ATOMIC_OPERATION_BIT + 1)) | type << ATOMIC_TYPE_BIT |
           (uint64_t(registers.atomic) - 1) << ATOMIC_OPERATION_BIT;
}

inline void writeControl(uint64_t bits, uint64_t values, Site site)
{
    SpecialRegisters& registers = specialRegisters();
    registers.control = (readControl() & ~bits) | (values & bits);
    if (!(bits & bitRange(ATOMIC_TYPE_BIT, ATOMIC_OPERATION_BIT + 1))) return;
    const int type = registers.control >> ATOMIC_TYPE_BIT & 7;
    registers.atomic = type ? Atomic((registers.control >> ATOMIC_OPERATION_BIT & 3) % 3 + 1) : Atomic::NONE;
    registers.atomicType = ATOMIC_TYPES[type];
    registers.atomicSite = site;
}

}  // namespace opsmith

inline int64_t get_ctrl() { return opsmith::readControl(); }
inline void set_ctrl(int64_t value, OPSMITH_SITE) { opsmith::writeControl(value ^ get_ctrl(), value, site); }

namespace AscendC {

template <int8_t first, int8_t last>
int64_t GetCtrlSpr()
{
    static_assert(0 <= first && first <= last && last < 64, "the control register has bits 0 to 63");
    return (opsmith::readControl() & opsmith::bitRange(first, last)) >> first;
}
template <int8_t first, int8_t last>
void SetCtrlSpr(int64_t value, OPSMITH_SITE)
{
    static_assert(opsmith::isWritableControl(first, last), "a kernel cannot set these bits of the control register");
    opsmith::writeControl(opsmith::bitRange(first, last), uint64_t(value) << first, site);
}

#if __NPU_ARCH__ == 3510
template <int8_t first, int8_t last>
void ResetCtrlSpr(OPSMITH_SITE)
{
    SetCtrlSpr<first, last>(opsmith::DEFAULT_CONTROL >> first, site);
}
#endif

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

template <SaturationMode mode>
constexpr opsmith::ControlBit SATURATION_BIT = mode == SaturationMode::FLOAT    ? opsmith::FLOATS_OVERFLOW
                                               : mode == SaturationMode::FLOAT8 ? opsmith::FLOAT8_KEEPS_NAN
                                               : mode == SaturationMode::INT    ? opsmith::INTEGERS_SATURATE
                                                                                : opsmith::INTEGER_CASTS_WRAP;

// Only the bit for integer arithmetic is set where it saturates.
template <SaturationMode mode>
void SetSaturationFlag(bool saturates, OPSMITH_SITE)
{
    opsmith::writeControl(SATURATION_BIT<mode>, saturates == (mode == SaturationMode::INT) ? ~0ULL : 0, site);
}
template <SaturationMode mode>
bool GetSaturationFlag()
{
    return bool(opsmith::readControl() & SATURATION_BIT<mode>) == (mode == SaturationMode::INT);
}

// Whether each Cast says if it saturates, or the register does for all.
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
void SetSaturationStrategy(OPSMITH_SITE)
{
    opsmith::writeControl(opsmith::OVERRIDES_CASTS, strategy == OverrideStrategy::USE_GLOBAL ? ~0ULL : 0, site);
}
inline OverrideStrategy GetSaturationStrategy()
{
    return OverrideStrategy(bool(opsmith::readControl() & opsmith::OVERRIDES_CASTS));
}

}  // namespace AscendC
#endif
