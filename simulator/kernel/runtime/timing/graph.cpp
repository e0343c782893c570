#include "graph.h"

#include <sys/mman.h>

#include <queue>

#include "machine/memory.h"
#include "shared_memory.h"

namespace opsmith::timing {

SourceLine sourceLines[MAX_LINES];
std::vector<Track> tracks;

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

Task* tasks;
Transfer* transfers;
uint32_t taskCount, transferCount;
bool keepsSlices;

// The tasks that are ready, and need something that cores share. Each is its start in cycles, above its number.
constexpr int NUMBER_BITS = 25;
std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> contenders;

double endOf(const Task& task) { return task.freeAt + task.latency; }

double startOf(const Task& task)
{
    return std::max(
        {tasks[task.previous].freeAt, endOf(tasks[task.after]), endOf(tasks[task.issuer]) + task.issued - task.cycles});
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
    if (!task.previous || start <= previous.freeAt) return;
    if (issuer.kind == Task::BARRIER && endOf(issuer) >= std::max(endOf(tasks[task.after]), previous.freeAt)) {
        sourceLines[issuer.line].stalls[pipeOf(task.track)] += start - previous.freeAt;
    } else if (task.kind == Task::WORK_AFTER_ROUND_TRIP && endOf(tasks[task.after]) >= start &&
               leadsBackward(pipeBehind(task.after), pipeOf(task.track))) {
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
    for (Moment needed : {task.previous, task.after, task.issuer}) {
        if (tasks[needed].freeAt >= 0) continue;
        task.nextWaiter = tasks[needed].firstWaiter;
        tasks[needed].firstWaiter = number;
        return false;
    }
    const double start = startOf(task);
    const bool contends = task.transfer || (task.kind >= Task::WORK && tracks[task.track].isShared);
    contends ? contenders.push(uint64_t(start) << NUMBER_BITS | number) : run(task, start);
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

Moment add(const Task& task)
{
    if (taskCount == MAX_TASKS) return 0;
    tasks[taskCount] = task;
    attempt(taskCount);
    return taskCount++;
}

Moment add(Task task, const Transfer& transfer)
{
    if (taskCount == MAX_TASKS) return 0;
    transfers[task.transfer = transferCount++] = transfer;
    return add(task);
}

const Task& taskAt(Moment moment) { return tasks[moment]; }

Moment laterOf(Moment a, Moment b)
{
    if (a > b) std::swap(a, b);
    if (!a || a == b) return b;
    const Task &first = tasks[a], &second = tasks[b];
    const bool areInLine = first.kind >= Task::WORK && second.kind >= Task::WORK && first.track == second.track &&
                           !tracks[first.track].isShared;
    if (areInLine || second.after == a) return b;
    Task both = {0, a, b};
    both.track = second.track;
    return add(both);
}

bool play()
{
    if (taskCount == MAX_TASKS) return false;
    while (!contenders.empty()) {
        const Moment number = contenders.top() % MAX_TASKS;
        contenders.pop();
        Task& task = tasks[number];
        run(task, std::max(startOf(task), tracks[task.track].freeAt));
        wakeWaiters(number);
    }
    return true;
}

double cyclesUntil(Moment moment) { return endOf(tasks[moment]); }

}  // namespace opsmith::timing
