// What InitBuffer allocates from a core's memories.
#pragma once
#include "core.h"
#include "opsmith/abi/buffers.h"

namespace opsmith {

inline constexpr const char* SPACE_NAMES[SPACES] = {"unified buffer", "L1", "L0A", "L0B", "L0C", "bias table",
                                                    "Fixpipe buffer"};

// Null, after a fault, for a tensor that was never given memory.
inline Buffer* bufferOf(const View& view, const char* call, SiteId site)
{
    if (uint32_t(view.buffer) < core->buffers.size()) return &core->buffers[view.buffer];
    fault("no_memory", site, "%s is given a LocalTensor with no memory; take it from a queue or TBuf after InitBuffer",
          call);
    return nullptr;
}

void checkPipeIsLive(int32_t buffer, const char* call, SiteId site);

// For an address that came from no buffer, which only the size of its memory bounds.
View wholeMemoryView(Space space);

// An overflow is reported at the memory's first use, when the message can list every buffer.
void reportOverflow(Space space);
void reportHeldBuffers();
void reportBuffers();

}  // namespace opsmith
