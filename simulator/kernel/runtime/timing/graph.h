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

// One call of the source, with what it costs on all cores together.
struct SourceLine {
    const char* name;
    SiteId site;
    Pipe pipe;
    float cyclesPerElement;
    int64_t calls;
    double cycles;
    int64_t bytes, rows;  // to or from global memory
    double fullRateCycles;  // that those bytes take at the pipe's best
    // How long each pipe stood still: at this call for want of a second buffer, or else after this barrier.
    double stalls[PIPES];
};
constexpr int MAX_LINES = 1 << 13;
extern SourceLine sourceLines[MAX_LINES];

// `rows` runs of `bytes`, `pitch` apart, from `offset` in a region. Without a region, no cache holds them.
struct Transfer {
    Region* region;
    int64_t offset, pitch;
    uint32_t bytes;
    uint32_t rows : 29, isStore : 1, isUnaligned : 1, bypassesL2 : 1;
};

// A copy to or from global memory, or all that a pipe does between two waits. A Moment is the end of one.
struct Task {
    enum Kind : uint8_t { WAIT, BARRIER, WORK, WORK_AFTER_ROUND_TRIP };

    Moment previous = 0;  // on its pipe, which is free again before a copy's data have arrived
    Moment after = 0;
    // The scalar unit's latest wait. The task is not over until `issued` cycles after that.
    Moment issuer = 0;
    float issued = 0;
    float cycles = 0;
    Kind kind = WAIT;
    bool isOneCall = false;
    uint16_t line = 0, track = 0;
    uint16_t latency = 0;
    uint32_t transfer = 0;
    Moment alsoAfter = 0;  // most work waits for two things, and this saves a task that joins them

    Moment firstWaiter = 0, nextWaiter = 0;
    double freeAt = -1;  // once it has been played
};

struct Slice {
    double start, end;
    uint16_t line;
    bool isOneCall;
};

// One pipe of one of the chip's cores.
struct Track {
    bool isShared = false;  // vector cores give it work, in whatever order they get there
    double freeAt = 0, end = 0;
    double busy = 0, occupied = 0;  // the second leaves out the time for which a copy is only under way
    double issuing = 0;  // the scalar unit, which also starts the calls of other pipes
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
// These are filled in where they will stay, since a copy would have to wait for each narrow store. `addTask` follows.
Task& nextTask();
Transfer& nextTransfer();
// It makes the next transfer too, if it `transfers`.
Moment addTask(bool transfers = false);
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
double cyclesUntil(Moment moment);

}  // namespace opsmith::timing
