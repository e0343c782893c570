// tiling/tiling_api.h: what a tiling function asks about the high-level calls.
#pragma once
#include "opsmith/host.h"

// The high-level calls need no work buffer here, and the vendor's sizes are not documented.
// So these ask for the smallest that keeps a tiling's arithmetic going: one repeat.
#define OPSMITH_WORK_SIZES(Name)                             \
    template <typename... Arguments>                         \
    void Get##Name##MaxMinTmpSize(Arguments&&... arguments)  \
    {                                                        \
        const void* results[] = {&arguments...};             \
        *(uint32_t*)results[sizeof...(arguments) - 2] = 256; \
        *(uint32_t*)results[sizeof...(arguments) - 1] = 256; \
    }                                                        \
    inline void Get##Name##TmpBufferFactorSize(uint32_t, uint32_t& copies, uint32_t& extra) { copies = 1, extra = 0; }

namespace AscendC {
enum class ReducePattern : uint32_t { AR, RA, R };
#include "opsmith/work_sizes.h"
}  // namespace AscendC
