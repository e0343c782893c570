// Flags, barriers and mutexes between a core's pipes.
#pragma once
#include "opsmith/abi/order.h"
#include "opsmith/basic/keywords.h"

enum pipe_t {
    PIPE_S = opsmith::SCALAR,
    PIPE_V = opsmith::VECTOR,
    PIPE_MTE1 = opsmith::MTE1,
    PIPE_MTE2 = opsmith::MTE2,
    PIPE_MTE3 = opsmith::MTE3,
    PIPE_M = opsmith::CUBE,
    PIPE_FIX = opsmith::FIXPIPE,
    PIPE_ALL = opsmith::EVERY_PIPE,
};
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

inline void pipe_barrier(pipe_t pipe, OPSMITH_SITE) { opsmith::pipeBarrier(opsmith::Pipe(pipe), site); }
inline void set_flag(pipe_t from, pipe_t to, int id, OPSMITH_SITE)
{
    opsmith::setFlag(opsmith::Pipe(from), opsmith::Pipe(to), id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int id, OPSMITH_SITE)
{
    opsmith::waitFlag(opsmith::Pipe(from), opsmith::Pipe(to), id, site);
}

namespace AscendC {
// Sixteen times the pipe that sets the flag, plus the pipe that waits for it.
#define OPSMITH_EVENT(from, to) from##_##to = PIPE_##from * 16 + PIPE_##to
#define OPSMITH_EVENTS(a, b) OPSMITH_EVENT(a, b), OPSMITH_EVENT(b, a)
// clang-format off
enum HardEvent : uint8_t {
    OPSMITH_EVENTS(S, V), OPSMITH_EVENTS(S, MTE2), OPSMITH_EVENTS(S, MTE3), OPSMITH_EVENTS(V, MTE2),
    OPSMITH_EVENTS(V, MTE3), OPSMITH_EVENTS(MTE2, MTE3), OPSMITH_EVENTS(MTE1, MTE2), OPSMITH_EVENTS(MTE1, MTE3),
    OPSMITH_EVENTS(MTE1, V), OPSMITH_EVENTS(MTE1, M), OPSMITH_EVENTS(MTE1, FIX), OPSMITH_EVENTS(M, V),
    OPSMITH_EVENTS(M, MTE2), OPSMITH_EVENTS(M, FIX), OPSMITH_EVENTS(FIX, MTE2), OPSMITH_EVENTS(FIX, V),
    OPSMITH_EVENT(V, V), OPSMITH_EVENT(FIX, FIX), OPSMITH_EVENT(FIX, S), OPSMITH_EVENT(M, S), OPSMITH_EVENT(FIX, MTE3),
};
// clang-format on
using TEventID = int8_t;
}  // namespace AscendC

namespace opsmith {
constexpr Pipe setter(AscendC::HardEvent event) { return Pipe(event / 16); }
constexpr Pipe waiter(AscendC::HardEvent event) { return Pipe(event % 16); }
}  // namespace opsmith

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t id, OPSMITH_SITE)
{
    opsmith::setFlag(opsmith::setter(event), opsmith::waiter(event), id, site);
}
template <HardEvent event>
void WaitFlag(int32_t id, OPSMITH_SITE)
{
    opsmith::waitFlag(opsmith::setter(event), opsmith::waiter(event), id, site);
}
template <pipe_t pipe>
void PipeBarrier(OPSMITH_SITE)
{
    pipe_barrier(pipe, site);
}

template <pipe_t from, pipe_t to>
struct TQueSync {
    void SetFlag(TEventID id, OPSMITH_SITE)
    {
        if (from == to) {
            pipe_barrier(from, site);
        } else {
            set_flag(from, to, id, site);
        }
    }
    void WaitFlag(TEventID id, OPSMITH_SITE)
    {
        if (from != to) wait_flag(from, to, id, site);
    }
};

using MutexID = uint8_t;

struct Mutex {
    template <pipe_t pipe>
    static void Lock(MutexID id, OPSMITH_SITE)
    {
        opsmith::lockMutex(opsmith::Pipe(pipe), id, site);
    }
    template <pipe_t pipe>
    static void Unlock(MutexID id, OPSMITH_SITE)
    {
        opsmith::unlockMutex(opsmith::Pipe(pipe), id, site);
    }
};
inline MutexID AllocMutexID(OPSMITH_SITE) { return opsmith::takeMutex(site); }
inline void ReleaseMutexID(MutexID id) { opsmith::returnMutex(id); }

}  // namespace AscendC
