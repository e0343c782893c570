// How cores tell each other through global memory: scalar atomics, flags, and taking turns.
#include "common.h"
#include "machine/order.h"
#include "machine/scheduler.h"
#include "machine/work_buffer.h"
#include "timing/calls.h"
#include "timing/time_only.h"

namespace opsmith::basic {
namespace {

struct Shared {
    int64_t launch = 0;
    // Whatever its address, an atomic tells a core all that earlier ones knew. That can hide a race, but invents none.
    CoreTicks atomics;
    std::map<const uint8_t*, CoreTicks> flags;  // null while lowered
    std::map<const uint8_t*, Moment> raisedAt;
    int64_t turn = 0;
    Moment passedAt = 0;
    std::map<int32_t, int64_t> turnsPassed;
    CoreTicks turns;
};

Shared& shared()
{
    static Shared state;
    if (state.launch != launchNumber()) state = {launchNumber()};
    return state;
}

int64_t vectorCores() { return blockCount() * launchedCores().vectors; }

// The flags themselves are kept here, so that their words are only checked.
void checkBounds(const Call& call, const uint8_t* words, int64_t size)
{
    const Region* region = regionOf(words);
    if (region && words >= region->bytes.data && words + size <= region->bytes.data + region->size) return;
    access(call, words, size, Use::READ);
    stopCore();
}

void checkCleared(const Call& call, const uint8_t* word)
{
    const Bytes bytes = regionOf(word)->bytes + (word - regionOf(word)->bytes.data);
    if (setup.isTimeOnly) return;
    if (!hasJunk(bytes, 4) && !*bytes.as<int32_t>()) return;
    fault("flag_not_cleared", call.site,
          "%s needs its word of %s to start as 0, and nothing has made it so; clear it first", call.name,
          nameOf(bytes.place));
}

CoreTicks& flagAt(const Call& call, const uint8_t* word)
{
    requireInstruction(call, "IBSet", DType::int32);
    barrier(EVERY_PIPE);
    checkBounds(call, word, BLOCK_BYTES);
    return shared().flags[word];
}

}  // namespace

uint64_t updateAtomically(Update update, DType type, uint8_t* address, uint64_t value, uint64_t expected, Site site)
{
    constexpr const char* NAMES[] = {"AtomicAdd", "AtomicMax", "AtomicMin", "AtomicExch", "AtomicCas"};
    constexpr Primitive PRIMITIVES[] = {Primitive::add, Primitive::maximum, Primitive::minimum};
    const Call call = beginCall(NAMES[int(update)], SCALAR, site);
    const int size = sizeOf(type);
    requireInstruction(call, type);
    CoreTicks& known = shared().atomics;
    if (known) acquireFromCores(SCALAR, known);
    const GlobalRun run = access(call, address, size, Use::ACCUMULATE);
    known = releaseToCores(SCALAR);
    if (run.size < size) return 0;
    ++core->work.scalarAccesses;
    Region& region = *regionOf(address);
    timing::scalarAccess(call, region, address - region.bytes.data, size, Use::ACCUMULATE, false);
    if (setup.isTimeOnly) timing::makeUp(call, run.bytes.data, size);
    core->work.bytesIn += size;
    core->work.bytesOut += size;
    uint64_t old = 0;
    memcpy(&old, run.bytes.data, size);
    if (update != Update::EXCHANGE && hasJunk(run.bytes, size))
        noteScalarJunk(call, run.bytes, address - region.bytes.data);
    if (update < Update::EXCHANGE) {
        apply(call, PRIMITIVES[int(update)], {run.bytes, type}, {scalarOf(old, type), scalarOf(value, type)}, 1);
    } else if (update == Update::EXCHANGE || old == expected) {
        move(call, run.bytes, scalarOf(value, type).bytes, size);
    }
    return old;
}

void raiseCoreFlag(const char* name, const uint8_t* word, Site site)
{
    if (core->role.isCube) return skipOnThisCore(name, siteId(site));
    const Call call = beginCall(name, SCALAR, site);
    CoreTicks& flag = flagAt(call, word);
    checkCleared(call, word);
    if (flag) {
        waitUntil(
            call.site, [&] { return !flag; },
            [&] { return text("%s waits for ever: no core takes its last flag", name); });
    }
    flag = releaseToCores(EVERY_PIPE);
    shared().raisedAt[word] = timing::signal(EVERY_PIPE);
}

void awaitCoreFlag(const char* name, const uint8_t* word, Site site)
{
    if (core->role.isCube) return skipOnThisCore(name, siteId(site));
    const Call call = beginCall(name, SCALAR, site);
    CoreTicks& flag = flagAt(call, word);
    waitUntil(
        call.site, [&] { return bool(flag); },
        [&] { return text("%s waits for ever: no core raises its flag; check the workspace and the indices", name); });
    acquireFromCores(EVERY_PIPE, flag);
    timing::awaitSignal(SCALAR, shared().raisedAt[word]);
    flag = nullptr;
}

void syncThroughMemory(const uint8_t* flags, const View& work, int usedCores, Site site)
{
    if (core->role.isCube) return skipOnThisCore("SyncAll", siteId(site));
    barrier(EVERY_PIPE);
    const Call call = beginCall("SyncAll", MTE2, site);
    const int64_t cores = usedCores > 0 ? usedCores : vectorCores(), size = cores * BLOCK_BYTES;
    checkBounds(call, flags, size);
    if (checkWorkSize(call, work, {size})) overwriteWork(call, work, {0, size});
    syncAll(usedCores, true, site);
    if (core->index < cores) checkCleared(call, flags + core->index * BLOCK_BYTES);
}

void awaitTurn(Site site)
{
    if (core->role.isCube) return skipOnThisCore("WaitPreBlock", siteId(site));
    requireCall("WaitPreBlock", DType::int32, site);
    Shared& state = shared();
    barrier(EVERY_PIPE);
    const int64_t mine = state.turnsPassed[core->index] * vectorCores() + core->index;
    waitUntil(
        siteId(site), [&] { return state.turn >= mine; },
        [&] {
            return text("WaitPreBlock waits for ever: core %ld does not call NotifyNextBlock",
                        state.turn % vectorCores());
        });
    if (state.turns) acquireFromCores(EVERY_PIPE, state.turns);
    timing::awaitSignal(SCALAR, state.passedAt);
}

void passTurn(Site site)
{
    if (core->role.isCube) return skipOnThisCore("NotifyNextBlock", siteId(site));
    requireCall("WaitPreBlock", DType::int32, site);
    Shared& state = shared();
    barrier(EVERY_PIPE);
    state.passedAt = timing::signal(EVERY_PIPE);
    ++state.turn;
    ++state.turnsPassed[core->index];
    state.turns = joined(state.turns, releaseToCores(EVERY_PIPE));
}

int64_t issuedCalls()
{
    int64_t calls = 0;
    for (Tick tick : core->issued.of) calls += tick;
    ++core->issued.of[SCALAR];
    return calls;
}

}  // namespace opsmith::basic
