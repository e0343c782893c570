// Arrays that a kernel declares in a core's memories, as in `__cbuf__ half a[N];`. build/threads.py rewrites them.
#pragma once
#include <type_traits>

#include "opsmith/abi/buffers.h"

// Where there are threads, simt/threads.h has those of the unified buffer.
#if __NPU_ARCH__ != 3510
#undef __ubuf__
#define __ubuf__ __attribute__((opsmith_shared_UB))
#endif
#undef __cbuf__
#undef __ca__
#undef __cb__
#undef __cc__
#undef __biasbuf__
#undef __fbuf__
#define __cbuf__ __attribute__((opsmith_shared_L1))
#define __ca__ __attribute__((opsmith_shared_L0A))
#define __cb__ __attribute__((opsmith_shared_L0B))
#define __cc__ __attribute__((opsmith_shared_L0C))
#define __biasbuf__ __attribute__((opsmith_shared_BIAS))
#define __fbuf__ __attribute__((opsmith_shared_FIXPIPE))

namespace opsmith::c_api {

// Each follows those that the core has met before it. One without a size is the rest of the memory.
void* declaredArray(Space space, const char* name, int64_t bytes, Site site);

template <Space space, typename Array>
Array& array(const char* name, OPSMITH_SITE)
{
    if constexpr (std::is_array_v<Array> && !std::extent_v<Array>) {
        return *static_cast<Array*>(declaredArray(space, name, 0, site));
    } else {
        return *static_cast<Array*>(declaredArray(space, name, sizeof(Array), site));
    }
}

}  // namespace opsmith::c_api
