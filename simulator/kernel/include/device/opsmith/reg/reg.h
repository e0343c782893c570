// The register API. Many of its calls have an older name, so their headers are read once for each.
#pragma once
#include "opsmith/reg/calls.h"
#include "opsmith/reg/function.h"
#include "opsmith/reg/masks.h"
#include "opsmith/reg/reductions.h"

#define OPSMITH_SPELT(current, older) current
#include "opsmith/reg/memory_calls.h"
#include "opsmith/reg/renamed_calls.h"
#undef OPSMITH_SPELT

#define OPSMITH_SPELT(current, older) older
#include "opsmith/reg/memory_calls.h"
#include "opsmith/reg/renamed_calls.h"
#undef OPSMITH_SPELT

// Kernels write `StoreAlign<T, dist>(...)` with no namespace. The device compiler then finds it by its arguments, and
// GCC does so only if some template of that name is in sight.
namespace AscendC {
#define OPSMITH_IN_SIGHT(Name) \
    template <typename Never>  \
    void Name(typename Never::IsNeverCalled);
OPSMITH_IN_SIGHT(LoadAlign)
OPSMITH_IN_SIGHT(StoreAlign)
OPSMITH_IN_SIGHT(LoadUnAlign)
OPSMITH_IN_SIGHT(StoreUnAlign)
OPSMITH_IN_SIGHT(StoreUnAlignPost)
OPSMITH_IN_SIGHT(Reduce)
OPSMITH_IN_SIGHT(ReduceDataBlock)
OPSMITH_IN_SIGHT(Move)
OPSMITH_IN_SIGHT(Truncate)
OPSMITH_IN_SIGHT(Squeeze)
OPSMITH_IN_SIGHT(ExpSub)
}  // namespace AscendC
