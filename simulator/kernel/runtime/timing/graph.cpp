#include "graph.h"

#include <sys/mman.h>

#include <new>
#include <utility>

#include "machine/memory.h"
#include "shared_memory.h"

namespace opsmith::timing {

SourceLine sourceLines[MAX_LINES];
std::vector<Track> tracks;
Task* tasks;

namespace {

constexpr uint32_t MAX_TASKS = 1 << 26;  // docs/limits.md

// A short copy is served up to this many cycles before its turn, which spares most of them the heap.
constexpr int64_t SHORT_COPY = 64, LOOKAHEAD = 2000;
constexpr int TASKS_AHEAD = 32;  // how far to prefetch

// Addresses for the most that there can be, so that nothing is ever moved.
Task* reserveTasks()
{
    // Huge pages are far quicker to fill, but a small launch would use little of one.
    constexpr size_t SIZE = MAX_TASKS * sizeof(Task), HUGE_PAGE = 1 << 21, IN_SMALL_PAGES = 1 << 17;
    void* start =
        mmap(nullptr, SIZE + 2 * HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) outOfMemory();
    const uintptr_t huge = (uintptr_t(start) + IN_SMALL_PAGES + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    madvise(reinterpret_cast<void*>(huge), SIZE, MADV_HUGEPAGE);
    return reinterpret_cast<Task*>(huge - IN_SMALL_PAGES);
}

std::vector<Transfer> transfers;
uint32_t taskCount;
int64_t now;  // the start of the latest task that had to wait for its turn
bool keepsSlices;

// The tasks that are ready, and need something that cores share. A heap of its own, since the library's branches on
// each comparison, and the processor cannot guess those.
class Contenders {
public:
    bool isEmpty() const { return keys.empty(); }
    void push(int64_t start, Moment number)
    {
        keys.emplace_back();
        raise(keys.size() - 1, uint64_t(start) * MAX_TASKS + number);
    }
    Moment takeEarliest()
    {
        const uint64_t earliest = keys.front(), last = keys.back();
        size_t hole = 0;
        for (size_t child; (child = 2 * hole + 1) < keys.size() - 1; hole = child) {
            child += keys[child + 1] < keys[child];
            keys[hole] = keys[child];
        }
        raise(hole, last);
        keys.pop_back();
        return earliest % MAX_TASKS;
    }

private:
    void raise(size_t hole, uint64_t key)
    {
        for (; hole && keys[(hole - 1) / 2] > key; hole = (hole - 1) / 2) keys[hole] = keys[(hole - 1) / 2];
        keys[hole] = key;
    }

    std::vector<uint64_t> keys;  // a start in cycles, above a task's number
} contenders;

bool isFull() { return taskCount == MAX_TASKS - 1; }

int64_t endOf(Moment moment) { return tasks[moment].end; }

// Of the two that it waits for.
Moment laterWait(const Task& task) { return endOf(task.alsoAfter) > endOf(task.after) ? task.alsoAfter : task.after; }

int64_t startOf(const Task& task)
{
    const int64_t waited = std::max(endOf(task.after), endOf(task.alsoAfter));
    const int64_t start = std::max(waited, endOf(task.issuer) + int64_t(task.issued - task.cycles));
    return task.kind < Task::WORK ? start : std::max(start, tracks[task.track].freeAt);
}

// The pipe whose work a moment had to wait for longest.
Pipe pipeBehind(Moment moment)
{
    while (moment && tasks[moment].kind < Task::WORK) {
        const Task& wait = tasks[moment];
        if (wait.issued) return SCALAR;
        moment = endOf(wait.after) > endOf(wait.issuer) ? wait.after : wait.issuer;
    }
    return pipeOf(tasks[moment].track);
}

// Its pipe has stood still since `freeAt`.
void blameStall(const Task& task, int64_t freeAt, int64_t start)
{
    const Task& issuer = tasks[task.issuer];
    if (issuer.kind == Task::BARRIER && issuer.end >= std::max(endOf(laterWait(task)), freeAt)) {
        sourceLines[issuer.line].stalls[pipeOf(task.track)] += start - freeAt;
    } else if (task.kind == Task::WORK_AFTER_ROUND_TRIP && endOf(laterWait(task)) >= start &&
               leadsBackward(pipeBehind(laterWait(task)), pipeOf(task.track))) {
        sourceLines[task.line].stalls[pipeOf(task.track)] += start - freeAt;
    }
}

[[gnu::always_inline]] inline void run(Task& task, int64_t start)
{
    const int64_t offset = ~task.end, cycles = task.cycles;
    task.end = start + cycles;
    if (task.kind < Task::WORK) return;
    Track& track = tracks[task.track];
    if (start > track.freeAt && task.previous) blameStall(task, track.freeAt, start);
    const int64_t from = std::max(start, track.end);
    track.freeAt = task.end;
    if (task.transfer) {
        const Served served = serve(transfers[task.transfer], offset, task.track, now, start, cycles);
        track.freeAt = served.freeAt;
        task.end = std::max(served.freeAt + served.latency, from);  // a pipe's copies arrive in order
        sourceLines[task.line].cycles += task.end - from - cycles;
    }
    track.end = std::max(task.end, from);
    track.busy += track.end - from;
    track.occupied += track.freeAt - start;
    if (keepsSlices) track.slices.push_back({from, track.end, task.line, bool(task.isOneCall)});
}

void addWaiter(Moment needed, Moment number)
{
    tasks[number].nextWaiter = std::exchange(tasks[needed].firstWaiter, number);
}

// Plays a task, unless it has to wait for another or for its turn. True if it did.
bool attempt(Moment number)
{
    Task& task = tasks[number];
    // The latest task is the likeliest to be the last that it waits for.
    Moment needed = 0;
    auto consider = [&](Moment other) { needed = std::max(needed, endOf(other) < 0 ? other : 0); };
    consider(task.previous);
    consider(task.after);
    consider(task.alsoAfter);
    consider(task.issuer);
    if (needed) {
        addWaiter(needed, number);
        return false;
    }
    const int64_t start = startOf(task);
    const bool isServedEarly = task.cycles <= SHORT_COPY && start <= now + LOOKAHEAD;
    const bool contends = task.kind >= Task::WORK && (tracks[task.track].isShared || (task.transfer && !isServedEarly));
    if (contends) {
        contenders.push(start, number);
    } else {
        run(task, start);
    }
    return !contends;
}

void wakeWaiters(Moment played)
{
    // The tasks that have been played, and still have their waiters, are linked by `nextWaiter` too.
    tasks[played].nextWaiter = 0;
    while (played) {
        Moment waiter = tasks[played].firstWaiter;
        played = tasks[played].nextWaiter;
        while (waiter) {
            const Moment next = tasks[waiter].nextWaiter;
            // Each core's tasks lie together, but there are too many cores for the processor to see that.
            __builtin_prefetch(tasks + waiter + TASKS_AHEAD, 1);
            if (attempt(waiter)) {
                tasks[waiter].nextWaiter = played;
                played = waiter;
            }
            waiter = next;
        }
    }
}

}  // namespace

void clearGraph(bool keeps)
{
    if (!tasks) tasks = reserveTasks();
    tasks[0].end = 0;
    taskCount = 1;
    transfers.assign(1, {});
    now = -LOOKAHEAD - 1;
    keepsSlices = keeps;
    contenders = {};
    tracks.clear();
    clearSharedMemory();
}

Task& nextTask() { return *new (tasks + taskCount) Task{}; }

Moment addTask()
{
    if (isFull()) return 0;
    const Task& task = tasks[taskCount];
    __builtin_prefetch(&task + TASKS_AHEAD / 2, 1);
    // Until the graph is played, nearly every task waits for one that was added just before it.
    if (const Moment latest = std::max({task.previous, task.after, task.alsoAfter, task.issuer}); endOf(latest) < 0) {
        addWaiter(latest, taskCount);
    } else {
        attempt(taskCount);
    }
    return taskCount++;
}

uint32_t addTransfer(SourceLine& line, Region* region, int64_t pitch, uint32_t bytes, uint32_t rows, uint32_t flags)
{
    const Transfer& last = transfers[line.transfer];
    const bool repeats =
        last.region == region && last.pitch == pitch && last.bytes == bytes && last.rows == rows && last.flags == flags;
    if (repeats || isFull()) return line.transfer;
    transfers.push_back({region, pitch, bytes, rows, flags});
    return line.transfer = transfers.size() - 1;
}

Moment addWait(Moment after, Moment issuer, float issued, float delay)
{
    Task& wait = nextTask();
    wait.after = after;
    wait.issuer = issuer;
    wait.issued = issued;
    wait.cycles = delay;
    wait.track = issued ? SCALAR : tasks[issuer].track;
    return addTask();
}

Moment laterOf(Moment a, Moment b)
{
    if (a > b) std::swap(a, b);
    if (!a || a == b) return b;
    if (areInLine(a, b) || tasks[b].after == a) return b;
    return addWait(a, b);
}

[[gnu::flatten]] bool play()
{
    if (isFull()) return false;
    while (!contenders.isEmpty()) {
        const Moment number = contenders.takeEarliest();
        Task& task = tasks[number];
        const int64_t start = startOf(task);
        now = std::max(now, start);
        run(task, start);
        wakeWaiters(number);
    }
    return true;
}

int64_t cyclesUntil(Moment moment) { return endOf(moment); }

}  // namespace opsmith::timing
