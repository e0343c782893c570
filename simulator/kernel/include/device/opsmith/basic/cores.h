// How cores tell each other through global memory: scalar atomics, flags, and taking turns.
#pragma once
#include "opsmith/basic/copy.h"
#include "opsmith/basic/flags.h"

namespace opsmith {

template <typename T>
T updateAtomically(basic::Update update, T* address, T value, T expected, Site site)
{
    return valueOf<T>(
        basic::updateAtomically(update, typeOf<T>, (uint8_t*)address, codeOf(value), codeOf(expected), site));
}

// Each event has a block of the workspace for each core.
inline const uint8_t* coreFlagIn(const AscendC::GlobalTensor<int32_t>& workspace, int32_t core, int32_t event,
                                 bool isVectorOnly)
{
    return workspace.address + ((isVectorOnly ? 1 : 2) * blockCount() * event + core) * BLOCK_BYTES;
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_SCALAR_ATOMIC(Name, update)                                                            \
    template <typename T>                                                                              \
    T Name(T* address, T value, OPSMITH_SITE)                                                          \
    {                                                                                                  \
        return opsmith::updateAtomically(opsmith::basic::Update::update, address, value, value, site); \
    }
OPSMITH_SCALAR_ATOMIC(AtomicAdd, ADD)
OPSMITH_SCALAR_ATOMIC(AtomicMax, MAX)
OPSMITH_SCALAR_ATOMIC(AtomicMin, MIN)
OPSMITH_SCALAR_ATOMIC(AtomicExch, EXCHANGE)

template <typename T>
T AtomicCas(T* address, T expected, T value, OPSMITH_SITE)
{
    return opsmith::updateAtomically(opsmith::basic::Update::COMPARE_EXCHANGE, address, value, expected, site);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&, int32_t core, int32_t event,
           OPSMITH_SITE)
{
    opsmith::basic::raiseCoreFlag("IBSet", opsmith::coreFlagIn(workspace, core, event, isAIVOnly), site);
}
template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&, int32_t core, int32_t event,
            OPSMITH_SITE)
{
    opsmith::basic::awaitCoreFlag("IBWait", opsmith::coreFlagIn(workspace, core, event, isAIVOnly), site);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// Each core that waits has 512 B of the workspace, with a word for each core that arrives.
template <PipeMode mode>
class GroupBarrier {
public:
    GroupBarrier(uint8_t* workspace, uint32_t arriving, uint32_t waiting)
        : workspace(workspace), arriving(arriving), waiting(waiting)
    {
    }
    void Arrive(uint32_t index, OPSMITH_SITE)
    {
        for (uint32_t other = 0; other < waiting; ++other)
            opsmith::basic::raiseCoreFlag("GroupBarrier's Arrive", flag(index, other), site);
    }
    void Wait(uint32_t index, OPSMITH_SITE)
    {
        for (uint32_t other = 0; other < arriving; ++other)
            opsmith::basic::awaitCoreFlag("GroupBarrier's Wait", flag(other, index), site);
    }
    uint64_t GetWorkspaceLen() const { return (arriving > waiting ? arriving : waiting) * SHARE; }

private:
    static constexpr uint64_t SHARE = 512;
    const uint8_t* flag(uint32_t from, uint32_t to) const { return workspace + to * SHARE + from * sizeof(int32_t); }

    uint8_t* workspace;
    uint32_t arriving, waiting;
};

// The ids that SyncAll uses.
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;

// It tells the other cores only of the work of this pipe.
template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id, OPSMITH_SITE)
{
    static_assert(mode <= 2 || mode == 4, "a cross-core flag has mode 0, 1, 2 or 4");
    if ((pipe == PIPE_S && mode != 4) || pipe == PIPE_ALL) {
        opsmith::basic::refuseArgument(
            "CrossCoreSetFlag takes neither PIPE_S nor PIPE_ALL; name the pipe that stores, such as PIPE_MTE3", site);
    }
    opsmith::setCrossCoreFlag(opsmith::CrossCoreMode(mode), opsmith::Pipe(pipe), id, site);
}
// Before ascend950 every pipe waits, whichever is named.
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, OPSMITH_SITE)
{
    opsmith::waitCrossCoreFlag(opsmith::CrossCoreMode(mode), opsmith::Pipe(OPSMITH_ARCH_3510 ? pipe : PIPE_S), id,
                               site);
}

// Older names of the two.
template <pipe_t pipe, uint8_t mode = 2>
void NotifyEvent(uint16_t id, OPSMITH_SITE)
{
    CrossCoreSetFlag<mode, pipe>(id, site);
}
template <pipe_t pipe = PIPE_S, uint8_t mode = 0>
void WaitEvent(uint16_t id, OPSMITH_SITE)
{
    CrossCoreWaitFlag<mode, pipe>(id, site);
}
// The message of ffts_cross_core_sync.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id) { return 1 | mode % 4 << 4 | id % 16 << 8; }
// Flags need no memory here.
inline void SetSyncBaseAddr(uint64_t) {}

// The runtime keeps whose turn it is, so the first core only clears the workspace.
inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>&, OPSMITH_SITE)
{
    if (opsmith::blockIndex() == 0)
        opsmith::fillGlobal(workspace.address, opsmith::blockCount() * ONE_BLK_SIZE, 0, 1, site);
}
inline void WaitPreBlock(GlobalTensor<int32_t>&, LocalTensor<int32_t>&, OPSMITH_SITE)
{
    opsmith::basic::awaitTurn(site);
}
inline void NotifyNextBlock(GlobalTensor<int32_t>&, LocalTensor<int32_t>&, OPSMITH_SITE)
{
    opsmith::basic::passTurn(site);
}

}  // namespace AscendC

// The compiler's own calls for cross-core flags.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, OPSMITH_SITE)
{
    opsmith::setCrossCoreFlag(opsmith::CrossCoreMode(message >> 4 & 3), opsmith::Pipe(pipe), message >> 8 & 15, site);
}
inline void wait_flag_dev(uint16_t id, OPSMITH_SITE) { AscendC::CrossCoreWaitFlag(id, site); }
