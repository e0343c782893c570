// The part of `access` that nearly every call takes, inline for the calls whose speed matters most.
#pragma once
#include "memory.h"
#include "order.h"

namespace opsmith {

// Checks the order of an access to the bytes from `low` to `high` of a buffer's memory, and logs it.
void logAccess(const Call& call, AccessLog& log, const Buffer& buffer, int64_t low, int64_t high, Use use);

// The same, tried by the log's short cut first.
[[gnu::always_inline]] inline void logUsualAccess(const Call& call, AccessLog& log, const Buffer& buffer, int64_t low,
                                                  int64_t high, Use use)
{
    const Pipe pipe = call.pipe;
    const Access made = {pipe, use, uint16_t(core->index), core->issued.of[pipe], call.site};
    if (!log.renew(low, high, made, core->released.of[pipe], core->known[pipe].own))
        logAccess(call, log, buffer, low, high, use);
}

// The buffer of the first `size` bytes of a view, if only their order is left to check: they are in the unified buffer,
// aligned, and no further into a live buffer than an earlier access went. Otherwise null, and `access` has to look.
[[gnu::always_inline]] inline const Buffer* soundBuffer(const LocalMemory& unified, const View& view, int64_t size)
{
    const Buffer* const buffer = core->buffers.data() + uint32_t(view.buffer);
    if (buffer >= core->buffers.data() + core->buffers.size()) return nullptr;
    const int64_t start = view.address - unified.bytes.data;
    const bool isSound = buffer->space == Space::UB && buffer->state != Buffer::FREE && size <= view.bytes &&
                         start % BLOCK_BYTES == 0 && start >= buffer->start &&
                         start + size <= std::min(buffer->start + buffer->peak, unified.poisoned);
    return isSound ? buffer : nullptr;
}

}  // namespace opsmith
