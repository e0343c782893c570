// The registers in which reductions leave their results.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {

template <typename T>
T GetReduceRepeatSumSpr(OPSMITH_SITE)
{
    return opsmith::valueOf<T>(opsmith::reductionRegister("GetReduceRepeatSumSpr", true, opsmith::typeOf<T>, site));
}
template <typename T>
T GetAccVal(OPSMITH_SITE)
{
    return GetReduceRepeatSumSpr<T>(site);
}
// The register's bits.
inline int64_t GetAccVal(OPSMITH_SITE)
{
    return opsmith::reductionRegister("GetReduceRepeatSumSpr", true, opsmith::DType::float32, site);
}

// The index is an integer's bits.
#define OPSMITH_GET_EXTREME(Name)                                                                                      \
    template <typename T>                                                                                              \
    void Name(T& value, T& index, OPSMITH_SITE)                                                                        \
    {                                                                                                                  \
        const uint64_t both = opsmith::reductionRegister("GetReduceRepeatMaxMinSpr", false, opsmith::typeOf<T>, site); \
        value = opsmith::valueOf<T>(both), index = opsmith::valueOf<T>(both >> 32);                                    \
    }                                                                                                                  \
    template <typename T>                                                                                              \
    void Name(T& value, OPSMITH_SITE)                                                                                  \
    {                                                                                                                  \
        T index;                                                                                                       \
        Name(value, index, site);                                                                                      \
    }
OPSMITH_GET_EXTREME(GetReduceRepeatMaxMinSpr)
OPSMITH_GET_EXTREME(GetReduceMaxMinCount)

}  // namespace AscendC
