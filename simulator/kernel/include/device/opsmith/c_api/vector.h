// The C API's vector calls on the unified buffer. Most have a form with a count, and one with repeats that obeys the
// mask as it stands.
#pragma once
#include "opsmith/c_api/system.h"

inline void asc_set_mask_count(OPSMITH_SITE) { set_mask_count(site); }
inline void asc_set_mask_norm() { set_mask_norm(); }
inline void asc_set_vector_mask(uint64_t high, uint64_t low) { set_vector_mask(high, low); }

#define OPSMITH_C_VECTOR(name, parameters, ...) \
    OPSMITH_C_CALLS(name, (typename T), parameters, using opsmith::localAt; AscendC::__VA_ARGS__)
#define OPSMITH_C_UNARY_STRIDES \
    uint8_t repeats, uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat
#define OPSMITH_C_UNARY_REPEATS 0, repeats, {dstBlock, srcBlock, dstRepeat, srcRepeat}, site
#define OPSMITH_C_BINARY_STRIDES                                                                           \
    uint8_t repeats, uint8_t dstBlock, uint8_t aBlock, uint8_t bBlock, uint8_t dstRepeat, uint8_t aRepeat, \
        uint8_t bRepeat
#define OPSMITH_C_BINARY_REPEATS 0, repeats, {dstBlock, aBlock, bBlock, dstRepeat, aRepeat, bRepeat}, site

#define OPSMITH_C_UNARY(name, Name)                                                                       \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, uint32_t count), Name(localAt(dst), localAt(a), count, site)) \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, OPSMITH_C_UNARY_STRIDES),                                     \
                     Name<T, false>(localAt(dst), localAt(a), OPSMITH_C_UNARY_REPEATS))
OPSMITH_C_UNARY(asc_abs, Abs)
OPSMITH_C_UNARY(asc_exp, Exp)
OPSMITH_C_UNARY(asc_log, Ln)
OPSMITH_C_UNARY(asc_not, Not)
OPSMITH_C_UNARY(asc_rcp, Reciprocal)
OPSMITH_C_UNARY(asc_relu, Relu)
OPSMITH_C_UNARY(asc_rsqrt, Rsqrt)
OPSMITH_C_UNARY(asc_sqrt, Sqrt)

#define OPSMITH_C_BINARY(name, Name, ...)                                     \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, T * b, uint32_t count),           \
                     Name(localAt(dst), localAt(a), localAt(b), count, site)) \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, T * b, OPSMITH_C_BINARY_STRIDES), \
                     Name<T, __VA_ARGS__ false>(localAt(dst), localAt(a), localAt(b), OPSMITH_C_BINARY_REPEATS))
OPSMITH_C_BINARY(asc_add, Add)
OPSMITH_C_BINARY(asc_sub, Sub)
OPSMITH_C_BINARY(asc_mul, Mul)
OPSMITH_C_BINARY(asc_div, Div)
OPSMITH_C_BINARY(asc_max, Max)
OPSMITH_C_BINARY(asc_min, Min)
OPSMITH_C_BINARY(asc_and, And)
OPSMITH_C_BINARY(asc_or, Or)
OPSMITH_C_BINARY(asc_add_relu, AddRelu)
OPSMITH_C_BINARY(asc_sub_relu, SubRelu)
OPSMITH_C_BINARY(asc_mul_add, FusedMulAdd)
OPSMITH_C_BINARY(asc_fma, MulAddDst, T, )

#define OPSMITH_C_SCALAR(name, Name, value, ...)                                               \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, opsmith::Same<T> scalar, uint32_t count),          \
                     Name(localAt(dst), localAt(a), T(value), count, site))                    \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, opsmith::Same<T> scalar, OPSMITH_C_UNARY_STRIDES), \
                     Name<T, __VA_ARGS__ false>(localAt(dst), localAt(a), T(value), OPSMITH_C_UNARY_REPEATS))
OPSMITH_C_SCALAR(asc_add_scalar, Adds, scalar)
OPSMITH_C_SCALAR(asc_sub_scalar, Adds, -scalar)
OPSMITH_C_SCALAR(asc_mul_scalar, Muls, scalar)
OPSMITH_C_SCALAR(asc_max_scalar, Maxs, scalar)
OPSMITH_C_SCALAR(asc_min_scalar, Mins, scalar)
OPSMITH_C_SCALAR(asc_leakyrelu, LeakyRelu, scalar)
OPSMITH_C_SCALAR(asc_shiftleft, ShiftLeft, scalar)
OPSMITH_C_SCALAR(asc_shiftright, ShiftRight, scalar)
OPSMITH_C_SCALAR(asc_axpy, Axpy, scalar, T, )

OPSMITH_C_VECTOR(asc_duplicate, (T * dst, opsmith::Same<T> scalar, uint32_t count),
                 Duplicate(localAt(dst), scalar, count, site))
OPSMITH_C_VECTOR(asc_duplicate, (T * dst, opsmith::Same<T> scalar, uint8_t repeats, uint16_t block, uint8_t repeat),
                 Duplicate<T, false>(localAt(dst), scalar, 0, repeats, block, repeat, site))

#define OPSMITH_C_CAST(name, From, To, mode)                                                                 \
    OPSMITH_C_CALLS(                                                                                         \
        name, (typename T = To), (To * dst, From * a, uint32_t count),                                       \
        AscendC::Cast(opsmith::localAt<T>(dst), opsmith::localAt(a), AscendC::RoundMode::mode, count, site)) \
    OPSMITH_C_CALLS(name, (typename T = To), (To * dst, From * a, OPSMITH_C_UNARY_STRIDES),                  \
                    AscendC::Cast<T, From, false>(opsmith::localAt(dst), opsmith::localAt(a),                \
                                                  AscendC::RoundMode::mode, OPSMITH_C_UNARY_REPEATS))
#define OPSMITH_C_ROUNDED_CASTS(name, From, To)      \
    OPSMITH_C_CAST(name##_rn, From, To, CAST_RINT)   \
    OPSMITH_C_CAST(name##_rna, From, To, CAST_ROUND) \
    OPSMITH_C_CAST(name##_rd, From, To, CAST_FLOOR)  \
    OPSMITH_C_CAST(name##_ru, From, To, CAST_CEIL)   \
    OPSMITH_C_CAST(name##_rz, From, To, CAST_TRUNC)
OPSMITH_C_CAST(asc_half2float, half, float, CAST_NONE)
OPSMITH_C_CAST(asc_bfloat162float, bfloat16_t, float, CAST_NONE)
OPSMITH_C_CAST(asc_float2half, float, half, CAST_NONE)
OPSMITH_C_CAST(asc_int322float, int32_t, float, CAST_NONE)
OPSMITH_C_CAST(asc_int82half, int8_t, half, CAST_NONE)
OPSMITH_C_CAST(asc_uint82half, uint8_t, half, CAST_NONE)
OPSMITH_C_ROUNDED_CASTS(asc_float2half, float, half)
OPSMITH_C_ROUNDED_CASTS(asc_float2bfloat16, float, bfloat16_t)
OPSMITH_C_ROUNDED_CASTS(asc_float2int32, float, int32_t)
OPSMITH_C_ROUNDED_CASTS(asc_half2int8, half, int8_t)
OPSMITH_C_ROUNDED_CASTS(asc_half2int32, half, int32_t)

#define OPSMITH_C_REDUCE(name, ...)                                                                                \
    OPSMITH_C_VECTOR(name, (T * dst, T * a, uint8_t repeats, uint16_t dstRepeat, uint16_t block, uint16_t repeat), \
                     __VA_ARGS__)
#define OPSMITH_C_REDUCE_GROUPS(name, Name) \
    OPSMITH_C_REDUCE(name, Name<T, false>(localAt(dst), localAt(a), repeats, 0, dstRepeat, block, repeat, site))
OPSMITH_C_REDUCE_GROUPS(asc_datablock_reduce_sum, BlockReduceSum)
OPSMITH_C_REDUCE_GROUPS(asc_datablock_reduce_max, BlockReduceMax)
OPSMITH_C_REDUCE_GROUPS(asc_datablock_reduce_min, BlockReduceMin)
OPSMITH_C_REDUCE_GROUPS(asc_pair_reduce_sum, PairReduceSum)
OPSMITH_C_REDUCE(asc_repeat_reduce_sum,
                 WholeReduceSum<T, false>(localAt(dst), localAt(a), 0, repeats, dstRepeat, block, repeat, site))
