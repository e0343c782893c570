// The part of `access` that nearly every call takes, inline for the calls whose speed matters most.
#pragma once
#include "memory.h"
#include "order.h"

namespace opsmith {

// Checks the order of an access to the bytes from `low` to `high` of a buffer's memory, and logs it.
[[gnu::always_inline]] inline void logAccess(const Call& call, const Buffer& buffer, int64_t low, int64_t high, Use use)
{
    Core& running = *core;
    auto conflict = [&](const Access& earlier, int64_t from, int64_t) {
        if (!isOrdered(earlier, call.pipe)) resolveUnordered(call, use, earlier, buffer.place, from - buffer.start);
    };
    AccessLog& log = running.memory(buffer.space).log;
    if (call.pipe == SCALAR && use == Use::READ) return log.findWrites(low, high, conflict);
    const Access made = {call.pipe, use, uint16_t(running.index), running.issued.of[call.pipe], call.site};
    log.record(low, high, made, running.released.of[call.pipe], conflict);
}

// The buffer of the first `size` bytes of a view, if only their order is left to check: they are aligned, and no
// further into a live buffer than an earlier access went. Otherwise null, and `access` has to look.
[[gnu::always_inline]] inline const Buffer* soundBuffer(const View& view, int64_t size)
{
    if (uint32_t(view.buffer) >= core->buffers.size() || size > view.bytes) return nullptr;
    const Buffer& buffer = core->buffers[view.buffer];
    const LocalMemory& memory = core->memory(buffer.space);
    const int64_t start = view.address - memory.bytes.data;
    const bool isSound = start % BLOCK_BYTES == 0 && start >= buffer.start &&
                         start + size <= std::min(buffer.start + buffer.peak, memory.poisoned) &&
                         buffer.state != Buffer::FREE && !memory.overflowSite;
    return isSound ? &buffer : nullptr;
}

}  // namespace opsmith
