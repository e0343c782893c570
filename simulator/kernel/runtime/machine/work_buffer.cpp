#include "work_buffer.h"

#include "buffers.h"

namespace opsmith {

Span touchedBy(const WorkNeed& need, const View& work)
{
    const int64_t pitch = need.parts == 1 ? work.bytes : work.bytes / need.parts / BLOCK_BYTES * BLOCK_BYTES;
    return {0, std::min(need.touched / need.parts, pitch), need.parts, pitch};
}

bool checkWorkSize(const Call& call, const View& work, const WorkNeed& need)
{
    const Buffer* buffer = bufferOf(work, call.name, call.site);
    if (buffer && work.bytes < need.least) {
        fault("work_too_small", call.site, "%s needs a work buffer of {n:%ld} B here, but is given {n:%u} B of %s; %s",
              call.name, need.least, work.bytes, nameOf(buffer->place), "enlarge it");
    }
    return buffer && work.bytes >= need.least;
}

void overwriteWork(const Call& call, const View& work, const Span& span)
{
    auto describe = [](const Call& call, Place place, int64_t) {
        return text("%s overwrites %s with its intermediate results, and that is read afterwards", call.name,
                    nameOf(place));
    };
    const Bytes bytes = access(call, work, span, Use::WRITE);
    for (int64_t row = 0; bytes && row < span.rows; ++row)
        markUndefined(bytes + row * span.pitch, span.bytes, originFor(call.site, bytes.place, describe, call));
}

void checkFreeRoom(const Call& call, const WorkNeed& need)
{
    const int64_t capacity = setup.capacity[int(Space::UB)];
    int64_t end = 0;
    for (const Buffer& buffer : core->buffers) {
        if (buffer.site && buffer.space == Space::UB && !buffer.retired)
            end = std::max(end, buffer.start + buffer.bytes);
    }
    if (end <= capacity && capacity - end < need.least) {
        fault("no_work_room", call.site,
              "%s is given no work buffer, so it needs {n:%ld} B behind the last buffer, where {n:%ld} B of the "
              "unified buffer are free; use smaller tiles, or pass it a work buffer",
              call.name, need.least, capacity - end);
    }
}

}  // namespace opsmith
