// The template arguments that choose how ascend950 computes a function, and where a scalar stands.
#pragma once
#include "opsmith/abi/primitive.h"
#include "opsmith/basic/algorithms.h"
#include "opsmith/basic/types.h"

namespace opsmith {

// For the calls that take no such argument.
struct NoConfig {
    AscendC::ExpAlgo algo = AscendC::ExpAlgo::INTRINSIC;
};

template <Primitive primitive>
inline constexpr NoConfig DEFAULT_CONFIG = {};

}  // namespace opsmith

namespace AscendC {

struct BinaryConfig {
    int8_t scalarTensorIndex = 1;  // which of two tensors gives its first element as the scalar
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};
struct BinaryDefaultType {};

}  // namespace AscendC

#if OPSMITH_ARCH_3510
#define OPSMITH_CONFIG(Name, NAME)               \
    struct Name##Config {                        \
        Name##Algo algo = Name##Algo::INTRINSIC; \
    };                                           \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};

namespace AscendC {
OPSMITH_CONFIG(Exp, EXP)
OPSMITH_CONFIG(Ln, LN)
OPSMITH_CONFIG(Log, Log)
OPSMITH_CONFIG(Log2, Log2)
OPSMITH_CONFIG(Log10, Log10)
OPSMITH_CONFIG(Reciprocal, RECIPROCAL)
OPSMITH_CONFIG(Sqrt, SQRT)
OPSMITH_CONFIG(Rsqrt, RSQRT)
OPSMITH_CONFIG(Div, DIV)
}  // namespace AscendC

namespace opsmith {
#define OPSMITH_TAKES_CONFIG(primitive, Config) \
    template <>                                 \
    inline constexpr AscendC::Config DEFAULT_CONFIG<Primitive::primitive> = {};
OPSMITH_TAKES_CONFIG(exp, ExpConfig)
OPSMITH_TAKES_CONFIG(log, LnConfig)
OPSMITH_TAKES_CONFIG(reciprocal, ReciprocalConfig)
OPSMITH_TAKES_CONFIG(sqrt, SqrtConfig)
OPSMITH_TAKES_CONFIG(rsqrt, RsqrtConfig)
OPSMITH_TAKES_CONFIG(divide, DivConfig)
}  // namespace opsmith
#endif
