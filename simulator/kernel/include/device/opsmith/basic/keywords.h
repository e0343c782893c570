// The device compiler's keywords and the macros that its build generates.
// Words in __opsmith_this_style__ outlive the preprocessor, for entry.py to replace.
#pragma once
#include "opsmith/abi/core.h"

// The runtime checks what these touch, as it does the kernel's own loads and stores.
extern "C" {
void* memcpy(void* __restrict, const void* __restrict, size_t) noexcept __asm__("__tsan_memcpy");
void* memmove(void*, const void*, size_t) noexcept __asm__("__tsan_memmove");
void* memset(void*, int, size_t) noexcept __asm__("__tsan_memset");
}

namespace opsmith {
// Only the reads of a variable whose address is taken reach the runtime, which looks for fields never set.
inline void watch(const void*) {}
}  // namespace opsmith

// CANN declares some names and overloads for the architecture of ascend950 alone.
#define OPSMITH_ARCH_3510 (__NPU_ARCH__ == 3510)

// Those whose cube is modelled.
#define OPSMITH_HAS_CUBE (__NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3510)

#define __global__ __opsmith_entry__
#define __aicore__
#define __host_aicore__
#define __vector__ __opsmith_cores__(0, 1)
#define __cube__ __opsmith_cores__(1, 0)
#define __mix__(cubes, vectors) __opsmith_cores__(cubes, vectors)
#define __kfc_workspace__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __tiling_data_ptr__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __forceinline__ inline
#define __host__
#define __BLOCK_LOCAL__
#define ASCENDC_HOST_AICORE
#define GM_ADDR uint8_t*
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define likely(condition) (condition)
#define unlikely(condition) (condition)

#define KERNEL_TASK_TYPE_DEFAULT(type) __opsmith_task__ type __opsmith_end__
#define KERNEL_TASK_TYPE(key, type) __opsmith_task__ type key __opsmith_end__
#define PRELOAD(length) \
    {                   \
    }
// They only tell the vendor's build which binaries to make.
#define ENABLE_FEATURE_FOR_COMPILE(...)
#define ENABLE_FEATURE_FOR_TILING(...)
#define ENABLE_DETERMINISTIC()
#define TRACE_START(...)
#define TRACE_STOP(...)
#define TILING_KEY_LIST(...)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

#define REGISTER_NONE_TILING
#define REGISTER_TILING_DEFAULT(Struct) __opsmith_tiling__ "1" Struct __opsmith_end__
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct) __opsmith_tiling__ condition Struct __opsmith_end__
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(__opsmith_tiling_struct__, name, tiling)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
    Struct name = *(const Struct*)(tiling);               \
    opsmith::watch(&name);
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) Struct* name = (Struct*)(tiling);
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) auto& name = ((Struct*)(tiling))->member;
#define COPY_TILING_WITH_STRUCT(Struct, source, name) const Struct* name = (const Struct*)(source);
#define COPY_TILING_WITH_ARRAY(Type, count, source, name) const Type(*name)[count] = (const Type(*)[count])(source);

// As in a release build, ASSERT and ASCENDC_ASSERT are not evaluated.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define ASSERT_MSG(...)
#define KERNEL_LOG(...)
#define ascendc_assert(condition, ...) \
    ((condition) ? void() : opsmith::failAssertion(opsmith::Site::here(), #condition, ##__VA_ARGS__))
#ifndef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
