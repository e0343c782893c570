// The unified buffer: what InitBuffer carves from it, the queues, and the bounds of each access.
#pragma once
#include "pipes.h"

namespace opsmith {

void poisonUpTo(long bytes)
{
    bytes = least(bytes, setup.slotBytes);
    if (bytes <= core->poisonedBytes) return;
    uint8_t* data = setup.memory + core->base + core->poisonedBytes;
    long fresh = bytes - core->poisonedBytes;
    memset(data, setup.poison, fresh);
    memset(data + setup.planeBytes(), 0xFF, fresh);
    memset(data + 2 * setup.planeBytes(), 0, fresh);
    core->poisonedBytes = bytes;
}

// Reported at the first use, when the message can list every buffer.
void reportOverflow()
{
    if (!core->overflowSite) return;
    char list[3072] = "";
    size_t length = 0;
    for (long first = 0, next; first < core->buffers.size && length < sizeof list - 80; first = next) {
        const Buffer& buffer = core->buffers[first];
        for (next = first; next < core->buffers.size; ++next) {
            if (core->buffers[next].site != buffer.site || core->buffers[next].bytes != buffer.bytes) break;
        }
        if (buffer.retired || !buffer.site) continue;
        length += snprintf(list + length, 80, "%s{buffer:%u} %ld x {n:%ld} B", length ? ", " : "", buffer.site,
                           next - first, buffer.bytes);
    }
    fault("ub_overflow", core->overflowSite, "the buffers take {n:%ld} B against {n:%ld} B of unified buffer: %s; "
          "use smaller tiles or fewer buffers", core->allocatedBytes, setup.unifiedBytes, list);
    core->overflowSite = 0;
}

void claim(long end, uint32_t site)
{
    if (end > setup.unifiedBytes && !core->overflowSite) core->overflowSite = site;
    core->allocatedBytes = most(core->allocatedBytes, end);
    poisonUpTo(end);
}

Pool wholeUnifiedBuffer() { return {0, setup.unifiedBytes, 0}; }

long takeFrom(Pool& pool, long bytes, uint32_t site)
{
    long start = pool.cursor;
    pool.cursor += bytes;
    if (pool.cursor > pool.end && pool.end < setup.unifiedBytes) {
        fault("ub_overflow", site, "the buffers take {n:%ld} B of a pool of {n:%ld} B", long(pool.cursor - pool.start),
              long(pool.end - pool.start));
    }
    claim(pool.cursor, site);
    return start;
}

int32_t carve(Pool& pool, int count, int64_t bytes, Site site)
{
    uint32_t at = siteId(site);
    int32_t first = core->buffers.size;
    for (int i = 0; i < count; ++i) {
        core->buffers.add({core->base + takeFrom(pool, wholeBlocks(bytes), at), wholeBlocks(bytes), at});
    }
    return first;
}

Pool carvePool(Pool& parent, int64_t bytes, Site site)
{
    long start = takeFrom(parent, wholeBlocks(bytes), siteId(site));
    return {start, parent.cursor, start};
}

void resetPool(Pool& pool)
{
    reportOverflow();
    for (Buffer& buffer : core->buffers) {
        long offset = buffer.start - core->base;
        if (offset >= pool.start && offset < pool.cursor) buffer.retired = true;
        buffer.holdsEvent = false;
    }
    memset(core->queueEvents, 0, sizeof core->queueEvents);
    pool.cursor = pool.start;
    barrier(EVERY_PIPE);
}

View viewOf(int32_t buffer)
{
    if (buffer == NO_BUFFER) return {};
    return {setup.memory + core->buffers[buffer].start, uint32_t(core->buffers[buffer].bytes), buffer};
}

// It is kept as a buffer with no site, at the far end of the slot.
View compareRegister()
{
    if (core->compareRegister.buffer == NO_BUFFER) {
        core->buffers.add({core->base + setup.slotBytes - BLOCK_BYTES, 16});
        core->compareRegister = viewOf(core->buffers.size - 1);
    }
    return core->compareRegister;
}

View viewAt(int64_t offset, int64_t bytes, Site site)
{
    long start = core->base + offset, padded = wholeBlocks(bytes);
    int32_t index = 0;
    for (; index < core->buffers.size; ++index) {
        if (core->buffers[index].start == start && core->buffers[index].bytes == padded) break;
    }
    if (index == core->buffers.size) {
        core->buffers.add({start, padded, siteId(site)});
        claim(offset + padded, siteId(site));
    }
    return {setup.memory + start, uint32_t(bytes), index};
}

void initQueue(Pool& pool, Queue& queue, int count, int64_t bytes, Site site)
{
    queue.first = carve(pool, count, bytes, site);
    queue.count = count;
    queue.next = queue.waiting = 0;
    for (int i = 0; i < count; ++i) core->buffers[queue.first + i].state = Buffer::FREE;
    long live = 0;
    for (Buffer& buffer : core->buffers) live += !buffer.retired && buffer.state != Buffer::FIXED;
    if (live > Queue::MAX_BUFFERS) {
        fault("ub_overflow", siteId(site), "%ld queue buffers, but a kernel may have %d", live, Queue::MAX_BUFFERS);
    }
}

void awaitRelease(const Queue& queue, Buffer& buffer)
{
    core->queueEvents[queue.producer] -= buffer.holdsEvent;
    buffer.holdsEvent = false;
    receive(queue.producer, buffer.handOver);
}

void releaseEvents(Queue& queue)
{
    for (int i = 0; i < queue.count; ++i) awaitRelease(queue, core->buffers[queue.first + i]);
}

View allocate(Queue& queue, Site site)
{
    uint32_t at = siteId(site);
    for (int tried = 0; tried < queue.count; ++tried) {
        int32_t index = queue.first + queue.next;
        queue.next = (queue.next + 1) % queue.count;
        Buffer& buffer = core->buffers[index];
        if (buffer.state != Buffer::FREE) continue;
        buffer.state = Buffer::HELD;
        buffer.allocatedAt = at;
        awaitRelease(queue, buffer);
        return viewOf(index);
    }
    if (!queue.count) {
        fault("deadlock", at, "AllocTensor on a queue with no buffers; call InitBuffer for it first");
        stopCore();
    }
    const Buffer& held = core->buffers[queue.first + queue.next];
    fault("deadlock", at, "AllocTensor waits for ever: all %d buffers of {buffer:%u} are in use, one since {at:%u}; "
          "give each back with FreeTensor", queue.count, held.site, held.allocatedAt);
    stopCore();
}

bool hasIdleBuffer(const Queue& queue)
{
    for (int i = 0; i < queue.count; ++i) {
        if (core->buffers[queue.first + i].state == Buffer::FREE) return true;
    }
    return false;
}

Buffer* bufferOf(int32_t index, const char* call, uint32_t site)
{
    if (index >= 0 && index < core->buffers.size) return &core->buffers[index];
    fault("out_of_bounds", site, "%s is given a LocalTensor with no memory; take it from a queue or TBuf after InitBuffer",
          call);
    return nullptr;
}

void enqueue(Queue& queue, View view, Pipe from, Site site)
{
    uint32_t at = siteId(site);
    Buffer* buffer = bufferOf(view.buffer, "EnQue", at);
    if (!buffer) return;
    if (queue.depth && queue.waiting >= queue.depth) {
        fault("deadlock", at, "EnQue on {buffer:%u}, which already holds its depth of %d; DeQue first, or deepen the queue",
              buffer->site, queue.depth);
    }
    if (queue.waiting == Queue::MAX_BUFFERS) stopCore();
    queue.line[queue.waiting++] = view.buffer;
    if (buffer->state != Buffer::FIXED) buffer->state = Buffer::QUEUED;
    buffer->handOver = announce(from);
}

View dequeue(Queue& queue, Pipe to, Site site)
{
    if (!queue.waiting) {
        fault("deadlock", siteId(site), "DeQue waits for ever: nothing was put in {buffer:%u} with EnQue",
              queue.count ? core->buffers[queue.first].site : 0);
        stopCore();
    }
    int32_t index = queue.line[0];
    memmove(queue.line, queue.line + 1, --queue.waiting * sizeof *queue.line);
    Buffer& buffer = core->buffers[index];
    if (buffer.state != Buffer::FIXED) buffer.state = Buffer::HELD;
    receive(to, buffer.handOver);
    return viewOf(index);
}

void release(Queue& queue, View view, Site site)
{
    uint32_t at = siteId(site);
    Buffer* buffer = bufferOf(view.buffer, "FreeTensor", at);
    if (!buffer || buffer->state == Buffer::FIXED) return;
    if (buffer->state == Buffer::FREE) {
        fault("leak", at, "a tensor of {buffer:%u} is freed twice, first at {at:%u}", buffer->site, buffer->changedAt);
        return;
    }
    buffer->state = Buffer::FREE;
    buffer->changedAt = at;
    buffer->handOver = announce(queue.consumer);
    // A freed buffer keeps an event id until it is allocated again.
    buffer->holdsEvent = true;
    if (++core->queueEvents[queue.producer] > setup.eventIds && queue.producer != EVERY_PIPE) {
        fault("deadlock", at, "{buffer:%u} needs an event id, but the queue buffers on its position hold all %ld; "
              "use fewer buffers there, or a TBuf", buffer->site, setup.eventIds);
    }
}

void reportHeldBuffers()
{
    for (Buffer& buffer : core->buffers) {
        if (buffer.retired || (buffer.state != Buffer::HELD && buffer.state != Buffer::QUEUED)) continue;
        fault("leak", buffer.allocatedAt, "this tensor of {buffer:%u} ({n:%ld} B) is never given back with %sFreeTensor",
              buffer.site, buffer.bytes, buffer.state == Buffer::QUEUED ? "DeQue and " : "");
    }
}

// On some chips Select has scratch space at the top. Which bytes it uses is not documented, so no fault.
void reportSelectScratch()
{
    if (!core->selectSite || core->allocatedBytes > setup.unifiedBytes) return;
    long scratch = setup.unifiedBytes - setup.selectScratch;
    for (Buffer& buffer : core->buffers) {
        long offset = buffer.start - core->base;
        if (!buffer.site || !buffer.peak || offset + buffer.peak <= scratch) continue;
        if (!isNews("warning", core->selectSite)) return;
        logEvent("warning\t{at:%u}: Select may overwrite the unified buffer from {n:%ld} B on, where {buffer:%u} holds data; "
                 "leave the last {n:%ld} B free in the tiling\n", core->selectSite, scratch, buffer.site, setup.selectScratch);
    }
}

// False if the span lies so far outside its buffer that the instruction cannot be simulated.
bool checkBounds(Buffer& buffer, const Span& span, bool writes, const char* call, uint32_t site)
{
    reportOverflow();
    if (buffer.start + buffer.bytes > core->base + setup.slotBytes) stopCore();  // it overflowed by far
    long low = span.low() - buffer.start, high = span.high() - buffer.start;
    if (low < 0 || high > buffer.bytes) {
        fault("out_of_bounds", site, "%s %s bytes {n:%ld} to {n:%ld} of {buffer:%u}, which holds {n:%ld} B", call,
              writes ? "writes" : "reads", low, high, buffer.site, buffer.bytes);
    }
    if (buffer.state == Buffer::FREE && !buffer.retired) {
        fault("race", site, "%s uses a tensor of {buffer:%u} after FreeTensor at {at:%u} let another pipe have it; "
              "free it after its last use", call, buffer.site, buffer.changedAt);
    }
    buffer.peak = most(buffer.peak, least(high, buffer.bytes));
    return span.low() >= core->base && span.high() <= core->base + setup.slotBytes;
}

bool accessLocal(Pipe pipe, int32_t index, const Span& span, bool writes, int alignment, const char* call, uint32_t site)
{
    Buffer* buffer = bufferOf(index, call, site);
    if (!buffer) return false;
    if (span.start % alignment) {
        fault("misaligned", site, "%s %s {buffer:%u} from byte offset {n:%ld}, which is not a multiple of %d B", call,
              writes ? "writes" : "reads", buffer->site, span.start - buffer->start, alignment);
    }
    if (!checkBounds(*buffer, span, writes, call, site)) return false;
    checkAndRecord(pipe, span, writes, call, {"buffer", buffer->site, buffer->start}, site);
    // The whole buffer, since only the machine knows how far Gather and GatherMask go.
    long low = least(span.low(), buffer->start), high = most(span.high(), buffer->start + buffer->bytes);
    trace.toBeUsed.add(low, high);
    if (writes) trace.toBeWritten.add(low, high);
    return true;
}

// What a raw pointer does cannot be seen, so its buffer counts as written and nothing is deferred.
uint8_t* exposeLocal(View view)
{
    if (view.buffer == NO_BUFFER) return nullptr;
    drain();
    core->exposed = true;
    const Buffer& buffer = core->buffers[view.buffer];
    long room = core->base + setup.slotBytes - buffer.start;
    memset(setup.memory + setup.planeBytes() + buffer.start, 0, most(0, least(buffer.bytes, room)));
    return view.address;
}

}  // namespace opsmith
