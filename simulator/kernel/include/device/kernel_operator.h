// What a kernel includes. entry.py puts the structs that the host declared in place of the marker.
#pragma once
#include "opsmith/ascendc.h"

// It is here so that both kinds of core can share the precompiled header.
#ifdef OPSMITH_ON_CUBE
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif

#ifdef OPSMITH_IN_PROJECT
// A thread's cycle counter. It is a template so that the C library's function may be declared too.
template <typename = void>
uint64_t clock()
{
    return AscendC::GetSystemCycle();
}
__opsmith_host_structs__
#endif
