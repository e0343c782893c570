// Starting threads, telling them apart, and ordering them.
#pragma once
#include "opsmith/basic/system.h"
#include "opsmith/reg/function.h"
#include "opsmith/simt/types.h"

#define __simt_callee__
#define LAUNCH_BOUND(...) __launch_bounds__(__VA_ARGS__)
// build/threads.py looks for these attributes, which mean nothing to the compiler.
#define __simt_vf__ __attribute__((opsmith_threads))
#define __launch_bounds__(...) __attribute__((opsmith_bound(__VA_ARGS__)))
#undef __ubuf__
#define __ubuf__ __attribute__((opsmith_shared))
#define __shared__ __ubuf__

// For what touches only the stack. Unlike OPSMITH_HOT it keeps its frame pointer, which warp calls follow.
#define OPSMITH_UNCHECKED __attribute__((no_sanitize("thread")))

namespace opsmith::simt {

template <typename Body>
Task taskOf(const Body& body)
{
    return {[](const void* closure) OPSMITH_UNCHECKED { (*static_cast<const Body*>(closure))(); }, &body};
}

template <auto function, typename... Arguments>
void callOnThreads(Site site, Dim3 threads, Arguments&... arguments)
{
    const auto body = [&]() OPSMITH_UNCHECKED { function(arguments...); };
    runThreads(threads, taskOf(body), site);
}

// What `__ubuf__ T name[N];` becomes. Each declaration has a lambda, and so an instance, of its own.
template <typename Array, typename Declaration>
Array& shared(Declaration, const char* name, OPSMITH_SITE)
{
    static char declaration;
    if constexpr (std::is_array_v<Array> && !std::extent_v<Array>) {
        return *static_cast<Array*>(sharedArray(nullptr, name, 0, site));
    } else {
        return *static_cast<Array*>(sharedArray(&declaration, name, sizeof(Array), site));
    }
}

}  // namespace opsmith::simt

using opsmith::simt::threadIdx, opsmith::simt::blockDim, opsmith::simt::blockIdx, opsmith::simt::gridDim;
constexpr int32_t warpSize = opsmith::simt::WARP_LANES;

inline void asc_syncthreads(OPSMITH_SITE) { opsmith::simt::syncThreads(__func__, site); }
inline void __syncthreads(OPSMITH_SITE) { opsmith::simt::syncThreads(__func__, site); }
inline void asc_threadfence() { opsmith::simt::fence(); }
inline void asc_threadfence_block() { opsmith::simt::fence(); }
inline void __threadfence() { opsmith::simt::fence(); }
inline void __threadfence_block() { opsmith::simt::fence(); }
inline void asc_nop() {}

// The threads' cache is taken as coherent, so that flushing it changes nothing.
inline void asc_dcci_single(const void*) {}
inline void asc_dcci_entire(const void*) {}
inline void __builtin_cce_dcci(const void*, uint64_t, uint64_t = 0) {}

// One kind of pointer reaches every memory here.
#define OPSMITH_ADDRESS_SPACE(Name, name, SPACE)                                            \
    inline unsigned __is##Name(const void* address)                                         \
    {                                                                                       \
        return opsmith::simt::spaceOf(address) == opsmith::simt::AddressSpace::SPACE;       \
    }                                                                                       \
    inline size_t __cvta_generic_to_##name(const void* address) { return size_t(address); } \
    inline void* __cvta_##name##_to_generic(size_t address) { return reinterpret_cast<void*>(address); }
OPSMITH_ADDRESS_SPACE(Global, global, GLOBAL)
OPSMITH_ADDRESS_SPACE(Ubuf, ubuf, UNIFIED_BUFFER)
OPSMITH_ADDRESS_SPACE(Local, local, PRIVATE)

namespace AscendC {

template <auto function, typename... Arguments>
void asc_vf_call(dim3 threads, Arguments... arguments)
{
    opsmith::simt::callOnThreads<function>(opsmith::Site::ofCaller(), threads, arguments...);
}

namespace Simt {
using AscendC::printf, AscendC::PRINTF;
using Dim3 = dim3;

template <auto function, typename... Arguments>
void VF_CALL(Dim3 threads, Arguments... arguments)
{
    opsmith::simt::callOnThreads<function>(opsmith::Site::ofCaller(), threads, arguments...);
}

template <int32_t axis = 0>
[[gnu::always_inline]] inline uint32_t GetThreadIdx()
{
    static_assert(axis >= 0 && axis < 3, "a block has the axes 0 to 2");
    return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t axis = 0>
[[gnu::always_inline]] inline uint32_t GetThreadNum()
{
    static_assert(axis >= 0 && axis < 3, "a block has the axes 0 to 2");
    return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z;
}
inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
constexpr int32_t GetWarpSize() { return warpSize; }

inline void ThreadBarrier(OPSMITH_SITE) { opsmith::simt::syncThreads(__func__, site); }
inline void ThreadFence() { opsmith::simt::fence(); }

}  // namespace Simt
}  // namespace AscendC

using AscendC::asc_vf_call;
