// The C API's calls on registers.
#pragma once
#include "opsmith/c_api/system.h"

#define OPSMITH_C_REGISTER(Type) using vector_##Type = AscendC::Reg::RegTensor<Type>;
OPSMITH_C_REGISTER(int8_t)
OPSMITH_C_REGISTER(uint8_t)
OPSMITH_C_REGISTER(int16_t)
OPSMITH_C_REGISTER(uint16_t)
OPSMITH_C_REGISTER(int32_t)
OPSMITH_C_REGISTER(uint32_t)
OPSMITH_C_REGISTER(int64_t)
OPSMITH_C_REGISTER(uint64_t)
OPSMITH_C_REGISTER(half)
OPSMITH_C_REGISTER(bfloat16_t)
OPSMITH_C_REGISTER(float)
using vector_bool = AscendC::Reg::MaskReg;

// clang-format off
enum class asc_mask_pattern {
    PAT_ALL, PAT_VL1, PAT_VL2, PAT_VL3, PAT_VL4, PAT_VL8, PAT_VL16, PAT_VL32, PAT_VL64, PAT_VL128, PAT_M3, PAT_M4,
    PAT_H, PAT_Q, PAT_ALLF = 15,
};
// clang-format on
#define OPSMITH_C_MASK(Type, pattern) \
    AscendC::Reg::CreateMask<Type, AscendC::Reg::MaskPattern(asc_mask_pattern::pattern)>()
#define asc_create_mask_b8(pattern) OPSMITH_C_MASK(uint8_t, pattern)
#define asc_create_mask_b16(pattern) OPSMITH_C_MASK(uint16_t, pattern)
#define asc_create_mask_b32(pattern) OPSMITH_C_MASK(uint32_t, pattern)
inline vector_bool asc_update_mask_b8(uint32_t& remaining) { return AscendC::Reg::UpdateMask<uint8_t>(remaining); }
inline vector_bool asc_update_mask_b16(uint32_t& remaining) { return AscendC::Reg::UpdateMask<uint16_t>(remaining); }
inline vector_bool asc_update_mask_b32(uint32_t& remaining) { return AscendC::Reg::UpdateMask<uint32_t>(remaining); }

// The result is a register or a mask, and never a pointer, which the calls of vector.h take.
#define OPSMITH_C_ON_REGISTERS(name, parameters, ...)                                            \
    template <typename Result, typename A, typename = std::enable_if_t<std::is_class_v<Result>>> \
    OPSMITH_HOT void name(Result& dst, OPSMITH_UNWRAP parameters, OPSMITH_SITE)                  \
    {                                                                                            \
        using namespace AscendC::Reg;                                                            \
        AscendC::Reg::__VA_ARGS__;                                                               \
    }

#define OPSMITH_C_ONE_REGISTER(name, ...) \
    OPSMITH_C_ON_REGISTERS(name, (A a, vector_bool mask), __VA_ARGS__(dst, a, mask, site))
OPSMITH_C_ONE_REGISTER(asc_abs, Abs)
OPSMITH_C_ONE_REGISTER(asc_neg, Neg)
OPSMITH_C_ONE_REGISTER(asc_not, Not)
OPSMITH_C_ONE_REGISTER(asc_exp, Exp)
OPSMITH_C_ONE_REGISTER(asc_ln, Ln)
OPSMITH_C_ONE_REGISTER(asc_sqrt, Sqrt)
OPSMITH_C_ONE_REGISTER(asc_relu, Relu)
OPSMITH_C_ONE_REGISTER(asc_duplicate, Duplicate)
OPSMITH_C_ONE_REGISTER(asc_duplicate_scalar, Duplicate)
OPSMITH_C_ONE_REGISTER(asc_reduce_sum, ReduceSum)
OPSMITH_C_ONE_REGISTER(asc_reduce_max, ReduceMax)
OPSMITH_C_ONE_REGISTER(asc_reduce_min, ReduceMin)
OPSMITH_C_ONE_REGISTER(asc_reduce_sum_datablock, ReduceSumWithDataBlock)
OPSMITH_C_ONE_REGISTER(asc_reduce_max_datablock, ReduceMaxWithDataBlock)
OPSMITH_C_ONE_REGISTER(asc_reduce_min_datablock, ReduceMinWithDataBlock)
OPSMITH_C_ONE_REGISTER(asc_pair_reduce_sum, PairReduceSum)
OPSMITH_C_ON_REGISTERS(asc_duplicate_scalar, (A scalar), Duplicate(dst, scalar, site))
OPSMITH_C_ON_REGISTERS(asc_arange, (A first), Arange(dst, first, site))

#define OPSMITH_C_TWO_REGISTERS(name, ...) \
    OPSMITH_C_ON_REGISTERS(name, (A a, A b, vector_bool mask), __VA_ARGS__(dst, a, b, mask, site))
OPSMITH_C_TWO_REGISTERS(asc_add, Add)
OPSMITH_C_TWO_REGISTERS(asc_sub, Sub)
OPSMITH_C_TWO_REGISTERS(asc_mul, Mul)
OPSMITH_C_TWO_REGISTERS(asc_div, Div)
OPSMITH_C_TWO_REGISTERS(asc_max, Max)
OPSMITH_C_TWO_REGISTERS(asc_min, Min)
OPSMITH_C_TWO_REGISTERS(asc_and, And)
OPSMITH_C_TWO_REGISTERS(asc_or, Or)
OPSMITH_C_TWO_REGISTERS(asc_xor, Xor)
OPSMITH_C_TWO_REGISTERS(asc_select, Select)
OPSMITH_C_TWO_REGISTERS(asc_abs_sub, AbsSub)
OPSMITH_C_TWO_REGISTERS(asc_prelu, Prelu)

#define OPSMITH_C_WITH_SCALAR(name, ...)                                              \
    OPSMITH_C_ON_REGISTERS(name, (A a, typename A::ActualT scalar, vector_bool mask), \
                           __VA_ARGS__(dst, a, scalar, mask, site))
OPSMITH_C_WITH_SCALAR(asc_add_scalar, Adds)
OPSMITH_C_WITH_SCALAR(asc_mul_scalar, Muls)
OPSMITH_C_WITH_SCALAR(asc_max_scalar, Maxs)
OPSMITH_C_WITH_SCALAR(asc_min_scalar, Mins)
OPSMITH_C_WITH_SCALAR(asc_leakyrelu, LeakyRelu)
OPSMITH_C_WITH_SCALAR(asc_axpy, Axpy)

#define OPSMITH_C_COMPARISON(name, MODE)                                        \
    OPSMITH_C_TWO_REGISTERS(name, Compare<DefaultType, AscendC::CMPMODE::MODE>) \
    OPSMITH_C_WITH_SCALAR(name##_scalar, Compares<DefaultType, AscendC::CMPMODE::MODE>)
OPSMITH_C_COMPARISON(asc_eq, EQ)
OPSMITH_C_COMPARISON(asc_ne, NE)
OPSMITH_C_COMPARISON(asc_lt, LT)
OPSMITH_C_COMPARISON(asc_le, LE)
OPSMITH_C_COMPARISON(asc_gt, GT)
OPSMITH_C_COMPARISON(asc_ge, GE)

// An offset counts elements.
OPSMITH_C_ON_REGISTERS(asc_load, (A * address), Load(dst, address, site))
OPSMITH_C_ON_REGISTERS(asc_loadalign, (A * address, int32_t offset = 0), LoadAlign(dst, address + offset, site))
OPSMITH_C_ON_REGISTERS(asc_loadalign_postupdate, (A * &address, int32_t offset),
                       LoadAlign<A, PostLiteral::POST_MODE_UPDATE>(dst, address, offset, site))

template <typename T>
void asc_store(T* address, AscendC::Reg::RegTensor<T> source, uint32_t count = asc_get_vf_len() / sizeof(T),
               OPSMITH_SITE)
{
    AscendC::Reg::Store(address, source, count, site);
}
template <typename T>
void asc_storealign(T* address, AscendC::Reg::RegTensor<T> source, int32_t offset, vector_bool mask, OPSMITH_SITE)
{
    AscendC::Reg::StoreAlign(address + offset, source, mask, site);
}
template <typename T>
void asc_storealign(T* address, AscendC::Reg::RegTensor<T> source, vector_bool mask, OPSMITH_SITE)
{
    AscendC::Reg::StoreAlign(address, source, mask, site);
}
template <typename T>
void asc_storealign_postupdate(T*& address, AscendC::Reg::RegTensor<T> source, int32_t offset, vector_bool mask,
                               OPSMITH_SITE)
{
    AscendC::Reg::StoreAlign<T, AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(address, source, offset, mask, site);
}
