// The C API's cores, flags, atomic modes and caches.
#pragma once
#include "kernel_operator.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

inline void asc_init() { AscendC::InitSocState(); }
inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
inline int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }
inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
inline void asc_get_arch_ver(uint32_t& version) { AscendC::GetArchVersion(version); }
constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
// A small number stands for that offset into whichever memory a call takes.
inline uint64_t asc_get_phy_buf_addr(uint64_t offset) { return offset; }

inline void asc_sync(OPSMITH_SITE) { pipe_barrier(PIPE_ALL, site); }
inline void asc_sync_pipe(pipe_t pipe, OPSMITH_SITE) { pipe_barrier(pipe, site); }
inline void asc_sync_notify(pipe_t from, pipe_t to, int id, OPSMITH_SITE) { set_flag(from, to, id, site); }
inline void asc_sync_wait(pipe_t from, pipe_t to, int id, OPSMITH_SITE) { wait_flag(from, to, id, site); }

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
inline void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode = ASC_LOCK_BLOCK, OPSMITH_SITE)
{
    opsmith::lockMutex(opsmith::Pipe(pipe), id, site);
}
inline void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode = ASC_LOCK_BLOCK, OPSMITH_SITE)
{
    opsmith::unlockMutex(opsmith::Pipe(pipe), id, site);
}

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
inline void asc_sync_data_barrier(mem_dsb_t, OPSMITH_SITE) { AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>(site); }

#define OPSMITH_C_ATOMIC(Mode, mode, name, Type) \
    inline void asc_set_atomic_##mode##_##name(OPSMITH_SITE) { AscendC::SetAtomic##Mode<Type>(site); }
#define OPSMITH_C_ATOMICS(name, Type)      \
    OPSMITH_C_ATOMIC(Add, add, name, Type) \
    OPSMITH_C_ATOMIC(Max, max, name, Type) \
    OPSMITH_C_ATOMIC(Min, min, name, Type)
OPSMITH_C_ATOMICS(float, float)
OPSMITH_C_ATOMICS(float16, half)
OPSMITH_C_ATOMICS(bfloat, bfloat16_t)
OPSMITH_C_ATOMICS(int, int32_t)
OPSMITH_C_ATOMICS(int16, int16_t)
OPSMITH_C_ATOMICS(int8, int8_t)
inline void asc_set_atomic_none() { AscendC::SetAtomicNone(); }

inline void asc_dcci_entire_out() { opsmith::flushCache(); }
inline void asc_dcci_entire_all() { opsmith::flushCache(); }

// A call, and its twin whose name ends in _sync, which then waits for every pipe.
#define OPSMITH_C_CALL(name, parameters, ...) \
    void name(OPSMITH_UNWRAP parameters, OPSMITH_SITE) { __VA_ARGS__; }
#define OPSMITH_C_CALLS(name, types, parameters, ...) \
    template <OPSMITH_UNWRAP types>                   \
    OPSMITH_C_CALL(name, parameters, __VA_ARGS__)     \
    template <OPSMITH_UNWRAP types>                   \
    OPSMITH_C_CALL(name##_sync, parameters, __VA_ARGS__; asc_sync(site))
