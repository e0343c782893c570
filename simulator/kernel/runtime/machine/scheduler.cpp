#include "scheduler.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <deque>
#include <optional>

#include "buffers.h"
#include "memory.h"
#include "order.h"

namespace opsmith {

Core* core;

namespace {

constexpr size_t STACK_BYTES = 16 << 20, GUARD_BYTES = 1 << 16;

// A core that blocks run on, one after another.
struct Slot {
    enum State : uint8_t { IDLE, RUNNING, WAITING, FINISHED, STOPPED };
    State state = IDLE;
    std::optional<Core> block;
    LocalMemory memories[SPACES];
    ucontext_t context;
    void* stack = nullptr;
    const std::function<bool()>* isReady;
    const std::function<void()>* reportDeadlock;
};

// The cores that have reached the present SyncAll.
struct Meeting {
    int64_t arrived = 0;
    int64_t round = 0;
    CoreTicks gathered, agreed;
};

struct Run {
    int64_t blocks;
    const std::function<void()>* kernel;
    int64_t started = 0;
    int64_t lastFinished = NO_CORE;
    bool anyStopped = false;
    Meeting meeting;
};

std::deque<Slot> slots;
ucontext_t scheduler;
Run run;
int64_t launches = 0;

void reportStateLeftOn()
{
    const SpecialRegisters& registers = core->registers;
    if (registers.atomic != Atomic::NONE) {
        fault("atomic_left_on", siteId(registers.atomicSite),
              "the kernel ends with this atomic mode on, so the next kernel's stores would use it; call SetAtomicNone");
    }
    if (registers.maskCounts) {
        fault("counter_mode_left_on", siteId(registers.maskModeSite),
              "the kernel ends with the mask in counter mode, which the next kernel would inherit; call SetMaskNorm");
    }
    for (const CopyLoops& loops : {registers.loadLoops, registers.storeLoops}) {
        if (!loops.isOn) continue;
        fault("loop_mode_left_on", siteId(loops.site),
              "the kernel ends with loop mode on, so the next kernel's copies may repeat too; call ResetLoopModePara");
    }
}

void runBlock()
{
    (*run.kernel)();
    reportHeldBuffers();
    reportRaisedFlags();
    reportLockedMutexes();
    reportStateLeftOn();
    slots[core->slot].state = Slot::FINISHED;
}

void endBlock(Slot& slot)
{
    const Work& work = core->work;
    logEvent("work\t%d\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\n", core->index, core->memory(Space::UB).allocated,
             work.bytesIn, work.bytesOut, work.copies, work.vectorCalls, work.vectorElements, work.cubeCalls,
             work.scalarAccesses);
    reportBuffers();
    if (slot.state == Slot::FINISHED) run.lastFinished = core->index;
    run.anyStopped |= slot.state == Slot::STOPPED;
    slot.state = Slot::IDLE;
}

void enter(Slot& slot)
{
    core = &*slot.block;
    reportingCore = core->index;
}

void resume(Slot& slot)
{
    enter(slot);
    slot.state = Slot::RUNNING;
    swapcontext(&scheduler, &slot.context);
    settleOverwrites();
    if (slot.state != Slot::WAITING) endBlock(slot);
}

void startBlock(int32_t index)
{
    Slot& slot = slots[index];
    if (!slot.stack) {
        slot.stack =
            mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (slot.stack == MAP_FAILED) outOfMemory();
        mprotect(slot.stack, GUARD_BYTES, PROT_NONE);
    }
    Core& block = slot.block.emplace();
    block.index = run.started++;
    block.slot = index;
    block.memories = slot.memories;
    if (!setup.saturates) block.registers.control |= FLOATS_OVERFLOW;
    block.runsInOrder[SCALAR] = true;
    block.runsInOrder[VECTOR] = setup.autoSync || setup.ordersVectorCalls;
    for (LocalMemory& memory : slot.memories) resetMemory(memory);
    getcontext(&slot.context);
    slot.context.uc_stack.ss_sp = slot.stack;
    slot.context.uc_stack.ss_size = STACK_BYTES;
    slot.context.uc_link = &scheduler;
    makecontext(&slot.context, runBlock, 0);
    resume(slot);
}

// Gives each core one turn. A slot is used again as soon as its block ends, so few need memory.
bool advance()
{
    bool moved = false;
    for (int32_t index = 0; index < setup.cores; ++index) {
        if (index == int32_t(slots.size())) {
            if (run.started == run.blocks) break;
            slots.emplace_back();
        }
        Slot& slot = slots[index];
        if (slot.state == Slot::WAITING && (*slot.isReady)()) {
            resume(slot);
            moved = true;
        }
        for (; slot.state == Slot::IDLE && run.started < run.blocks; moved = true) startBlock(index);
    }
    return moved;
}

}  // namespace

bool launch(int64_t blocks, const std::function<void()>& kernel)
{
    run = {blocks, &kernel};
    ++launches;
    while (advance()) {
    }
    bool isComplete = !run.anyStopped;
    for (Slot& slot : slots) {
        if (slot.state != Slot::WAITING) continue;
        enter(slot);
        // Waiting for a core that a fault has stopped is no news.
        if (!run.anyStopped) (*slot.reportDeadlock)();
        endBlock(slot);
        isComplete = false;
    }
    forgetGlobalAccesses();
    core = nullptr;
    reportingCore = NO_CORE;
    return isComplete;
}

void waitUntil(const std::function<bool()>& isReady, const std::function<void()>& reportDeadlock)
{
    Slot& slot = slots[core->slot];
    slot.state = Slot::WAITING;
    slot.isReady = &isReady;
    slot.reportDeadlock = &reportDeadlock;
    swapcontext(&slot.context, &scheduler);
}

void stopCore()
{
    slots[core->slot].state = Slot::STOPPED;
    setcontext(&scheduler);
    abort();
}

void syncAll(int usedCores, Site site)
{
    Meeting& meeting = run.meeting;
    const int64_t round = meeting.round, expected = usedCores ? usedCores : run.blocks;
    meeting.gathered = joined(meeting.gathered, releaseToCores(EVERY_PIPE));
    if (++meeting.arrived == expected) meeting = {0, round + 1, nullptr, meeting.gathered};
    waitUntil([&] { return meeting.round > round; },
              [&] {
                  if (run.started < run.blocks) {
                      fault("too_many_blocks", siteId(site),
                            "SyncAll waits for %ld blocks, but only %ld can run at once; "
                            "keep the block dim within the core count",
                            run.blocks, setup.cores);
                  } else if (run.lastFinished == NO_CORE) {
                      fault("sync_never_met", siteId(site), "SyncAll waits for ever: only %ld of %ld cores reach it",
                            meeting.arrived, expected);
                  } else {
                      fault("sync_never_met", siteId(site),
                            "SyncAll waits for ever: core %ld has ended without reaching it; call it on every core",
                            run.lastFinished);
                  }
              });
    acquireFromCores(EVERY_PIPE, meeting.agreed);
}

void trap(const char* message, Site site)
{
    fault("trap", siteId(site), "%s", message);
    if (!core) abort();  // an assertion in a program's host code
    stopCore();
}

SpecialRegisters& specialRegisters() { return core->registers; }
int64_t launchNumber() { return launches; }
int64_t blockIndex() { return core->index; }
int64_t blockCount() { return run.blocks; }

}  // namespace opsmith
