// How cores tell each other through global memory: scalar atomics, flags, and taking turns.
#include "common.h"
#include "machine/order.h"
#include "machine/scheduler.h"

namespace opsmith::basic {
namespace {

struct Shared {
    int64_t launch = 0;
    // Whatever its address, an atomic tells a core all that earlier ones knew. That can hide a race, but invents none.
    CoreTicks atomics;
    std::map<const uint8_t*, CoreTicks> flags;  // null while lowered
    int64_t turn = 0;
    std::map<int32_t, int64_t> turnsPassed;
    CoreTicks turns;
};

Shared& shared()
{
    static Shared state;
    if (state.launch != launchNumber()) state = {launchNumber()};
    return state;
}

// The flag itself is kept here, so that its word is only checked.
CoreTicks& flagAt(const Call& call, const uint8_t* word)
{
    requireInstruction(call, "IBSet", DType::int32);
    barrier(EVERY_PIPE);
    const Region* region = regionOf(word);
    if (!region || word < region->bytes.data || word + BLOCK_BYTES > region->bytes.data + region->size) {
        access(call, word, BLOCK_BYTES, Use::READ);
        stopCore();
    }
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
    core->work.bytesIn += size, core->work.bytesOut += size;
    uint64_t old = 0;
    memcpy(&old, run.bytes.data, size);
    if (update != Update::EXCHANGE && hasJunk(run.bytes, size))
        noteScalarJunk(call, run.bytes, address - regionOf(address)->bytes.data);
    if (update < Update::EXCHANGE) {
        apply(call, PRIMITIVES[int(update)], {run.bytes, type}, {scalarOf(old, type), scalarOf(value, type)}, 1);
    } else if (update == Update::EXCHANGE || old == expected) {
        move(call, run.bytes, scalarOf(value, type).bytes, size);
    }
    return old;
}

void raiseCoreFlag(const uint8_t* word, Site site)
{
    const Call call = beginCall("IBSet", SCALAR, site);
    CoreTicks& flag = flagAt(call, word);
    const Bytes bytes = regionOf(word)->bytes + (word - regionOf(word)->bytes.data);
    if (hasJunk(bytes, 4) || *bytes.as<int32_t>()) {
        fault("flag_not_cleared", call.site,
              "IBSet waits for its word of %s to be 0, and nothing has made it so; clear it first",
              nameOf(bytes.place));
    }
    if (flag) {
        waitUntil([&] { return !flag; },
                  [&] { fault("sync_never_met", call.site, "IBSet waits for ever: no IBWait takes its last flag"); });
    }
    flag = releaseToCores(EVERY_PIPE);
}

void awaitCoreFlag(const uint8_t* word, Site site)
{
    const Call call = beginCall("IBWait", SCALAR, site);
    CoreTicks& flag = flagAt(call, word);
    waitUntil([&] { return bool(flag); },
              [&] {
                  fault("sync_never_met", call.site,
                        "IBWait waits for ever: no core calls IBSet with this workspace, blockIdx and eventID");
              });
    acquireFromCores(EVERY_PIPE, flag);
    flag = nullptr;
}

void awaitTurn(Site site)
{
    requireCall("WaitPreBlock", DType::int32, site);
    Shared& state = shared();
    barrier(EVERY_PIPE);
    const int64_t mine = state.turnsPassed[core->index] * blockCount() + core->index;
    waitUntil([&] { return state.turn >= mine; },
              [&] {
                  fault("sync_never_met", siteId(site),
                        "WaitPreBlock waits for ever: core %ld does not call NotifyNextBlock",
                        state.turn % blockCount());
              });
    if (state.turns) acquireFromCores(EVERY_PIPE, state.turns);
}

void passTurn(Site site)
{
    requireCall("WaitPreBlock", DType::int32, site);
    Shared& state = shared();
    barrier(EVERY_PIPE);
    ++state.turn, ++state.turnsPassed[core->index];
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
