// The part of `access` that nearly every call takes, inline for the calls whose speed matters most.
#pragma once
#include "memory.h"
#include "order.h"

namespace opsmith {

// Checks the order of an access through a view to the bytes from `low` to `high` of its memory, and logs it.
void logAccess(const Call& call, AccessLog& log, const View& view, int64_t low, int64_t high, Use use);

// The same, tried by the log's short cut first.
[[gnu::always_inline]] inline void logUsualAccess(const Call& call, AccessLog& log, const View& view, int64_t low,
                                                  int64_t high, const Access& access)
{
    if (!log.renew(low, high, access, core->known[access.pipe].own)) logAccess(call, log, view, low, high, access.use);
}

// Whether `size` bytes from `start` in the unified buffer have only their alignment and order left to check: they are
// no further into the view's live buffer than an earlier access went. If not, `access` has to look.
[[gnu::always_inline]] inline bool isSound(const View& view, int64_t start, int64_t size)
{
    const Buffer* const buffer = core->buffers.data() + uint32_t(view.buffer);
    if (buffer >= core->buffers.data() + core->buffers.size()) return false;
    return buffer->space == Space::UB && buffer->state != Buffer::FREE && start >= buffer->start &&
           start + size <= buffer->start + buffer->peak;
}

}  // namespace opsmith
