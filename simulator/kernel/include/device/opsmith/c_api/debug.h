// Printing what a pointer or a register holds.
#pragma once
#include "kernel_operator.h"

#define OPSMITH_C_DUMP(name)                                                                                        \
    template <typename T>                                                                                           \
    void name(T* pointer, uint32_t label, uint32_t count, OPSMITH_SITE)                                             \
    {                                                                                                               \
        const bool isGlobal = opsmith::viewOfPointer(pointer, opsmith::Space::UB).buffer == opsmith::NO_BUFFER;     \
        opsmith::dump<T>(isGlobal ? (const uint8_t*)pointer : opsmith::localAt(pointer).view.address, label, count, \
                         site);                                                                                     \
    }
OPSMITH_C_DUMP(asc_dump)
OPSMITH_C_DUMP(asc_dump_gm)
OPSMITH_C_DUMP(asc_dump_ubuf)
OPSMITH_C_DUMP(asc_dump_l1buf)
OPSMITH_C_DUMP(asc_dump_cbuf)

#if OPSMITH_ARCH_3510
template <typename T>
void asc_dump_reg(const AscendC::Reg::RegTensor<opsmith::Same<T>>& source, uint32_t label, uint32_t count, OPSMITH_SITE)
{
    printf("DumpTensor %u, core %ld, line %ld:", label, long(opsmith::blockIndex()), site.line);
    for (uint32_t i = 0; i < count && i < AscendC::VECTOR_REG_WIDTH / sizeof(T); ++i)
        opsmith::printElement(reinterpret_cast<const T*>(source.reg[0].data)[i]);
    printf("\n");
}
template <typename T>
void asc_dump(const AscendC::Reg::RegTensor<T>& source, uint32_t label, uint32_t count, OPSMITH_SITE)
{
    asc_dump_reg<T>(source, label, count, site);
}
#endif

// Nothing is profiled.
inline void asc_time_stamp(uint32_t) {}
inline void asc_prof_start() {}
inline void asc_prof_stop() {}
template <pipe_t = PIPE_S, uint16_t = 0>
void asc_mark_stamp(uint16_t = 0)
{
}
