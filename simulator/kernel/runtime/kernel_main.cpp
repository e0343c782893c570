// Runs a kernel on every core in turn. A core gives way to the next at SyncAll and when it ends.
#include <sys/mman.h>

#include "instructions.h"
#include "opsmith/crash_handler.h"

namespace opsmith {

constexpr size_t STACK_BYTES = 16 << 20;
List<uint8_t*> arguments;

void syncCores(int usedCores, Site site)
{
    barrier(EVERY_PIPE);
    core->state = Core::AT_SYNC;
    core->syncSite = siteId(site);
    core->syncCount = usedCores ? usedCores : setup.blocks;
    swapcontext(&core->context, &scheduler);
}

void runCore()
{
    runKernel(arguments.items);
    reportHeldBuffers();
    reportRaisedFlags();
    core->state = Core::FINISHED;
}

void start(Core& slot, long slotIndex, long index)
{
    void* stack = slot.context.uc_stack.ss_sp;
    if (!stack) {
        stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        mprotect(stack, 1 << 16, PROT_NONE);
    }
    free(slot.buffers.items);
    drain();  // the machine may still be working in this slot for the core before
    core = &slot;
    memset(static_cast<void*>(core), 0, sizeof(Core));
    core->registers = Registers();
    core->compareRegister = View();
    core->index = index;
    core->base = slotIndex * setup.slotBytes;
    core->tick = 1;
    poisonUpTo(setup.unifiedBytes);
    getcontext(&core->context);
    core->context.uc_stack.ss_sp = stack;
    core->context.uc_stack.ss_size = STACK_BYTES;
    core->context.uc_link = &scheduler;
    makecontext(&core->context, runCore, 0);
}

void reportWork()
{
    reportOverflow();
    reportSelectScratch();
    const Work& work = core->work;
    logEvent("work\t%ld\t%d\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\n", core->index, core->state == Core::FINISHED,
             core->allocatedBytes, work.bytesIn, work.bytesOut, work.copies, work.vectorCalls, work.vectorElements,
             work.scalarAccesses);
    for (Buffer& buffer : core->buffers) {
        if (!buffer.site) continue;
        logEvent("buffer\t%ld\t%u\t%ld\t%ld\t%ld\n", core->index, buffer.site, buffer.start - core->base, buffer.bytes,
                 buffer.peak);
    }
}

void resume(Core& slot)
{
    core = &slot;
    runningCore = core->index;
    core->state = Core::RUNNING;
    for (Region& region : regions) region.quietAt = 0;
    trace.append("Core", core->index);
    swapcontext(&scheduler, &core->context);
    if (core->state != Core::AT_SYNC) reportWork();
}

void runAllCores()
{
    Core* slots = static_cast<Core*>(calloc(setup.slots, sizeof(Core)));
    long waiting = 0, started = 0, finished = -1;
    bool stopped = false;
    auto run = [&](Core& slot) {
        resume(slot);
        if (slot.state == Core::FINISHED) finished = slot.index;
        stopped |= slot.state == Core::STOPPED;
        return slot.state == Core::AT_SYNC;
    };
    // A slot is used again unless its core waits at SyncAll, so that the machine's plans are too.
    for (; started < setup.blocks && waiting < setup.slots; ++started) {
        start(slots[waiting], waiting, started);
        waiting += run(slots[waiting]);
    }
    const long resident = waiting;
    while (waiting && waiting == slots[0].syncCount) {
        reportClashes();
        drain();
        waiting = 0;
        for (long i = 0; i < resident; ++i) waiting += slots[i].state == Core::AT_SYNC && run(slots[i]);
    }
    for (core = slots; core < slots + resident; ++core) {
        if (core->state != Core::AT_SYNC) continue;
        runningCore = core->index;
        if (started < setup.blocks) {
            fault("deadlock", core->syncSite, "SyncAll waits for %ld blocks, but only %ld can run at once; "
                  "keep the block dim within the core count", setup.blocks, setup.slots);
        } else if (!stopped) {
            fault("deadlock", core->syncSite, "SyncAll waits for ever: core %ld has ended without reaching it", finished);
        }
        reportWork();
    }
    reportClashes();
}

long readNumber()
{
    long number;
    if (scanf("%ld", &number) != 1) _exit(2);
    return number;
}

// In the order that memory.py writes it.
void readSetup()
{
    setup.traceFile = readNumber();
    setup.replyFile = readNumber();
    long memoryFile = readNumber(), memoryBytes = readNumber();
    long* const fields[] = {&setup.blocks, &setup.slots, &setup.slotBytes, &setup.unifiedBytes, &setup.selectScratch,
                            &setup.eventIds, &setup.poison, &setup.userWorkspace, &setup.systemWorkspace};
    for (long* field : fields) *field = readNumber();
    // All else stays out of reach, so that a stray raw pointer is a crash and not a wrong result.
    setup.memory = static_cast<uint8_t*>(mmap(nullptr, memoryBytes, PROT_NONE, MAP_SHARED, memoryFile, 0));
    if (setup.memory == MAP_FAILED) abort();
    mprotect(setup.memory, 3 * setup.planeBytes(), PROT_READ | PROT_WRITE);
    for (long count = readNumber(); count > 0; --count) {
        Region& region = regions.add({readNumber(), readNumber(), readNumber() != 0, readNumber() != 0, readNumber() != 0});
        if (!region.withheld) mprotect(setup.memory + region.start, region.bytes + BLOCK_BYTES, PROT_READ | PROT_WRITE);
    }
    for (long count = readNumber(); count > 0; --count) {
        long offset = readNumber();
        arguments.add(offset < 0 ? nullptr : setup.memory + offset);
    }
    // The tables of tensor lists hold offsets, which become addresses.
    for (long count = readNumber(); count > 0; --count) {
        *reinterpret_cast<uintptr_t*>(setup.memory + readNumber()) += uintptr_t(setup.memory);
    }
}

}  // namespace opsmith

int main()
{
    using namespace opsmith;
    setup.logFile = atoi(getenv("OPSMITH_LOG"));
    prepareLastWords(setup.logFile);
    beforeLastWords = [] { logEvent("\nrunning\t%ld\n", runningCore); };
    readSetup();
    runAllCores();
    announceStores();
    trace.flush();
    logEvent("done\t%d\n", 1);
}
