// The high-level mathematics and activations.
#pragma once
#include "opsmith/instruction_table.h"
#include "opsmith/library/forms.h"

namespace AscendC {

#define OPSMITH_MATH_OF(Name, isPrecise, primitive, ...)                                                               \
    opsmith::library::lanewise(request, OPSMITH_LANEWISE(Name, primitive, opsmith::first(count), PACKED, __VA_ARGS__), \
                               isPrecise)
#define OPSMITH_MATH(Name, ...) OPSMITH_MATH_OF(Name, false, __VA_ARGS__)
#define OPSMITH_COMPOSITE(formula, ...)                                                                     \
    opsmith::library::composite(request, opsmith::library::Composite::formula, count, opsmith::packed(dst), \
                                {__VA_ARGS__})
#define OPSMITH_MATH_TYPES (typename T, OPSMITH_REUSE)

#define OPSMITH_UNARY_MATH(Name, ...) \
    OPSMITH_FOUR_FORMS(Name, OPSMITH_MATH_TYPES, (OPSMITH_DST_A), a, OPSMITH_MATH(Name, __VA_ARGS__))
OPSMITH_LIBRARY_UNARY_CALLS(OPSMITH_UNARY_MATH)

#define OPSMITH_BINARY_MATH(Name, ...) \
    OPSMITH_FOUR_FORMS(Name, OPSMITH_MATH_TYPES, (OPSMITH_DST_A_B), a, OPSMITH_MATH(Name, __VA_ARGS__))
OPSMITH_LIBRARY_BINARY_CALLS(OPSMITH_BINARY_MATH)

// These always take a count.
#define OPSMITH_COUNTED_MATH(Name, primitive) \
    OPSMITH_COUNTED_FORMS(Name, OPSMITH_MATH_TYPES, (OPSMITH_DST_A), OPSMITH_MATH(Name, primitive, 1, a))
OPSMITH_COUNTED_MATH(Ceil, ceil)
OPSMITH_COUNTED_MATH(Floor, floor)
OPSMITH_COUNTED_MATH(Round, rint)
OPSMITH_COUNTED_MATH(Lgamma, gammaln)
OPSMITH_COUNTED_MATH(Digamma, digamma)
OPSMITH_COUNTED_FORMS(Exp, (typename T, uint8_t taylorTerms, OPSMITH_REUSE), (OPSMITH_DST_A),
                      OPSMITH_MATH(Exp, exp, 1, a))
OPSMITH_WORK_FORMS(ClampMax, OPSMITH_MATH_TYPES, (OPSMITH_DST_A), (T scalar, uint32_t count, OPSMITH_SITE),
                   OPSMITH_MATH(ClampMax, minimum, 2, a, scalar))
OPSMITH_WORK_FORMS(ClampMin, OPSMITH_MATH_TYPES, (OPSMITH_DST_A), (T scalar, uint32_t count, OPSMITH_SITE),
                   OPSMITH_MATH(ClampMin, maximum, 2, a, scalar))
OPSMITH_FORM(Axpy, (typename T, typename U, OPSMITH_REUSE),
             (const LocalTensor<T>& dst, const LocalTensor<U>& a, U scalar, opsmith::WorkBuffer work, uint32_t count,
              OPSMITH_SITE),
             &work.view, OPSMITH_COMPOSITE(AXPY, OPSMITH_PACKED_a, OPSMITH_PACKED_scalar, OPSMITH_PACKED_dst))

// These take no work buffer.
#define OPSMITH_LOGARITHM(Name, primitive)                                                                             \
    OPSMITH_FORM(Name, OPSMITH_MATH_TYPES, (OPSMITH_DST_A, uint32_t count, OPSMITH_SITE), nullptr,                     \
                 OPSMITH_MATH(Name, primitive, 1, a))                                                                  \
    OPSMITH_FORM(Name, OPSMITH_MATH_TYPES, (OPSMITH_DST_A, OPSMITH_SITE), nullptr, const uint32_t count = a.GetSize(); \
                 OPSMITH_MATH(Name, primitive, 1, a))
OPSMITH_LOGARITHM(Log, log)
OPSMITH_LOGARITHM(Log10, log10)
OPSMITH_FORM(Silu, OPSMITH_MATH_TYPES, (OPSMITH_DST_A, uint32_t count, OPSMITH_SITE), nullptr,
             OPSMITH_MATH(Silu, silu, 1, a))
OPSMITH_FORM(Swish, OPSMITH_MATH_TYPES, (OPSMITH_DST_A, uint32_t count, T scalar, OPSMITH_SITE), nullptr,
             OPSMITH_MATH(Swish, swish, 2, a, scalar))

// On ascend950 a config chooses between two algorithms, of which the second is the more precise.
#define OPSMITH_TWO_ALGORITHMS(Name, usual, first, second) \
    enum class Name##Algo{first, second};                  \
    struct Name##Config {                                  \
        Name##Algo algo = Name##Algo::first;               \
    };                                                     \
    constexpr Name##Config usual = {};
constexpr SinConfig defaultSinConfig = {};
constexpr CosConfig defaultCosConfig = {};
OPSMITH_TWO_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
OPSMITH_TWO_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
OPSMITH_TWO_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
OPSMITH_TWO_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

#define OPSMITH_CONFIGURED_MATH(Name, usual, before, ...)                                                      \
    OPSMITH_FOUR_FORMS(Name, (typename T, OPSMITH_REUSE OPSMITH_NEWER_CONFIG(Name##Config, usual)), before, a, \
                       OPSMITH_MATH_OF(Name, OPSMITH_CONFIG_OR(usual).algo != usual.algo, __VA_ARGS__))
OPSMITH_CONFIGURED_MATH(Sin, defaultSinConfig, (OPSMITH_DST_A), sin, 1, a)
OPSMITH_CONFIGURED_MATH(Cos, defaultCosConfig, (OPSMITH_DST_A), cos, 1, a)
OPSMITH_CONFIGURED_MATH(Atan, defaultAtanConfig, (OPSMITH_DST_A), arctan, 1, a)
OPSMITH_CONFIGURED_MATH(Tanh, DEFAULT_TANH_CONFIG, (OPSMITH_DST_A), tanh, 1, a)
OPSMITH_CONFIGURED_MATH(Erf, defaultErfConfig, (OPSMITH_DST_A), erf, 1, a)
OPSMITH_CONFIGURED_MATH(Fmod, DEFAULT_FMOD_CONFIG, (OPSMITH_DST_A_B), fmod, 2, a, b)
OPSMITH_CONFIGURED_MATH(Power, defaultPowerConfig, (OPSMITH_DST_A_B), power, 2, a, b)
OPSMITH_CONFIGURED_MATH(Power, defaultPowerConfig, (OPSMITH_DST_A, const T& scalar), power, 2, a, scalar)
OPSMITH_CONFIGURED_MATH(Power, defaultPowerConfig,
                        (const LocalTensor<T>& dst, const T& scalar, const LocalTensor<T>& a), power, 2, scalar, a)

// Activations.

#define OPSMITH_GELU_TYPES (typename T, bool highPrecision = false, bool highPerformance = false)
OPSMITH_COUNTED_FORMS(Gelu, OPSMITH_GELU_TYPES, (OPSMITH_DST_A), OPSMITH_MATH(Gelu, gelu, 1, a))
OPSMITH_COUNTED_FORMS(FasterGelu, OPSMITH_GELU_TYPES, (OPSMITH_DST_A), OPSMITH_COMPOSITE(FAST_GELU, OPSMITH_PACKED_a))
OPSMITH_COUNTED_FORMS(FasterGeluV2, OPSMITH_GELU_TYPES, (OPSMITH_DST_A),
                      OPSMITH_COMPOSITE(FAST_GELU_V2, OPSMITH_PACKED_a))
OPSMITH_FOUR_FORMS(GeGLU, OPSMITH_MATH_TYPES, (OPSMITH_DST_A_B), a,
                   OPSMITH_COMPOSITE(GELU_GATE, OPSMITH_PACKED_a, OPSMITH_PACKED_b))
OPSMITH_COUNTED_FORMS(ReGlu, OPSMITH_MATH_TYPES, (OPSMITH_DST_A_B),
                      OPSMITH_COMPOSITE(RELU_GATE, OPSMITH_PACKED_a, OPSMITH_PACKED_b))
OPSMITH_FOUR_FORMS(SwiGLU, OPSMITH_MATH_TYPES, (OPSMITH_DST_A_B, const float& scalar), a,
                   OPSMITH_COMPOSITE(SWISH_GATE, OPSMITH_PACKED_a, OPSMITH_PACKED_b, OPSMITH_PACKED_scalar))

// The calls that came with ascend950 have their config first.

#define OPSMITH_PLAIN_CONFIG(Name, NAME) \
    struct Name##Config {                \
        bool isReuseSource;              \
    };                                   \
    constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};
#define OPSMITH_CONFIG_FIRST(Name, NAME, ...) (const Name##Config& config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__)
#define OPSMITH_WORKLESS(Name, types, operands, ...) \
    OPSMITH_FORM(Name, types, (OPSMITH_UNWRAP operands, uint32_t count, OPSMITH_SITE), nullptr, __VA_ARGS__)

OPSMITH_PLAIN_CONFIG(Rint, RINT)
OPSMITH_COUNTED_FORMS(Rint, OPSMITH_CONFIG_FIRST(Rint, RINT, typename T), (OPSMITH_DST_A),
                      OPSMITH_MATH(Rint, rint, 1, a))

#define OPSMITH_PACKED_c opsmith::packed(c)
OPSMITH_PLAIN_CONFIG(Fma, FMA)
OPSMITH_COUNTED_FORMS(Fma, OPSMITH_CONFIG_FIRST(Fma, FMA, typename T), (OPSMITH_DST_A_B, const LocalTensor<T>& c),
                      OPSMITH_MATH(Fma, fma, 3, a, b, c))

OPSMITH_PLAIN_CONFIG(SinCos, SINCOS)
OPSMITH_COUNTED_FORMS(SinCos, OPSMITH_CONFIG_FIRST(SinCos, SINCOS, typename T),
                      (const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& a),
                      opsmith::library::sinCos(request, opsmith::packed(sines), cosines.view, a.view, count))

OPSMITH_PLAIN_CONFIG(Clamp, CLAMP)
OPSMITH_WORKLESS(Clamp, OPSMITH_CONFIG_FIRST(Clamp, CLAMP, typename T, typename U, typename S),
                 (OPSMITH_DST_A, const U& low, const S& high),
                 OPSMITH_COMPOSITE(CLAMP, OPSMITH_PACKED_a, opsmith::operandOf(low), opsmith::operandOf(high)))
OPSMITH_WORKLESS(Where, (typename T, typename U, typename S, typename V),
                 (const LocalTensor<T>& dst, const U& a, const S& b, const LocalTensor<V>& c),
                 OPSMITH_COMPOSITE(WHERE, opsmith::operandOf(a), opsmith::operandOf(b), OPSMITH_PACKED_c))

#define OPSMITH_BITWISE(Name, NAME, operands, ...) \
    OPSMITH_PLAIN_CONFIG(Name, NAME)               \
    OPSMITH_WORKLESS(Name, OPSMITH_CONFIG_FIRST(Name, NAME, typename T), operands, OPSMITH_MATH(Name, __VA_ARGS__))
OPSMITH_BITWISE(BitwiseNot, BITWISE_NOT, (OPSMITH_DST_A), invert, 1, a)
OPSMITH_BITWISE(BitwiseAnd, BITWISE_AND, (OPSMITH_DST_A_B), bitwise_and, 2, a, b)
OPSMITH_BITWISE(BitwiseOr, BITWISE_OR, (OPSMITH_DST_A_B), bitwise_or, 2, a, b)
OPSMITH_BITWISE(BitwiseXor, BITWISE_XOR, (OPSMITH_DST_A_B), bitwise_xor, 2, a, b)

// These give true or false, in the dtype of dst.
#define OPSMITH_TESTED const LocalTensor<T>&dst, const LocalTensor<U>&a
#define OPSMITH_TEST_TYPES(Name, NAME) OPSMITH_CONFIG_FIRST(Name, NAME, typename T, typename U)
OPSMITH_PLAIN_CONFIG(IsNan, IS_NAN)
OPSMITH_PLAIN_CONFIG(IsInf, IS_INF)
OPSMITH_PLAIN_CONFIG(LogicalNot, LOGICAL_NOT)
OPSMITH_COUNTED_FORMS(IsNan, OPSMITH_TEST_TYPES(IsNan, IS_NAN), (OPSMITH_TESTED),
                      OPSMITH_COMPOSITE(IS_NAN, OPSMITH_PACKED_a))
OPSMITH_COUNTED_FORMS(IsInf, OPSMITH_TEST_TYPES(IsInf, IS_INF), (OPSMITH_TESTED),
                      OPSMITH_COMPOSITE(IS_INF, OPSMITH_PACKED_a))
OPSMITH_WORKLESS(IsFinite, (typename U, typename T), (OPSMITH_TESTED), OPSMITH_COMPOSITE(IS_FINITE, OPSMITH_PACKED_a))
OPSMITH_WORKLESS(LogicalNot, OPSMITH_TEST_TYPES(LogicalNot, LOGICAL_NOT), (OPSMITH_TESTED),
                 OPSMITH_COMPOSITE(NOT, OPSMITH_PACKED_a))

#define OPSMITH_LOGICAL(Name, NAME, formula)                                                          \
    OPSMITH_PLAIN_CONFIG(Name, NAME)                                                                  \
    OPSMITH_WORKLESS(Name, OPSMITH_TEST_TYPES(Name, NAME), (OPSMITH_TESTED, const LocalTensor<U>& b), \
                     OPSMITH_COMPOSITE(formula, OPSMITH_PACKED_a, OPSMITH_PACKED_b))
OPSMITH_LOGICAL(LogicalAnd, LOGICAL_AND, AND)
OPSMITH_LOGICAL(LogicalOr, LOGICAL_OR, OR)
OPSMITH_LOGICAL(LogicalXor, LOGICAL_XOR, XOR)

// Of two tensors, the config says which one stands for its first element.
#define OPSMITH_LOGICAL_SCALAR(Name, NAME, formula)                                                          \
    struct Name##Config {                                                                                    \
        bool isReuseSource;                                                                                  \
        int8_t scalarTensorIndex;                                                                            \
    };                                                                                                       \
    constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                             \
    OPSMITH_WORKLESS(Name, OPSMITH_CONFIG_FIRST(Name, NAME, typename T, typename U, typename S),             \
                     (const LocalTensor<T>& dst, const U& a, const S& b),                                    \
                     opsmith::Operand pair[] = {opsmith::operandOf(a), opsmith::operandOf(b)};               \
                     if (pair[0].view && pair[1].view) opsmith::repeatFirst(pair[config.scalarTensorIndex]); \
                     OPSMITH_COMPOSITE(formula, pair[0], pair[1]))
OPSMITH_LOGICAL_SCALAR(LogicalAnds, LOGICAL_ANDS, AND)
OPSMITH_LOGICAL_SCALAR(LogicalOrs, LOGICAL_ORS, OR)

}  // namespace AscendC
