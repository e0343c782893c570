// A launch as a graph of tasks. Cores are simulated one after another, but share memory's bandwidth at the same time,
// so their tasks are gathered first, and then played in the order of their starts.
#pragma once
#include <vector>

#include "machine/clock.h"
#include "machine/faults.h"

namespace opsmith {
struct Region;
}

namespace opsmith::timing {

// `rows` runs of `bytes`, `pitch` apart, in a region. Without a region, no cache holds them.
struct Transfer {
    enum Flags : uint32_t { STORES = 1, UNALIGNED = 2, BYPASSES_L2 = 4 };

    Region* region;
    int64_t pitch;
    uint32_t bytes, rows, flags;
};

// One call of the source, with what it costs on all cores together.
struct alignas(128) SourceLine {
    const char* name;
    SiteId site;
    Pipe pipe;
    float cyclesPerElement;
    uint32_t transfer;  // its latest, which the next is likely to repeat at another offset
    int64_t calls, cycles;
    int64_t bytes, rows;  // to or from global memory
    float fullRate;  // its pipe's best
    // How long each pipe stood still: at this call for want of a second buffer, or else after this barrier.
    int64_t stalls[PIPES];
};
constexpr int MAX_LINES = 1 << 13;
extern SourceLine sourceLines[MAX_LINES];

// A copy to or from global memory, or all that a pipe does between two waits. A Moment is the end of one.
// A launch has millions, and most of an estimate's cost is their memory, so this is kept small.
struct Task {
    enum Kind : uint32_t { WAIT, BARRIER, WORK, WORK_AFTER_ROUND_TRIP };

    Moment previous = 0;  // on its pipe, which is free again before a copy's data have arrived
    Moment after = 0, alsoAfter = 0;  // most work waits for two things, and the second saves a task that joins them
    // The scalar unit's latest wait. The task is not over until `issued` cycles after that.
    Moment issuer = 0;
    float issued = 0;
    float cycles = 0;
    uint16_t line = 0, track = 0;
    uint32_t transfer : 29;
    Kind kind : 2;
    uint32_t isOneCall : 1;

    Moment firstWaiter = 0, nextWaiter = 0;
    int64_t end = ~0;  // until it has been played, the complement of its transfer's offset
};

struct Slice {
    int64_t start, end;
    uint16_t line;
    bool isOneCall;
};

// One pipe of one of the chip's cores.
struct Track {
    bool isShared = false;  // vector cores give it work, in whatever order they get there
    int64_t freeAt = 0, end = 0;
    int64_t busy = 0, occupied = 0;  // the second leaves out the time for which a copy is only under way
    int64_t issuing = 0;  // the scalar unit, which also starts the calls of other pipes
    std::vector<Slice> slices;
};
// By core, and then by pipe.
extern std::vector<Track> tracks;
constexpr Pipe pipeOf(int track) { return Pipe(track % PIPES); }

// Whether a flag from one pipe to another gives a buffer back, and does not hand data on.
constexpr bool leadsBackward(Pipe from, Pipe to)
{
    return (to == MTE2 && from != MTE2 && from != SCALAR) || (to == VECTOR && from == MTE3) ||
           (to == MTE1 && from == CUBE) || (to == CUBE && from == FIXPIPE);
}

extern Task* tasks;

void clearGraph(bool keepsSlices);
// The task is filled in where it will stay, since a copy would have to wait for each narrow store. `addTask` follows.
Task& nextTask();
Moment addTask();
// Gives its number.
uint32_t addTransfer(SourceLine& line, Region* region, int64_t pitch, uint32_t bytes, uint32_t rows, uint32_t flags);
// A task on no pipe, which ends `delay` after `after`, and no sooner than `issued` after `issuer`.
Moment addWait(Moment after, Moment issuer, float issued = 0, float delay = 0);
// Whether a later task can only end after an earlier one.
inline bool areInLine(Moment a, Moment b)
{
    const Task &first = tasks[a], &second = tasks[b];
    return first.track == second.track && first.kind >= Task::WORK && second.kind >= Task::WORK &&
           !tracks[first.track].isShared;
}
Moment laterOf(Moment a, Moment b);

// False if there were too many tasks to keep.
bool play();
int64_t cyclesUntil(Moment moment);

}  // namespace opsmith::timing
