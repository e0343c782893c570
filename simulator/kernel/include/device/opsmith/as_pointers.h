// Calls that a kernel passes to a template as function pointers, as in Each<half, Sqrt>.
// Their own declarations end in a Site, so they fit no such pointer. Each gets one more that fits any, and that no call
// can choose: only taking its address deduces a reference for a parameter that is declared by value.
#pragma once
#include "opsmith/instruction_table.h"

namespace AscendC {

#define OPSMITH_AS_POINTER(Name, ...)                                              \
    template <typename T = void, bool... flags, typename Dst, typename... Rest>    \
    auto Name(Dst dst, Rest... rest) -> std::enable_if_t<std::is_reference_v<Dst>> \
    {                                                                              \
        if constexpr (std::is_void_v<T>) {                                         \
            Name(dst, rest..., opsmith::Site::ofCaller());                         \
        } else {                                                                   \
            Name<T, flags...>(dst, rest..., opsmith::Site::ofCaller());            \
        }                                                                          \
    }
OPSMITH_TENSOR_UNARY_CALLS(OPSMITH_AS_POINTER)
OPSMITH_TENSOR_BINARY_CALLS(OPSMITH_AS_POINTER)
OPSMITH_TENSOR_SCALAR_CALLS(OPSMITH_AS_POINTER)
OPSMITH_LIBRARY_UNARY_CALLS(OPSMITH_AS_POINTER)
OPSMITH_LIBRARY_BINARY_CALLS(OPSMITH_AS_POINTER)
OPSMITH_AS_POINTER(Atan)
OPSMITH_AS_POINTER(Ceil)
OPSMITH_AS_POINTER(Cos)
OPSMITH_AS_POINTER(Erf)
OPSMITH_AS_POINTER(Floor)
OPSMITH_AS_POINTER(Log)
OPSMITH_AS_POINTER(Log10)
OPSMITH_AS_POINTER(Power)
OPSMITH_AS_POINTER(Round)
OPSMITH_AS_POINTER(Sin)
OPSMITH_AS_POINTER(Tanh)

}  // namespace AscendC
