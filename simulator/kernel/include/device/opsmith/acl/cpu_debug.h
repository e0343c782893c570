// tikicpulib.h: the older way to run a kernel on the CPU, in which the host writes global memory directly.
#pragma once
#include "kernel_operator.h"
#include "opsmith/acl/launch.h"
#include "opsmith/secure_c.h"

#define ICPU_RUN_KF(kernel, blocks, ...) (opsmith::acl::configure({blocks}), kernel(__VA_ARGS__))
#define ICPU_SET_TILING_KEY(key) (opsmith::acl::tilingKey = (key))

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

inline void* GmAlloc(size_t bytes, OPSMITH_SITE) { return opsmith::acl::allocateShared(bytes, site); }
inline void GmFree(void* pointer, OPSMITH_SITE) { opsmith::acl::freeShared(pointer, site); }
// The kernel itself says which cores it needs.
inline void SetKernelMode(KernelMode) {}

}  // namespace AscendC
