#include "graph.h"

#include <sys/mman.h>

#include <new>

#include "machine/memory.h"
#include "shared_memory.h"

namespace opsmith::timing {

SourceLine sourceLines[MAX_LINES];
std::vector<Track> tracks;
Task* tasks;

namespace {

constexpr uint32_t MAX_TASKS = 1 << 25;  // docs/limits.md

// Addresses for the most that there can be, so that nothing is ever moved.
template <typename T>
T* reserve()
{
    constexpr size_t SIZE = MAX_TASKS * sizeof(T), SMALL_PAGES = 1 << 18;
    void* start = mmap(nullptr, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) outOfMemory();
    madvise(static_cast<char*>(start) + SMALL_PAGES, SIZE - SMALL_PAGES, MADV_HUGEPAGE);
    return static_cast<T*>(start);
}

Transfer* transfers;
uint32_t taskCount, transferCount;
bool keepsSlices;

// The tasks that are ready, and need something that cores share. A heap of its own, since the library's branches on
// each comparison, and the processor cannot guess those.
class Contenders {
public:
    bool isEmpty() const { return keys.empty(); }
    void push(double start, Moment number)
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

double endOf(const Task& task) { return task.freeAt + task.latency; }

// Of the two that it waits for.
Moment laterWait(const Task& task)
{
    return endOf(tasks[task.alsoAfter]) > endOf(tasks[task.after]) ? task.alsoAfter : task.after;
}

double startOf(const Task& task)
{
    const double waited = std::max(endOf(tasks[task.after]), endOf(tasks[task.alsoAfter]));
    return std::max(std::max(tasks[task.previous].freeAt, waited),
                    endOf(tasks[task.issuer]) + task.issued - task.cycles);
}

// The pipe whose work a moment had to wait for longest.
Pipe pipeBehind(Moment moment)
{
    while (moment && tasks[moment].kind < Task::WORK) {
        const Task& wait = tasks[moment];
        if (wait.issued) return SCALAR;
        moment = endOf(tasks[wait.after]) > endOf(tasks[wait.issuer]) ? wait.after : wait.issuer;
    }
    return pipeOf(tasks[moment].track);
}

void blameStall(const Task& task, double start)
{
    const Task &previous = tasks[task.previous], &issuer = tasks[task.issuer];
    if (issuer.kind != Task::BARRIER && task.kind != Task::WORK_AFTER_ROUND_TRIP) return;
    if (!task.previous || start <= previous.freeAt) return;
    if (issuer.kind == Task::BARRIER && endOf(issuer) >= std::max(endOf(tasks[laterWait(task)]), previous.freeAt)) {
        sourceLines[issuer.line].stalls[pipeOf(task.track)] += start - previous.freeAt;
    } else if (task.kind == Task::WORK_AFTER_ROUND_TRIP && endOf(tasks[laterWait(task)]) >= start &&
               leadsBackward(pipeBehind(laterWait(task)), pipeOf(task.track))) {
        sourceLines[task.line].stalls[pipeOf(task.track)] += start - previous.freeAt;
    }
}

void run(Task& task, double start)
{
    task.freeAt = start + task.cycles;
    if (task.kind < Task::WORK) return;
    Track& track = tracks[task.track];
    if (task.transfer) {
        const Served served = serve(transfers[task.transfer], task.track / PIPES, start, task.cycles);
        // A pipe's copies arrive in order.
        task.freeAt = served.freeAt;
        task.latency = std::clamp(track.end - served.freeAt, double(served.latency), double(UINT16_MAX));
    }
    const double from = std::max(start, track.end), end = std::max(endOf(task), from);
    if (task.transfer) sourceLines[task.line].cycles += end - from - task.cycles;
    track.busy += end - from;
    track.occupied += task.freeAt - start;
    track.freeAt = task.freeAt, track.end = end;
    if (keepsSlices) track.slices.push_back({from, end, task.line, task.isOneCall});
    blameStall(task, start);
}

// Plays a task, unless it has to wait for another or for its turn. True if it did.
bool attempt(Moment number)
{
    Task& task = tasks[number];
    // The latest task is the likeliest to be the last that it waits for.
    Moment needed = 0;
    auto consider = [&](Moment other) { needed = std::max(needed, tasks[other].freeAt < 0 ? other : 0); };
    consider(task.previous), consider(task.after), consider(task.alsoAfter), consider(task.issuer);
    if (needed) {
        task.nextWaiter = tasks[needed].firstWaiter;
        tasks[needed].firstWaiter = number;
        return false;
    }
    const double start = startOf(task);
    const bool contends = task.transfer || (task.kind >= Task::WORK && tracks[task.track].isShared);
    contends ? contenders.push(start, number) : run(task, start);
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
            if (attempt(waiter)) tasks[waiter].nextWaiter = played, played = waiter;
            waiter = next;
        }
    }
}

}  // namespace

void clearGraph(bool keeps)
{
    if (!tasks) tasks = reserve<Task>(), transfers = reserve<Transfer>();
    tasks[0].freeAt = 0;
    taskCount = transferCount = 1;
    keepsSlices = keeps;
    contenders = {};
    tracks.clear();
    clearSharedMemory();
}

Task& nextTask() { return *new (tasks + taskCount) Task; }
Transfer& nextTransfer() { return transfers[transferCount]; }

Moment addTask(bool transfers)
{
    if (isFull()) return 0;
    if (transfers) tasks[taskCount].transfer = transferCount++;
    attempt(taskCount);
    return taskCount++;
}

Moment addWait(Moment after, Moment issuer, float issued, float delay)
{
    Task& wait = nextTask();
    wait.after = after, wait.issuer = issuer, wait.issued = issued, wait.cycles = delay;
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
        // Each core's tasks lie together, but there are too many cores for the processor to see that.
        __builtin_prefetch(&task + 16), __builtin_prefetch(&task + 17),
            __builtin_prefetch(transfers + task.transfer + 8);
        run(task, std::max(startOf(task), tracks[task.track].freeAt));
        wakeWaiters(number);
    }
    return true;
}

double cyclesUntil(Moment moment) { return endOf(tasks[moment]); }

}  // namespace opsmith::timing
