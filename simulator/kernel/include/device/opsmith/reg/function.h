// Vector functions, and the order of the loads and stores in one.
#pragma once
#include "opsmith/reg/types.h"

// build/vector_functions.py opens a VectorFunction in the body that follows this word.
#define __simd_vf__ __opsmith_vector_function__
#define __simd_callee__
#define __no_simd_vf_fusion__
#define __VEC_SCOPE__                                                \
    if (opsmith::reg::VectorFunction opsmithVectorFunction; false) { \
    } else

namespace opsmith::reg {

template <typename T>
Argument asArgument(T value)
{
    Argument argument = {0, std::is_pointer_v<T>};
    __builtin_memcpy(&argument.bits, &value, sizeof value);
    return argument;
}

// A struct as small as a half has no room for a pointer.
template <typename T>
constexpr bool FITS_ARGUMENT = std::is_scalar_v<T> ? sizeof(T) <= sizeof(uint64_t)
                                                   : std::is_trivially_copyable_v<T> && sizeof(T) <= sizeof(uint32_t);

template <typename Result, typename... Parameters, typename... Arguments>
bool isKnown(const VectorFunction& scope, Result (*function)(Parameters...), Arguments&... arguments)
{
    if constexpr ((FITS_ARGUMENT<Parameters> && ...) && (FITS_ARGUMENT<std::decay_t<Arguments>> && ...)) {
        const Argument all[] = {{uintptr_t(function), false}, asArgument(arguments)...};
        return scope.isKnown(all, 1 + sizeof...(arguments));
    }
    return false;
}

}  // namespace opsmith::reg

namespace AscendC {

template <auto function, typename... Arguments>
void asc_vf_call(Arguments&&... arguments)
{
    const opsmith::reg::VectorFunction scope(opsmith::Site::ofCaller());
    if (!scope.isOnlyTimed || !opsmith::reg::isKnown(scope, function, arguments...)) function(arguments...);
}
template <auto function, typename... Arguments>
void VF_CALL(Arguments&&... arguments)
{
    const opsmith::reg::VectorFunction scope(opsmith::Site::ofCaller());
    if (!scope.isOnlyTimed || !opsmith::reg::isKnown(scope, function, arguments...)) function(arguments...);
}

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg spr>
int64_t GetSpr()
{
    return opsmith::specialRegisters().squeezedBytes;
}
template <SpecialPurposeReg spr>
void ClearSpr()
{
    opsmith::specialRegisters().squeezedBytes = 0;
}

namespace Reg {
using AscendC::ClearSpr, AscendC::GetSpr;

template <MemType first, MemType second>
void LocalMemBar()
{
    using opsmith::reg::Side;
    constexpr auto isScalar = [](MemType it) { return it > MemType::VEC_LOAD && it != MemType::VEC_ALL; };
    constexpr auto loads = [](MemType it) { return it == MemType::VEC_LOAD || it == MemType::SCALAR_LOAD; };
    constexpr bool takesAll = first >= MemType::VEC_ALL;
    static_assert(takesAll == (second >= MemType::VEC_ALL) && !(isScalar(first) && isScalar(second)) &&
                      !(loads(first) && loads(second)),
                  "LocalMemBar does not take this pair of MemTypes");
    if constexpr (takesAll) {
        constexpr int from = isScalar(first) ? Side::SCALAR_STORE : Side::VECTOR_STORE;
        constexpr int to = isScalar(second) ? Side::SCALAR_STORE : Side::VECTOR_STORE;
        for (int pair = 0; pair < 4; ++pair) opsmith::reg::orderSides(Side(from + pair / 2), Side(to + pair % 2));
    } else {
        opsmith::reg::orderSides(Side(first), Side(second));
    }
}

}  // namespace Reg
}  // namespace AscendC

using AscendC::asc_vf_call;
