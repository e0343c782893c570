// The state of one simulated core.
#pragma once
#include <ucontext.h>

#include "channel.h"

namespace opsmith {

constexpr int PIPES = EVERY_PIPE;
constexpr int MAX_EVENTS = 8;
const char* const PIPE_NAMES[] = {"S", "V", "MTE2", "MTE3", "ALL"};

// For each pipe, the tick up to which its work is known to be finished.
struct Clock {
    long ticks[PIPES];

    void learn(const Clock& other)
    {
        for (int pipe = 0; pipe < PIPES; ++pipe) ticks[pipe] = most(ticks[pipe], other.ticks[pipe]);
    }
};

// `rows` runs of `bytes`, `pitch` apart.
struct Span {
    long start, bytes, rows = 1, pitch = 0;

    long low() const { return start + least(0, (rows - 1) * pitch); }
    long high() const { return start + most(0, (rows - 1) * pitch) + bytes; }

    bool overlaps(const Span& other) const
    {
        if (low() >= other.high() || other.low() >= high()) return false;
        if (other.rows == 1 && rows > 1) return other.overlaps(*this);
        long step = most(labs(other.pitch), 1);
        for (long row = 0; row < rows; ++row) {
            long from = start + row * pitch - other.low();
            long first = from < other.bytes ? 0 : (from - other.bytes) / step + 1;
            if (first < other.rows && first * step < from + bytes) return true;
        }
        return false;
    }
};

struct Access {
    Span span;
    long tick;
    uint32_t site;
    bool writes;
};

// A pipe's latest accesses. Older ones have long been waited for in any kernel that runs.
struct History {
    static constexpr long DEPTH = 512;
    Access accesses[DEPTH];
    long count;

    void add(const Access& access) { accesses[count++ % DEPTH] = access; }
    Access& latest(long age) { return accesses[(count - 1 - age) % DEPTH]; }
    long size() const { return least(count, DEPTH); }
};

struct Buffer {
    enum State : uint8_t { FIXED, FREE, HELD, QUEUED };
    long start, bytes;
    uint32_t site;  // of InitBuffer, which also names it
    State state;
    bool retired;  // by Reset
    bool holdsEvent;
    uint32_t changedAt, allocatedAt;
    long peak;
    long quietAt;  // the tick at which no other pipe had work on it
    Clock handOver;
};

struct Flag {
    int raised;
    uint32_t site;
    Clock clock;
};

struct Work {
    long bytesIn, bytesOut, copies, vectorCalls, vectorElements, scalarAccesses;
};

struct Core {
    enum State : uint8_t { IDLE, RUNNING, AT_SYNC, FINISHED, STOPPED };
    State state;
    long index, base;
    uint32_t syncSite;
    long syncCount;  // how many cores its SyncAll waits for
    ucontext_t context;
    Registers registers;
    Work work;

    List<Buffer> buffers;
    View compareRegister;
    long poisonedBytes, allocatedBytes;
    uint32_t overflowSite, selectSite;
    int queueEvents[PIPES + 1];  // held by freed buffers, by the pipe that will fill them
    bool exposed;  // the kernel holds a raw pointer into the unified buffer

    long tick;
    Clock known[PIPES];
    Clock handedOver;  // work that some flag, queue or barrier has followed
    History history[PIPES];
    Flag flags[PIPES][PIPES][MAX_EVENTS];
    uint8_t takenEvents[PIPES][PIPES];
};

Core* core;
ucontext_t scheduler;

[[noreturn]] void stopCore()
{
    core->state = Core::STOPPED;
    setcontext(&scheduler);
    abort();
}

void trap(const char* message, Site site)
{
    fault("crash", siteId(site), "%s", message);
    stopCore();
}

int64_t coreIndex() { return core->index; }
int64_t coreCount() { return setup.blocks; }
Registers& registers() { return core->registers; }
uint8_t* userWorkspace() { return setup.memory + setup.userWorkspace; }
uint8_t* systemWorkspace() { return setup.memory + setup.systemWorkspace; }

}  // namespace opsmith
