// TQue: buffers that one pipe fills and hands over to another.
#include "buffers.h"
#include "order.h"
#include "scheduler.h"
#include "timing/calls.h"

namespace opsmith {

static const char* queueName(const Queue& queue)
{
    return queue.count ? nameOf(core->buffers[queue.first].place) : "this queue";
}

void initQueue(Pool& pool, Queue& queue, int count, int64_t bytes, Site site)
{
    queue.first = allocateBuffers(pool, count, bytes, site);
    queue.count = count;
    queue.next = queue.waiting = 0;
    for (int i = 0; i < count; ++i) {
        core->buffers[queue.first + i].state = Buffer::FREE;
        core->buffers[queue.first + i].producer = queue.producer;
    }
}

static void awaitRelease(const Queue& queue, Buffer& buffer)
{
    if (buffer.holdsEvent) --core->queueEvents[queue.producer];
    buffer.holdsEvent = false;
    acquire(queue.producer, buffer.handOver);
}

void freeEvents(Queue& queue)
{
    for (int i = 0; i < queue.count; ++i) awaitRelease(queue, core->buffers[queue.first + i]);
}

View allocTensor(Queue& queue, Site site)
{
    timing::queueCall();
    const SiteId at = siteId(site);
    for (int tried = 0; tried < queue.count; ++tried) {
        const int32_t index = queue.first + queue.next;
        queue.next = queue.next + 1 == queue.count ? 0 : queue.next + 1;
        Buffer& buffer = core->buffers[index];
        if (buffer.state != Buffer::FREE) continue;
        checkPipeIsLive(index, "AllocTensor", at);
        Buffer& first = core->buffers[queue.first];
        first.reusesBefore = first.allocatedAt ? -1 : core->reuses;
        core->reuses += buffer.freedAt != NO_SITE;
        buffer.state = Buffer::HELD;
        buffer.allocatedAt = at;
        awaitRelease(queue, buffer);
        return viewOf(index);
    }
    if (!queue.count) {
        fault("no_free_buffer", at, "AllocTensor on a queue with no buffers; call InitBuffer for it first");
    } else {
        fault("no_free_buffer", at,
              "AllocTensor waits for ever: all %d buffers of %s are in use, one since {at:%u}; "
              "give each back with FreeTensor",
              queue.count, queueName(queue), core->buffers[queue.first + queue.next].allocatedAt);
    }
    stopCore();
}

bool hasIdleBuffer(const Queue& queue)
{
    for (int i = 0; i < queue.count; ++i) {
        if (core->buffers[queue.first + i].state == Buffer::FREE) return true;
    }
    return false;
}

static void checkOwner(const Queue& queue, const View& view, const char* call, SiteId site)
{
    if (view.buffer >= queue.first && view.buffer < queue.first + queue.count) return;
    fault("wrong_queue", site, "%s gives a tensor of %s to %s; give it to the queue that it came from", call,
          nameOf(core->buffers[view.buffer].place), queueName(queue));
}

static void checkEnqueued(const Queue& queue, const View& view, const Buffer& buffer, SiteId site)
{
    checkOwner(queue, view, "EnQue", site);
    if (buffer.state == Buffer::FREE) {
        fault("use_after_free", site, "EnQue is given a tensor of %s after FreeTensor at {at:%u}; allocate it again",
              nameOf(buffer.place), buffer.freedAt);
    } else if (buffer.state == Buffer::QUEUED) {
        fault("enqueued_twice", site, "this tensor of %s is in its queue already, since {at:%u}; DeQue it first",
              nameOf(buffer.place), buffer.enqueuedAt);
    }
}

void enqueue(Queue& queue, const View& view, Pipe from, Site site)
{
    timing::queueCall();
    const SiteId at = siteId(site);
    Buffer* buffer = bufferOf(view, "EnQue", at);
    if (!buffer) return;
    if (buffer->state != Buffer::FIXED) checkEnqueued(queue, view, *buffer, at);
    if (queue.depth && queue.waiting >= queue.depth) {
        fault("queue_full", at, "EnQue on %s, which already holds its depth of %d; DeQue first, or deepen the queue",
              nameOf(buffer->place), queue.depth);
    }
    if (queue.waiting == MAX_BUFFERS) stopCore();
    queue.line[queue.waiting++] = view.buffer;
    if (buffer->state != Buffer::FIXED) buffer->state = Buffer::QUEUED;
    buffer->enqueuedAt = at;
    buffer->awaitsFlag = from != EVERY_PIPE;
    buffer->handOver = release(from);
}

// CANN's queue of depth 1 has one place, which DeQue does not clear.
static bool repeatsLastTensor(const Queue& queue)
{
    const int32_t last = queue.line[0];
    return queue.depth == 1 && last >= queue.first && last < queue.first + queue.count &&
           core->buffers[last].enqueuedAt != NO_SITE && core->buffers[last].state == Buffer::HELD;
}

[[gnu::cold]] static View dequeueFromEmpty(const Queue& queue, SiteId site)
{
    if (!repeatsLastTensor(queue)) {
        fault("queue_empty", site, "DeQue waits for ever: nothing was put in %s with EnQue", queueName(queue));
        stopCore();
    }
    fault("queue_empty", site,
          "nothing was put in %s with EnQue, so DeQue gives its last tensor again and orders nothing; add an EnQue",
          queueName(queue));
    return viewOf(queue.line[0]);
}

View dequeue(Queue& queue, Pipe to, Site site)
{
    timing::queueCall();
    if (!queue.waiting) return dequeueFromEmpty(queue, siteId(site));
    const int32_t index = queue.line[0];
    std::copy(queue.line + 1, queue.line + queue.waiting--, queue.line);
    Buffer& buffer = core->buffers[index];
    if (buffer.state != Buffer::FIXED) buffer.state = Buffer::HELD;
    buffer.awaitsFlag = false;
    waitFor(to, buffer.handOver);
    return viewOf(index);
}

void dequeueInPlace(Queue& queue, const View& view, Site site)
{
    int32_t *end = queue.line + queue.waiting, *found = std::find(queue.line, end, view.buffer);
    if (found == end) {
        fault("queue_empty", siteId(site), "DeQue waits for ever: this tensor was not put in %s with EnQue",
              queueName(queue));
        stopCore();
    }
    std::rotate(queue.line, found, found + 1);
    dequeue(queue, queue.consumer, site);
}

void freeTensor(Queue& queue, const View& view, Site site)
{
    timing::queueCall();
    const SiteId at = siteId(site);
    Buffer* buffer = bufferOf(view, "FreeTensor", at);
    if (!buffer) return;
    if (buffer->state == Buffer::FIXED) {
        if (buffer->enqueuedAt) return;
        return fault("debug_assertion", at,
                     "FreeTensor gives a tensor of %s to %s, but it came from no queue; remove the call",
                     nameOf(buffer->place), queueName(queue));
    }
    if (buffer->state == Buffer::FREE) {
        fault("double_free", at, "a tensor of %s is freed twice, first at {at:%u}; free it once", nameOf(buffer->place),
              buffer->freedAt);
        return;
    }
    checkOwner(queue, view, "FreeTensor", at);
    buffer->state = Buffer::FREE;
    buffer->freedAt = at;
    buffer->handOver = release(queue.consumer);
    // A freed buffer keeps an event id until it is allocated again.
    buffer->holdsEvent = true;
    if (++core->queueEvents[queue.producer] > setup.eventIds && queue.producer != EVERY_PIPE) {
        fault("no_event_id", at,
              "%s needs an event id, but the queue buffers on its position hold all %ld; use fewer buffers there, or a "
              "TBuf",
              nameOf(buffer->place), setup.eventIds);
    }
}

// Work space, or constants that outlast the tiles. On a chip nothing waits for them, not even the TPipe as it ends.
static bool isKept(const Buffer& buffer)
{
    if (buffer.enqueuedAt)
        return buffer.state == Buffer::HELD && buffer.reusesBefore >= 0 && core->reuses > buffer.reusesBefore;
    const bool isIdleCore = core->index && !core->work.copies;
    return !buffer.freedAt && (buffer.peak || isIdleCore);
}

void reportHeldBuffers()
{
    for (const Buffer& buffer : core->buffers) {
        if (buffer.awaitsFlag && !buffer.retired && buffer.state == Buffer::FREE) {
            fault("flag_left_set", buffer.enqueuedAt,
                  "this EnQue on %s sets a flag that is still set when the kernel ends; pair it with a DeQue",
                  nameOf(buffer.place));
        }
        if (buffer.retired || (buffer.state != Buffer::HELD && buffer.state != Buffer::QUEUED)) continue;
        if (isKept(buffer)) {
            fault("tensor_kept", buffer.allocatedAt,
                  "this tensor of %s is kept to the kernel's end, and never freed; a TBuf is for that",
                  nameOf(buffer.place));
            continue;
        }
        fault("tensor_not_freed", buffer.allocatedAt,
              "this tensor of %s ({n:%ld} B) is never given back with %sFreeTensor", nameOf(buffer.place), buffer.bytes,
              buffer.state == Buffer::QUEUED ? "DeQue and " : "");
    }
}

}  // namespace opsmith
