#include "block.h"

#include <deque>

#include "machine/division.h"
#include "machine/scheduler.h"
#include "thread_time.h"

namespace opsmith::simt {

Dim3 threadIdx, blockDim, blockIdx, gridDim;
uint32_t threadRank;
Block block;

namespace {

constexpr int DEFAULT_BOUND = 1024;
// A thread that polls memory would never end, if the one that it waits for could not run.
constexpr int ACCESSES_IN_A_TURN = 4096;

Task task;
bool isRunning;
int64_t statedBound;
uint32_t waiting;  // the threads that have started and not finished, beside the one that runs
Call barrierCall;
std::deque<Fiber> fibers;
std::vector<Fiber*> idleFibers;

Dim3 indexIn(Dim3 extent, uint32_t rank)
{
    if (rank < extent.x) return {rank, 0, 0};
    return {rank % extent.x, rank / extent.x % extent.y, rank / extent.x / extent.y};
}

void becomeThread(uint32_t rank)
{
    threadRank = rank;
    threadIdx = indexIn(blockDim, rank);
    block.turn = ACCESSES_IN_A_TURN;
}

// While no thread waits, one fiber runs them all.
void runOnFiber()
{
    Fiber* const fiber = block.threads[threadRank].fiber;
    for (;;) {
        block.threads[threadRank].outerFrame = __builtin_frame_address(0);
        task.run(task.closure);
        block.threads[threadRank].state = Thread::FINISHED;
        const uint32_t next = threadRank + 1;
        if (waiting || next == block.size || block.threads[next].state != Thread::NEW) break;
        becomeThread(next);
        block.threads[next].fiber = fiber;
    }
    idleFibers.push_back(fiber);
    fiber->pause();
}

void giveTurn(uint32_t rank)
{
    Thread& thread = block.threads[rank];
    becomeThread(rank);
    if (thread.state == Thread::READY) return thread.fiber->resume();
    if (idleFibers.empty()) idleFibers.push_back(&fibers.emplace_back(runOnFiber));
    thread.fiber = idleFibers.back();
    idleFibers.pop_back();
    thread.fiber->start();
}

// Whether each of its threads has ended or is at a barrier.
bool runWarp(uint32_t first)
{
    const uint32_t end = std::min(first + WARP_LANES, block.size);
    do {
        bool isUnfinished = false;
        for (uint32_t rank = first; rank < end; ++rank) {
            if (block.threads[rank].state <= Thread::READY) giveTurn(rank);
            isUnfinished |= block.threads[rank].state == Thread::READY;
        }
        if (isUnfinished) return false;
    } while (waiting && finishWarpCall(first / WARP_LANES));
    return true;
}

// After the fault the others go on, so that the rule can be allowed.
void finishBarrier()
{
    for (uint32_t rank = 0; rank < block.size; ++rank) {
        Thread::State& state = block.threads[rank].state;
        if (state == Thread::AT_BARRIER) {
            state = Thread::READY;
        } else {
            fault("missed_thread_barrier", barrierCall.site,
                  "%s waits for all %u threads, but thread %u has ended without reaching it; call it on every thread",
                  barrierCall.name, block.size, rank);
        }
    }
    block.synchronised = block.epoch++;
    barrierCall = {};
}

void checkBound(SiteId site)
{
    if (statedBound && block.size > statedBound) {
        fault("too_many_threads", site, "%u threads run a function whose __launch_bounds__ is %ld; raise it",
              block.size, statedBound);
    } else if (!statedBound && block.size > DEFAULT_BOUND) {
        fault("default_launch_bound", site,
              "%u threads run a function whose definition has no __launch_bounds__, and the default is %d; state one",
              block.size, DEFAULT_BOUND);
    }
}

void runBlock(Dim3 threads, Task given, SiteId site)
{
    const double count = double(threads.x) * threads.y * threads.z;
    if (core->registers.openVectorFunctions) {
        fault("invalid_argument", site, "threads are started inside a vector function; start them from the kernel");
        stopCore();
    }
    if (count > MAX_THREADS) {
        fault("too_many_threads", site, "a block of %u x %u x %u threads, but it may have at most %d", threads.x,
              threads.y, threads.z, MAX_THREADS);
        stopCore();
    }
    const Call call = beginCall("a SIMT function", VECTOR, site);
    startTiming(call);
    ++core->work.vectorCalls;
    task = given;
    blockDim = threads;
    block.size = count;
    block.epoch = 1;
    block.synchronised = waiting = statedBound = 0;
    block.hasFenced = false;
    std::fill_n(block.converged, std::size(block.converged), 0);
    std::fill_n(block.hasSeenSignal, std::size(block.hasSeenSignal), false);
    barrierCall = {};
    std::fill_n(block.threads, block.size, Thread{});
    // A core that a fault stopped has left some taken.
    if (idleFibers.size() < fibers.size()) {
        idleFibers.clear();
        for (Fiber& fiber : fibers) idleFibers.push_back(&fiber);
    }

    isRunning = ++core->registers.openVectorFunctions;
    startAccessChecks();
    isThreadRunning = isInThread;
    do {
        bool isSettled = true;
        for (uint32_t first = 0; first < block.size; first += WARP_LANES) isSettled &= runWarp(first);
        if (isSettled && waiting) finishBarrier();
    } while (waiting);
    stopAccessChecks();
    finishTiming(call);
    isRunning = --core->registers.openVectorFunctions;
    checkBound(site);
    checkRoomForCache(site);
}

}  // namespace

void runThreads(Dim3 threads, Task task, Site site)
{
    gridDim = blockCount();
    blockIdx = {uint32_t(blockIndex()), 0, 0};
    runBlock(threads, task, siteId(site));
}

void runBlockOfGrid(Dim3 grid, Dim3 threads, int64_t dynamicBytes, Task task, Site site)
{
    gridDim = grid;
    blockIdx = indexIn(grid, blockIndex());
    reserveDynamicMemory(dynamicBytes, siteId(site));
    runBlock(threads, task, siteId(site));
}

void stateBound(int64_t threads) { statedBound = threads; }

bool isInThread() { return isRunning && core->registers.openVectorFunctions; }

bool requireThread(const char* name, Site site)
{
    if (isInThread()) return true;
    fault("outside_vector_function", siteId(site),
          "%s is called where no threads run; put it in a function marked __simt_vf__, and start that with asc_vf_call",
          name);
    return false;
}

void waitAs(Thread::State state)
{
    Thread& thread = block.threads[threadRank];
    thread.state = state;
    ++waiting;
    thread.fiber->pause();
    --waiting;
}

void syncThreads(const char* name, Site site)
{
    if (!requireThread(name, site)) return;
    if (barrierCall.site && barrierCall.site != siteId(site)) {
        fault("divergent_barrier", siteId(site),
              "thread %u calls %s here while another waits at {at:%u}; the reference wants all threads at one call, so "
              "move it out of the branch",
              threadRank, name, barrierCall.site);
    }
    barrierCall = {name, VECTOR, siteId(site)};
    waitAs(Thread::AT_BARRIER);
}

void fence()
{
    Thread& thread = block.threads[threadRank];
    thread.fenced = block.epoch++;
    thread.raisesFlag = block.hasFenced = true;
}

}  // namespace opsmith::simt
