#include "scheduler.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <deque>
#include <optional>

#include "buffers.h"
#include "cross_core.h"
#include "division.h"
#include "memory.h"
#include "order.h"
#include "polling.h"
#include "timing/estimate.h"
#include "timing/time_only.h"

namespace opsmith {

Core* core;

namespace {

constexpr size_t STACK_BYTES = 16 << 20, GUARD_BYTES = 1 << 16;

// A core that blocks run on, one after another. The slots of a block lie together, the cube core's first.
struct Slot {
    enum State : uint8_t { IDLE, RUNNING, WAITING, FINISHED, STOPPED };
    State state = IDLE;
    bool hasStarted = false;
    std::optional<Core> block;
    LocalMemory memories[SPACES];
    ucontext_t context;
    void* stack = nullptr;
    const std::function<bool()>* isReady;
    const std::function<std::string()>* explain;
    SiteId waitSite;
};

struct Run {
    int64_t blocks;
    BlockCores cores;
    const std::function<void()>* kernel;
    int64_t started = 0;
    int64_t lastFinished = NO_CORE;
    bool anyStopped = false;

    int width() const { return cores.cubes + cores.vectors; }
    int64_t blocksAtOnce() const { return cores.cubes ? setupNumber("ai_cores") : setup.cores; }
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

int32_t indexOfCube(int32_t block) { return run.blocks * run.cores.vectors + block; }

void logWork(int32_t index, int64_t allocated, const Work& work)
{
    logEvent("work\t%d\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\n", index, allocated, work.bytesIn, work.bytesOut,
             work.copies, work.vectorCalls, work.vectorElements, work.cubeCalls, work.scalarAccesses);
}

void endBlock(Slot& slot)
{
    logWork(core->index, core->memory(Space::UB).allocated, core->work);
    if (core->ownsL1) logWork(indexOfCube(core->role.block), 0, core->delegatedWork);
    reportBuffers();
    timing::finishCore(*core);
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

// Its memories, and its state.
void prepareCore(int32_t index, int32_t block)
{
    Slot& slot = slots[index];
    const int member = index % run.width(), vectors = run.cores.vectors;
    const bool isCube = member < run.cores.cubes;
    slot.hasStarted = false;
    Core& fresh = slot.block.emplace();
    fresh.role = {isCube, block, isCube ? 0 : member - run.cores.cubes, isCube ? 1 : vectors};
    fresh.index = isCube ? indexOfCube(block) : block * vectors + fresh.role.subBlock;
    fresh.slot = index;
    timing::startCore(fresh, member);
    for (int space = 0; space < SPACES; ++space) {
        fresh.memories[space] = &slot.memories[space];
        resetMemory(slot.memories[space], index, Space(space));
        slot.memories[space].isAbsent = isCube == (Space(space) == Space::UB);
    }
    fresh.memories[int(Space::L1)] = &slots[index - member].memories[int(Space::L1)];
    if (!setup.saturates) fresh.registers.control |= FLOATS_OVERFLOW;
    fresh.runsInOrder[SCALAR] = true;
    fresh.runsInOrder[VECTOR] = setup.autoSync || setup.ordersVectorCalls;
}

void startCore(Slot& slot)
{
    if (!slot.stack) {
        slot.stack =
            mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (slot.stack == MAP_FAILED) outOfMemory();
        mprotect(slot.stack, GUARD_BYTES, PROT_NONE);
    }
    getcontext(&slot.context);
    slot.context.uc_stack.ss_sp = slot.stack;
    slot.context.uc_stack.ss_size = STACK_BYTES;
    slot.context.uc_link = &scheduler;
    makecontext(&slot.context, runBlock, 0);
    slot.hasStarted = true;
    resume(slot);
}

// Gives each core one turn. A block's slots are used again as soon as it ends, so few need memory.
bool advance()
{
    bool moved = false;
    const size_t width = run.width(), all = width * run.blocksAtOnce();
    for (size_t first = 0, end = width; end <= all; first += width, end += width) {
        if (end > slots.size() && run.started == run.blocks) break;
        if (end > slots.size()) slots.resize(end);
        for (size_t index = first; index < end; ++index) {
            if (slots[index].state != Slot::WAITING || !(*slots[index].isReady)()) continue;
            resume(slots[index]);
            moved = true;
        }
        auto isIdle = [](const Slot& slot) { return slot.state == Slot::IDLE; };
        for (; run.started < run.blocks && std::all_of(slots.begin() + first, slots.begin() + end, isIdle);
             moved = true) {
            const int32_t block = run.started++;
            for (size_t index = first; index < end; ++index) prepareCore(index, block);
            for (size_t index = first; index < end; ++index) startCore(slots[index]);
        }
    }
    return moved;
}

// Such as "cube cores 0 to 3 at a.cpp:12, vector core 1 at a.cpp:30".
std::string listWaitingCores()
{
    std::map<int32_t, SiteId> sites;
    for (const Slot& slot : slots) {
        if (slot.state == Slot::WAITING) sites[slot.block->index] = slot.waitSite;
    }
    std::map<std::pair<SiteId, bool>, std::string> lists;
    const int64_t firstCube = run.blocks * run.cores.vectors;
    for (auto [first, site] : sites) {
        auto isHere = [&, site = site](int32_t index) { return sites.count(index) && sites[index] == site; };
        if (first != firstCube && isHere(first - 1)) continue;
        int32_t last = first;
        while (last + 1 != firstCube && isHere(last + 1)) ++last;
        std::string& list = lists[{site, first >= firstCube}];
        const int64_t base = first >= firstCube ? firstCube : 0;
        list += list.empty() ? nameOfCore(first) : text(", %ld", first - base);
        if (last > first) list += text(" to %ld", last - base);
    }
    std::string all;
    for (const auto& [key, list] : lists)
        all += text("%s%s at {at:%u}", all.empty() ? "" : "; ", list.c_str(), key.first);
    return all;
}

void reportDeadlock(const Slot& slot, const std::string& waiting)
{
    std::string message = (*slot.explain)();
    if (run.started < run.blocks) {
        return fault("too_many_blocks", slot.waitSite,
                     "%s. There are %ld blocks, but only %ld can run at once; keep the block dim within the core count",
                     message.c_str(), run.blocks, run.blocksAtOnce());
    }
    if (run.lastFinished != NO_CORE) message += text(". Already %s has ended", nameOfCore(run.lastFinished).c_str());
    fault("sync_never_met", slot.waitSite, "%s. Waiting: %s", message.c_str(), waiting.c_str());
}

bool runBlocks(int64_t blocks, BlockCores cores, const std::function<void()>& kernel)
{
    run = {blocks, cores, &kernel};
    ++launches;
    timing::startLaunch(cores, run.blocksAtOnce());
    while (advance()) {
    }
    bool isComplete = !run.anyStopped;
    const std::string waiting = listWaitingCores();
    for (Slot& slot : slots) {
        if (slot.state != Slot::WAITING) continue;
        enter(slot);
        // Waiting for a core that a fault has stopped is no news.
        if (!run.anyStopped) reportDeadlock(slot, waiting);
        endBlock(slot);
        isComplete = false;
    }
    return isComplete;
}

}  // namespace

bool launch(int64_t blocks, BlockCores cores, const std::function<void()>& kernel)
{
    catchDivisions();
    timing::startTimeOnly();
    const bool isComplete = runBlocks(blocks, cores, kernel);
    if (isComplete) reportCrossCoreFlags();
    timing::checkIndependence([&] { runBlocks(blocks, cores, kernel); });
    if (isComplete) timing::logEstimate();
    forgetGlobalAccesses();
    core = nullptr;
    reportingCore = NO_CORE;
    return isComplete;
}

void waitUntil(SiteId site, const std::function<bool()>& isReady, const std::function<std::string()>& explain)
{
    Slot& slot = slots[core->slot];
    slot.state = Slot::WAITING;
    slot.isReady = &isReady;
    slot.explain = &explain;
    slot.waitSite = site;
    swapcontext(&slot.context, &scheduler);
}

void giveWay()
{
    waitUntil(NO_SITE, [] { return true; }, {});
}

CoreTicks workOfOtherCores()
{
    Ticks ended;
    std::fill_n(ended.of, PIPES, ~Tick(0));
    auto ticks = std::make_shared<std::map<int32_t, Ticks>>();
    for (int32_t index = 0; index < run.started * run.cores.vectors; ++index) (*ticks)[index] = ended;
    for (int32_t block = 0; block < run.started * run.cores.cubes; ++block)
        (*ticks)[run.blocks * run.cores.vectors + block] = ended;
    for (Slot& slot : slots) {
        if (slot.state == Slot::WAITING) (*ticks)[slot.block->index] = slot.block->released = slot.block->issued;
    }
    // This core is no other, and the rest of its block may have yet to start.
    for (int member = 0, first = core->slot - core->slot % run.width(); member < run.width(); ++member) {
        const Slot& slot = slots[first + member];
        if (slot.state == Slot::RUNNING || !slot.hasStarted) ticks->erase(slot.block->index);
    }
    return ticks;
}

std::string nameOfCore(int64_t index)
{
    const int64_t vectors = run.blocks * run.cores.vectors;
    if (!run.cores.cubes || !vectors) return text("core %ld", index);
    return index < vectors ? text("vector core %ld", index) : text("cube core %ld", index - vectors);
}

void skipOnThisCore(const char* call, SiteId site)
{
    if (run.cores.cubes && run.cores.vectors) return;
    fault("wrong_core", site,
          "%s does nothing on a %s core, and this kernel runs on no other kind; check its task type", call,
          core->role.isCube ? "cube" : "vector");
}

void useOwnL1()
{
    LocalMemory& own = slots[core->slot].memories[int(Space::L1)];
    core->memories[int(Space::L1)] = &own;
    own.isAbsent = false;
    core->ownsL1 = true;
}

PeerBuffer::PeerBuffer(const Call& call, const View& view, int subBlock) : own(&core->memory(Space::UB)), moved(view)
{
    if (subBlock >= run.cores.vectors) {
        fault("invalid_argument", call.site,
              "%s writes the unified buffer of vector core %d of its block, which has %d; "
              "check the kernel's task type",
              call.name, subBlock, run.cores.vectors);
        return;
    }
    core->memories[int(Space::UB)] = &slots[core->slot + 1 + subBlock].memories[int(Space::UB)];
    moved.address = mappedMemory(Space::UB).bytes.data + (view.address - own->bytes.data);
}

void stopCore()
{
    slots[core->slot].state = Slot::STOPPED;
    setcontext(&scheduler);
    abort();
}

void trap(const char* message, Site site)
{
    fault("trap", siteId(site), "%s", message);
    if (!core) abort();  // an assertion in a program's host code
    stopCore();
}

SpecialRegisters& specialRegisters() { return core->registers; }
int64_t launchNumber() { return launches; }
BlockCores launchedCores() { return run.cores; }
const CoreRole& coreRole() { return core->role; }
int64_t blockIndex() { return core->role.isCube ? core->role.block : core->index; }
int64_t blockCount() { return run.blocks; }

}  // namespace opsmith
