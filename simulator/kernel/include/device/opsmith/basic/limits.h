// NumericLimits: special values, as a scalar or filling a tensor.
#pragma once
#include "opsmith/basic/elementwise.h"

namespace AscendC {

template <typename T>
struct NumericLimits {
private:
    using Code = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
    static_assert(sizeof(T) <= 4, "NumericLimits takes types of up to 32 bits");
    static constexpr bool IS_FLOAT = !std::is_integral<T>::value;
    static constexpr Code SIGN = std::is_unsigned<T>::value ? 0 : Code(1) << (8 * sizeof(T) - 1);
    static constexpr Code UNIT = Code(1U << (sizeof(T) == 4 ? 23 : std::is_same<T, half>::value ? 10 : 7));
    static constexpr Code INFINITE = Code(SIGN - UNIT);

public:
#define OPSMITH_LIMIT(Name, isAllowed, code)                                \
    static constexpr T Name()                                               \
    {                                                                       \
        static_assert(isAllowed, #Name " takes only floating-point types"); \
        return __builtin_bit_cast(T, Code(code));                           \
    }                                                                       \
    static void Name(const LocalTensor<T>& dst, uint32_t count, OPSMITH_SITE) { Duplicate(dst, Name(), count, site); }
    OPSMITH_LIMIT(Max, true, (IS_FLOAT ? INFINITE : SIGN) - 1)
    OPSMITH_LIMIT(Lowest, true, IS_FLOAT ? SIGN | (INFINITE - 1) : SIGN)
    OPSMITH_LIMIT(Min, true, IS_FLOAT ? UNIT : SIGN)
    OPSMITH_LIMIT(Infinity, IS_FLOAT, INFINITE)
    OPSMITH_LIMIT(NegativeInfinity, IS_FLOAT, SIGN | INFINITE)
    OPSMITH_LIMIT(QuietNaN, IS_FLOAT, INFINITE | UNIT / 2)
    OPSMITH_LIMIT(SignalingNaN, IS_FLOAT, INFINITE | UNIT / 4)
    OPSMITH_LIMIT(DeNormMin, IS_FLOAT, 1)
};

}  // namespace AscendC
