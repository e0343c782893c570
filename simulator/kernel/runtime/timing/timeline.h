// What one core has done, on its way into the graph. Calls only add to counters, until a pipe waits or is waited for.
#pragma once
#include "costs.h"
#include "graph.h"

namespace opsmith::timing {

// The work that one core gives a track, in order.
struct Queue {
    int64_t cycles = 0;  // of the calls that are in no task yet
    int64_t issued = 0;  // the earliest that those can end, counted as Timeline::issued is
    Moment last = 0, waitsFor = 0, alsoWaitsFor = 0;
    Moment drained = 0;  // its last task before a full barrier
    uint16_t line = 0, track = 0;
    bool hasRoundTrip = false;
    int32_t tracedCalls = 0;  // how many more get a task each
};

// A vector core has a Matmul object's work done by the cube core. It uses its own queues for that, of the pipes that it
// lacks, and one more for the cube's loads.
constexpr int CUBE_LOADS = PIPES, QUEUES = PIPES + 1;

class Timeline {
public:
    // `own` and `cube` are cores of the chip, of which the first is free after `previous`.
    void start(int own, int cube, Moment previous, int tracedCalls);
    Moment finish();

    [[gnu::always_inline]] void spend(int queue, SourceLine& line, int64_t cycles)
    {
        Queue& work = queues[queue];
        ++line.calls;
        line.cycles += cycles;
        if (!work.cycles) work.line = &line - sourceLines;
        work.cycles += cycles;
        work.issued = std::max(work.issued, issued) + cycles;
        issued += queue == SCALAR ? cycles : costs.issue;
        if (work.tracedCalls) {
            --work.tracedCalls;
            close(work, true);
        }
    }
    void transfer(int queue, SourceLine& line, uint32_t transfer, int64_t offset, int64_t cycles);
    void delayIssue(int64_t cycles) { issued += cycles; }

    // When all that a queue has been given so far is over.
    Moment mark(int queue);
    Moment markAll();
    // `delay` after both a moment and all that the scalar unit has done so far.
    Moment delayed(Moment moment, int64_t delay) { return addWait(moment, issuer, issued + delay, delay); }
    // A round trip is a wait for something that has itself waited for all of this queue's work.
    void await(int queue, Moment moment, bool isRoundTrip = false);
    void awaitOnScalar(Moment moment, int64_t delay = 0, const SourceLine* barrier = nullptr);
    // Whether the scalar unit has this address in its cache, as it does afterwards.
    bool caches(const void* address);
    void shareCube();
    bool isTraced(int queue) const { return queues[queue].tracedCalls; }

    // The latest, unless the vector pipe has had to drain since.
    const SourceLine* vectorCallUnderWay = nullptr;

private:
    void close(Queue& work, bool isOneCall = false)
    {
        if (work.cycles) addWork(work, isOneCall);
    }
    void addWork(Queue& work, bool isOneCall, uint32_t transfer = 0, int64_t offset = 0);

    Queue queues[QUEUES];
    Moment issuer = 0;  // the scalar unit's latest wait
    int64_t issued = 0;  // its cycles since then
    int64_t issuedBefore = 0;
    bool isClient = false;  // its barriers do not wait for what it has asked of the cube
    uint32_t cached[512] = {};  // 32 KiB, in lines of 64 B
};

// Finds or adds the entry of a call.
SourceLine& addLine(const Call& call);
inline uint32_t slotOf(SiteId site) { return site * 0x9E3779B1U >> 19; }
[[gnu::always_inline]] inline SourceLine& lineOf(const Call& call)
{
    SourceLine& line = sourceLines[slotOf(call.site)];
    return line.site == call.site && line.name == call.name && line.pipe == call.pipe ? line : addLine(call);
}
extern std::vector<SourceLine*> usedLines;
void clearLines();

}  // namespace opsmith::timing
