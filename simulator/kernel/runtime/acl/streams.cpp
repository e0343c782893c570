// Streams, the events that order them, and graphs.
#include <chrono>

#include "device.h"

namespace opsmith::acl {
namespace {

// For each stream, how much of its work is known to be over.
using Progress = std::map<int, int64_t>;
using Instant = std::chrono::steady_clock::time_point;

struct Graph {
    std::vector<StreamWork> work;
};

struct Stream {
    int number = 0;
    Progress progress;
    Graph* capture = nullptr;
};

struct Event {
    Progress progress;
    Graph* capture = nullptr;  // that its stream was part of
    Instant time;
};

// Objects by their handles, which are never used twice.
template <typename T>
class Handles {
public:
    explicit Handles(const char* kind) : kind(kind) {}

    aclError add(const HostCall& call, void** handle, T object)
    {
        if (!handle) return call.refuse("invalid_argument", "is given a null pointer for its result");
        live.emplace(*handle = new char, std::move(object));
        return ACL_SUCCESS;
    }
    T* find(const HostCall& call, void* handle)
    {
        if (const auto found = live.find(handle); found != live.end()) return &found->second;
        call.refuse("invalid_argument", text("is given %s that was never created, or has been destroyed", kind));
        return nullptr;
    }
    aclError remove(const HostCall& call, void* handle)
    {
        return find(call, handle) && live.erase(handle) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
    }

    std::map<void*, T> live;

private:
    const char* kind;
};

// They are never destroyed, since a program's own destructors may still use them.
auto& streams = *new Handles<Stream>("a stream");
auto& events = *new Handles<Event>("an event");
auto& graphs = *new Handles<Graph>("a graph");
Stream& defaultStream = *new Stream;
Progress& hostProgress = *new Progress;
int createdStreams = 0;

Stream* findStream(const HostCall& call, aclrtStream handle)
{
    return handle ? streams.find(call, handle) : &defaultStream;
}

void join(Progress& progress, const Progress& other)
{
    for (const auto& [stream, done] : other) progress[stream] = std::max(progress[stream], done);
}

aclError waitForStream(const HostCall& call, aclrtStream handle)
{
    const Stream* stream = findStream(call, handle);
    if (!stream) return ACL_ERROR_INVALID_PARAM;
    join(hostProgress, stream->progress);
    return ACL_SUCCESS;
}

aclError waitForEvent(const HostCall& call, aclrtEvent handle)
{
    const Event* event = events.find(call, handle);
    if (!event) return ACL_ERROR_INVALID_PARAM;
    join(hostProgress, event->progress);
    return ACL_SUCCESS;
}

}  // namespace

aclError submit(const HostCall& call, aclrtStream handle, StreamWork work)
{
    Stream* stream = findStream(call, handle);
    if (!stream) return ACL_ERROR_INVALID_PARAM;
    if (stream->capture) {
        stream->capture->work.push_back(std::move(work));
    } else {
        work({stream->number, ++stream->progress[stream->number]});
    }
    return ACL_SUCCESS;
}

bool hasWaitedFor(Ticket ticket) { return hostProgress[ticket.stream] >= ticket.number; }

void waitForAllStreams()
{
    join(hostProgress, defaultStream.progress);
    for (const auto& [handle, stream] : streams.live) join(hostProgress, stream.progress);
}

}  // namespace opsmith::acl

using namespace opsmith::acl;

aclError aclrtCreateStream(aclrtStream* stream)
{
    OPSMITH_HOST_CALL;
    return streams.add(call, stream, {++createdStreams});
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t)
{
    OPSMITH_HOST_CALL;
    return streams.add(call, stream, {++createdStreams});
}

// It waits for the stream's work.
aclError aclrtDestroyStream(aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    if (!stream) return call.fail(ACL_ERROR_INVALID_PARAM, "the stream is null");
    if (aclError error = waitForStream(call, stream)) return error;
    return streams.remove(call, stream);
}
[[gnu::alias("aclrtDestroyStream")]] aclError aclrtDestroyStreamForce(aclrtStream);

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    return waitForStream(call, stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t)
{
    OPSMITH_HOST_CALL;
    return waitForStream(call, stream);
}

// Work is always over, and a host that has seen so has waited for it.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status)
{
    OPSMITH_HOST_CALL;
    if (!status) return call.refuse("invalid_argument", "is given a null pointer for its result");
    *status = ACL_STREAM_STATUS_COMPLETE;
    return waitForStream(call, stream);
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t)
{
    OPSMITH_HOST_CALL;
    return findStream(call, stream) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtSynchronizeDevice()
{
    OPSMITH_HOST_CALL;
    waitForAllStreams();
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtCreateEvent(aclrtEvent* event)
{
    OPSMITH_HOST_CALL;
    return events.add(call, event, {});
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t)
{
    OPSMITH_HOST_CALL;
    return events.add(call, event, {});
}
[[gnu::alias("aclrtCreateEventWithFlag")]] aclError aclrtCreateEventExWithFlag(aclrtEvent*, uint32_t);

aclError aclrtDestroyEvent(aclrtEvent event)
{
    OPSMITH_HOST_CALL;
    return event ? events.remove(call, event) : call.fail(ACL_ERROR_INVALID_PARAM, "the event is null");
}

aclError aclrtRecordEvent(aclrtEvent eventHandle, aclrtStream streamHandle)
{
    OPSMITH_HOST_CALL;
    Event* event = events.find(call, eventHandle);
    const Stream* stream = findStream(call, streamHandle);
    if (!event || !stream) return ACL_ERROR_INVALID_PARAM;
    *event = {stream->progress, stream->capture, std::chrono::steady_clock::now()};
    return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    return events.find(call, event) && findStream(call, stream) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

// A stream that waits for a captured one is captured with it.
aclError aclrtStreamWaitEvent(aclrtStream streamHandle, aclrtEvent eventHandle)
{
    OPSMITH_HOST_CALL;
    const Event* event = events.find(call, eventHandle);
    Stream* stream = findStream(call, streamHandle);
    if (!event || !stream) return ACL_ERROR_INVALID_PARAM;
    join(stream->progress, event->progress);
    if (event->capture) stream->capture = event->capture;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    OPSMITH_HOST_CALL;
    return waitForEvent(call, event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status)
{
    OPSMITH_HOST_CALL;
    if (!status) return call.refuse("invalid_argument", "is given a null pointer for its result");
    *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    return waitForEvent(call, event);
}

// How long the simulation took, which says nothing of a chip.
aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent startHandle, aclrtEvent endHandle)
{
    OPSMITH_HOST_CALL;
    const Event *start = events.find(call, startHandle), *end = events.find(call, endHandle);
    if (!start || !end || !milliseconds) return ACL_ERROR_INVALID_PARAM;
    *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureBegin(aclrtStream handle, aclmdlRICaptureMode)
{
    OPSMITH_HOST_CALL;
    Stream* stream = findStream(call, handle);
    if (!stream) return ACL_ERROR_INVALID_PARAM;
    if (stream->capture) return call.refuse("invalid_argument", "is given a stream that is being captured already");
    stream->capture = new Graph;
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureEnd(aclrtStream handle, aclmdlRI* graph)
{
    OPSMITH_HOST_CALL;
    Stream* stream = findStream(call, handle);
    if (!stream) return ACL_ERROR_INVALID_PARAM;
    const std::unique_ptr<Graph> captured(stream->capture);
    if (!captured) return call.refuse("invalid_argument", "is given a stream that is not being captured");
    const auto release = [&](auto& member) {
        if (member.capture == captured.get()) member.capture = nullptr;
    };
    release(defaultStream);
    for (auto& [_, other] : streams.live) release(other);
    for (auto& [_, event] : events.live) release(event);
    return graphs.add(call, graph, *captured);
}

aclError aclmdlRIExecuteAsync(aclmdlRI handle, aclrtStream stream)
{
    OPSMITH_HOST_CALL;
    const Graph* graph = graphs.find(call, handle);
    if (!graph) return ACL_ERROR_INVALID_PARAM;
    return submit(call, stream, [all = graph->work](Ticket ticket) {
        for (const StreamWork& work : all) work(ticket);
    });
}

// The vendor's file is for its profiler, so none is written.
aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char*, uint32_t)
{
    OPSMITH_HOST_CALL;
    return graphs.find(call, graph) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclmdlRIDestroy(aclmdlRI graph)
{
    OPSMITH_HOST_CALL;
    return graphs.remove(call, graph);
}
