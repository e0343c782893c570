// The high-level mathematics. Each call may take a work buffer, which is not needed here, and a count.
#pragma once
#include "opsmith/basic/elementwise.h"
#include "opsmith/instruction_table.h"

namespace opsmith {

using WorkBuffer = const LocalTensor<uint8_t>&;

// What follows the operands of a high-level call: nothing, a count, a work buffer, or both.
#define OPSMITH_ENDINGS(Name, parameters, whole, body)                                      \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, uint32_t count, OPSMITH_SITE)                      \
    {                                                                                       \
        body;                                                                               \
    }                                                                                       \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, opsmith::WorkBuffer, uint32_t count, OPSMITH_SITE) \
    {                                                                                       \
        body;                                                                               \
    }                                                                                       \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, OPSMITH_SITE)                                      \
    {                                                                                       \
        uint32_t count = whole.GetSize();                                                   \
        body;                                                                               \
    }                                                                                       \
    template <typename T, auto...>                                                          \
    void Name(OPSMITH_UNWRAP parameters, opsmith::WorkBuffer, OPSMITH_SITE)                 \
    {                                                                                       \
        uint32_t count = whole.GetSize();                                                   \
        body;                                                                               \
    }

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_LIBRARY_CALL(Name, primitive, ...) \
    opsmith::lanewise(OPSMITH_LANEWISE(Name, primitive, opsmith::first(count), PACKED, __VA_ARGS__), site)

#define OPSMITH_UNARY_MATH(Name, ...)                                              \
    OPSMITH_ENDINGS(Name, (const LocalTensor<T>& dst, const LocalTensor<T>& a), a, \
                    OPSMITH_LIBRARY_CALL(Name, __VA_ARGS__))
OPSMITH_LIBRARY_UNARY_CALLS(OPSMITH_UNARY_MATH)

#define OPSMITH_BINARY_MATH(Name, ...)                                                                      \
    OPSMITH_ENDINGS(Name, (const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b), a, \
                    OPSMITH_LIBRARY_CALL(Name, __VA_ARGS__))
OPSMITH_LIBRARY_BINARY_CALLS(OPSMITH_BINARY_MATH)

OPSMITH_ENDINGS(Power, (const LocalTensor<T>& dst, const LocalTensor<T>& a, opsmith::Same<T> scalar), a,
                OPSMITH_LIBRARY_CALL(Power, power, 2, a, scalar))
OPSMITH_ENDINGS(Power, (const LocalTensor<T>& dst, opsmith::Same<T> scalar, const LocalTensor<T>& a), a,
                OPSMITH_LIBRARY_CALL(Power, power, 2, scalar, a))

#define OPSMITH_CLAMP(Name, primitive)                                                                          \
    template <typename T, auto...>                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, opsmith::Same<T> scalar, uint32_t count,      \
              OPSMITH_SITE)                                                                                     \
    {                                                                                                           \
        OPSMITH_LIBRARY_CALL(Name, primitive, 2, a, scalar);                                                    \
    }                                                                                                           \
    template <typename T, auto...>                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, opsmith::WorkBuffer, opsmith::Same<T> scalar, \
              uint32_t count, OPSMITH_SITE)                                                                     \
    {                                                                                                           \
        Name(dst, a, scalar, count, site);                                                                      \
    }
OPSMITH_CLAMP(ClampMax, minimum)
OPSMITH_CLAMP(ClampMin, maximum)

template <typename T, auto...>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& a, uint32_t count, opsmith::Same<T> scalar, OPSMITH_SITE)
{
    OPSMITH_LIBRARY_CALL(Swish, swish, 2, a, scalar);
}

}  // namespace AscendC
