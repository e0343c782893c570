#include "timeline.h"

#include <string.h>

#include <utility>

namespace opsmith::timing {

std::vector<SourceLine*> usedLines;

static bool isCubes(int queue) { return queue == MTE1 || queue >= CUBE; }

SourceLine& addLine(const Call& call)
{
    for (uint32_t slot = slotOf(call.site);; slot = (slot + 1) % MAX_LINES) {
        SourceLine& line = sourceLines[slot];
        // A full table costs only the blame, which goes to a neighbour.
        if (line.name && usedLines.size() > MAX_LINES / 2) return line;
        if (!line.name) {
            usedLines.push_back(&line);
            return line = {call.name, call.site, call.pipe, cyclesPerElement(call.name)};
        }
        if (line.site == call.site && line.pipe == call.pipe && !strcmp(line.name, call.name)) return line;
    }
}

void clearLines()
{
    for (SourceLine* line : usedLines) *line = {};
    usedLines.clear();
}

void Timeline::start(int own, int cube, Moment previous, int tracedCalls)
{
    tracks.resize(std::max<size_t>(tracks.size(), (std::max(own, cube) + 1) * PIPES));
    for (int queue = 0; queue < QUEUES; ++queue) {
        queues[queue].track = (isCubes(queue) ? cube : own) * PIPES + (queue == CUBE_LOADS ? MTE2 : queue);
        queues[queue].tracedCalls = tracedCalls;
    }
    // A core fetches its code, and then its arguments.
    awaitOnScalar(previous, 2 * (costs.latency + costs.missLatency));
}

Moment Timeline::finish()
{
    isClient = false;
    const Moment end = markAll();
    tracks[queues[SCALAR].track].issuing += issuedBefore + issued;
    return end;
}

void Timeline::shareCube()
{
    isClient = true;
    for (int queue : {int(MTE1), int(CUBE), int(FIXPIPE), CUBE_LOADS}) tracks[queues[queue].track].isShared = true;
}

void Timeline::addWork(Queue& work, bool isOneCall, uint32_t transfer, int64_t offset)
{
    Task& task = nextTask();
    task.previous = work.last;
    task.after = work.waitsFor;
    task.alsoAfter = work.alsoWaitsFor;
    task.issuer = issuer;
    task.issued = work.issued;
    task.cycles = work.cycles;
    task.line = work.line;
    task.track = work.track;
    task.kind = work.hasRoundTrip ? Task::WORK_AFTER_ROUND_TRIP : Task::WORK;
    task.transfer = transfer;
    task.isOneCall = isOneCall;
    task.end = ~offset;
    work.last = addTask();
    work.cycles = work.issued = work.waitsFor = work.alsoWaitsFor = work.hasRoundTrip = 0;
}

[[gnu::flatten]] void Timeline::transfer(int queue, SourceLine& line, uint32_t transfer, int64_t offset, int64_t cycles)
{
    Queue& work = queues[queue];
    close(work);
    ++line.calls;
    line.cycles += cycles;
    work.line = &line - sourceLines;
    work.cycles = cycles;
    work.issued = issued + cycles;
    issued += costs.issue;
    addWork(work, true, transfer, std::max<int64_t>(offset, 0));
}

Moment Timeline::mark(int queue)
{
    if (!costs.areKnown) return 0;
    if (queue == SCALAR) return issued ? addWait(0, issuer, issued) : issuer;
    Queue& work = queues[queue];
    close(work);
    return work.waitsFor ? laterOf(work.last, laterOf(work.waitsFor, work.alsoWaitsFor)) : work.last;
}

Moment Timeline::markAll()
{
    if (!costs.areKnown) return 0;
    close(queues[SCALAR]);
    Moment all = mark(SCALAR);
    for (int queue = VECTOR; queue < QUEUES; ++queue) {
        if (isClient && isCubes(queue)) continue;
        if (const Moment moment = mark(queue); moment != queues[queue].drained) all = laterOf(all, moment);
    }
    return all;
}

void Timeline::await(int queue, Moment moment, bool isRoundTrip)
{
    if (!moment) return;
    if (queue == SCALAR) return awaitOnScalar(moment);
    if (queue == VECTOR) vectorCallUnderWay = nullptr;
    Queue& work = queues[queue];
    close(work);
    if (!work.waitsFor || work.waitsFor == moment || areInLine(work.waitsFor, moment)) {
        work.waitsFor = std::max(work.waitsFor, moment);
    } else {
        work.alsoWaitsFor = work.alsoWaitsFor ? laterOf(work.alsoWaitsFor, moment) : moment;
    }
    const Pipe from = pipeOf(tasks[moment].track), to = pipeOf(work.track);
    work.hasRoundTrip |= isRoundTrip && leadsBackward(from, to);
}

void Timeline::awaitOnScalar(Moment moment, int64_t delay, const SourceLine* barrier)
{
    if (!costs.areKnown) return;
    for (Queue& work : queues) {
        close(work);
        if (barrier && !isClient) work.drained = work.last;
    }
    issuer = delayed(moment, delay);
    if (barrier && issuer) {
        tasks[issuer].kind = Task::BARRIER;
        tasks[issuer].line = barrier - sourceLines;
    }
    issuedBefore += issued;
    issued = 0;
    vectorCallUnderWay = nullptr;
}

bool Timeline::caches(const void* address)
{
    // Each stretch of the cache's size starts at a slot of its own, so two tensors that are walked in step seldom meet.
    constexpr uint64_t LINES = sizeof cached / sizeof *cached;
    const uint64_t line = uintptr_t(address) / 64;
    const uint32_t stretch = (line / LINES * 0x9E3779B97F4A7C15) >> 32;
    return std::exchange(cached[(line + (stretch >> 16)) % LINES], stretch) == stretch;
}

}  // namespace opsmith::timing
