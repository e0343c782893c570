#include "order.h"

#include <utility>

#include "scheduler.h"
#include "timing/calls.h"

namespace opsmith {

static bool covers(const CoreTicks& a, const CoreTicks& b)
{
    for (const auto& [index, ticks] : *b) {
        auto found = a->find(index);
        if (found == a->end()) return false;
        for (int pipe = 0; pipe < PIPES; ++pipe) {
            if (found->second.of[pipe] < ticks.of[pipe]) return false;
        }
    }
    return true;
}

CoreTicks joined(const CoreTicks& a, const CoreTicks& b)
{
    if (!b || (a && covers(a, b))) return a;
    if (!a || covers(b, a)) return b;
    auto both = std::make_shared<std::map<int32_t, Ticks>>(*a);
    for (const auto& [index, ticks] : *b) (*both)[index].learn(ticks);
    return both;
}

static Clock knownAfter(Pipe from)
{
    if (from == EVERY_PIPE) {
        Clock clock = {core->released = core->issued};
        for (const Clock& known : core->known) clock.learn(known);
        return clock;
    }
    Clock clock = core->known[from];
    clock.own.of[from] = core->released.of[from] = core->issued.of[from];
    return clock;
}

// When the scalar unit waits, so does everything that it has yet to issue.
static void learn(Pipe to, const Clock& clock)
{
    if (to != SCALAR && to != EVERY_PIPE) return core->known[to].learn(clock);
    for (Clock& known : core->known) known.learn(clock);
}

Clock release(Pipe from)
{
    Clock clock = knownAfter(from);
    clock.moment = from == EVERY_PIPE ? core->timeline.markAll() : core->timeline.mark(from);
    return clock;
}

static std::string describeRepeat(const Flag& flag, SiteId first)
{
    const int64_t index = &flag - &core->flags[0][0][0], pair = index / MAX_EVENTS;
    return text("flag %s_%s %ld is still set from {at:%u}", PIPE_NAMES[pair / PIPES], PIPE_NAMES[pair % PIPES],
                index % MAX_EVENTS, first);
}

static void reportSetTwice(const Flag& flag, SiteId first, SiteId second)
{
    fault("flag_set_twice", second, "%s, and setting it twice can hang the core; wait for it first, or use another id",
          describeRepeat(flag, first).c_str());
}

// The reference's own example of a hang is a barrier between the second SetFlag and the first WaitFlag.
[[gnu::cold]] static void failRepeatedFlag()
{
    const Flag& flag = *std::exchange(core->repeatedFlag, nullptr);
    reportSetTwice(flag, flag.firstSite, flag.site);
}

void acquire(Pipe to, const Clock& clock)
{
    if (core->repeatedFlag) failRepeatedFlag();
    learn(to, clock);
    if (to == EVERY_PIPE) return core->timeline.await(SCALAR, clock.moment);
    core->timeline.await(to, clock.moment, clock.own.of[to] == core->issued.of[to]);
}

void waitFor(Pipe to, const Clock& clock)
{
    // A flag from a pipe with nothing to do is there at once.
    for (Pipe pipe : {SCALAR, MTE2, MTE3}) {
        if (to == VECTOR && clock.own.of[pipe] > core->known[VECTOR].own.of[pipe])
            core->vectorCallsAtWait = core->issued.of[VECTOR];
    }
    acquire(to, clock);
    auto followsStore = [&](Pipe pipe) { return clock.own.of[pipe] > core->issuedAtStore.of[pipe]; };
    if (to != EVERY_PIPE && (followsStore(VECTOR) || followsStore(MTE2) || followsStore(MTE3)))
        core->settledStores.of[to] = core->issued.of[SCALAR];
}

// Whether a wait for something else came between a write and a later call. The reference does not say that this orders
// them, but the vendor's own kernels rely on it.
static bool isPartedByWait(const Access& earlier, Pipe later)
{
    if (earlier.use == Use::READ || core->role.isCube) return false;
    if (earlier.pipe == SCALAR)
        return earlier.tick <= std::max(core->settledStores.of[SCALAR], core->settledStores.of[later]);
    return earlier.pipe == VECTOR && later == VECTOR && earlier.tick <= core->vectorCallsAtWait;
}

void orderAfter(Pipe later, Pipe earlier) { learn(later, knownAfter(earlier)); }

// Only copies are still under way when their pipe takes the next call.
void barrier(Pipe pipe)
{
    if (pipe == VECTOR || pipe == CUBE) {
        orderAfter(pipe, pipe);
    } else {
        acquire(pipe, release(pipe));
    }
}

CoreTicks releaseToCores(Pipe from)
{
    Clock clock = knownAfter(from);
    auto ticks = clock.others ? std::make_shared<std::map<int32_t, Ticks>>(*clock.others)
                              : std::make_shared<std::map<int32_t, Ticks>>();
    (*ticks)[core->index].learn(clock.own);
    core->scalarsToldToCores = std::max(core->scalarsToldToCores, clock.own.of[SCALAR]);
    return ticks;
}

void acquireFromCores(Pipe to, const CoreTicks& ticks)
{
    auto own = ticks->find(core->index);
    learn(to, {own == ticks->end() ? Ticks() : own->second, ticks});
}

static void reportUnorderedCores(const Call& call, Use use, const Access& earlier, Place place, int64_t offset)
{
    fault("unordered_cores", call.site,
          "%s %s %s at byte {n:%ld}, while pipe %s of %s may still be %s it at {at:%u}; put CrossCoreSetFlag on that "
          "pipe "
          "and CrossCoreWaitFlag between them",
          call.name, use == Use::READ ? "reads" : "writes", nameOf(place), offset, PIPE_NAMES[earlier.pipe],
          nameOfCore(earlier.core).c_str(), earlier.use == Use::READ ? "reading" : "writing", earlier.site);
}

static PendingOverwrite* pendingOverwrite = nullptr;

PendingOverwrite::PendingOverwrite() { pendingOverwrite = this; }
PendingOverwrite::~PendingOverwrite() { pendingOverwrite = nullptr; }

void PendingOverwrite::report(bool storesSameValues)
{
    pendingOverwrite = nullptr;
    const auto& [call, earlier, place, offset] = *found;
    if (!storesSameValues) return resolveUnordered(call, Use::WRITE, earlier, place, offset);
    fault("same_values_stored", call.site,
          "%s writes %s at byte {n:%ld}, while pipe %s of %s may still be writing it at {at:%u}; both store the same "
          "values in this run, so their order makes no difference",
          call.name, nameOf(place), offset, PIPE_NAMES[earlier.pipe], nameOfCore(earlier.core).c_str(), earlier.site);
}

void resolveUnordered(const Call& call, Use use, const Access& earlier, Place place, int64_t offset)
{
    if (pendingOverwrite && use == Use::WRITE && earlier.use == Use::WRITE) {
        if (!pendingOverwrite->found) pendingOverwrite->found = {call, earlier, place, offset};
        return;
    }
    const Pipe first = earlier.pipe, second = call.pipe;
    const bool isScalar = first == SCALAR || second == SCALAR;
    if (earlier.core != uint16_t(core->index)) return reportUnorderedCores(call, use, earlier, place, offset);
    // The compiler adds nothing on a cube core, and nothing that waits for a Matmul object.
    const bool awaitsMatmul = first == CUBE && !core->role.isCube;
    if (isScalar && setup.autoSync && !core->role.isCube && !awaitsMatmul) return acquire(call.pipe, release(first));

    const char *rule = "unordered_pipes", *from = PIPE_NAMES[first], *to = PIPE_NAMES[second];
    if (isScalar) rule = "missing_scalar_flag";
    if (first == second) rule = first == VECTOR ? "missing_vector_barrier" : "missing_pipe_barrier";
    // The reference does not name this order, and the vendor's own kernels leave it to the pipe.
    if (first == VECTOR && second == VECTOR && earlier.use == Use::READ) rule = "early_overwrite";
    const bool isParted = isPartedByWait(earlier, second);
    if (isParted) rule = "incidental_order";
    if (!firstTime(rule, call.site)) return;
    std::string fix = text("put EnQue and DeQue, or SetFlag and WaitFlag of %s_%s, between them", from, to);
    if (isScalar) {
        fix = text("%s, so put SetFlag and WaitFlag of %s_%s between them",
                   core->role.isCube ? "a cube core has no auto-sync" : "auto-sync is off", from, to);
    }
    if (awaitsMatmul) fix = "wait for the Matmul object first, as with WaitIterateAll";
    if (first == second)
        fix = text("%sput PipeBarrier<PIPE_%s> between them", first == VECTOR ? "auto-sync is off, so " : "", to);
    if (isParted) fix = "only a wait for something else parts them, and " + fix;
    logFault(rule, call.site, reportingCore,
             text("%s %s %s at byte {n:%ld} on pipe %s, while pipe %s may still be %s it at {at:%u}; %s", call.name,
                  use == Use::READ ? "reads" : "writes", nameOf(place), offset, to, from,
                  earlier.use == Use::READ ? "reading" : "writing", earlier.site, fix.c_str()));
}

void pipeBarrier(Pipe pipe, Site site)
{
    if (pipe == SCALAR) {
        fault("scalar_barrier", siteId(site),
              "PipeBarrier does not take PIPE_S, which runs in order anyway; remove it");
        return;
    }
    if (pipe == VECTOR) timing::vectorBarrier();
    if (pipe != EVERY_PIPE) return barrier(pipe);
    if (core->repeatedFlag) failRepeatedFlag();
    orderAfter(pipe, pipe);
    timing::fullBarrier({"PipeBarrier", pipe, siteId(site)});
}

int takeEvent(Pipe from, Pipe to, bool keep, Site site)
{
    if (!core->pipeSite) {
        fault("no_event_id", siteId(site),
              "event ids come from a TPipe, and this kernel has made none; declare one first");
    }
    uint8_t& taken = core->takenEvents[from][to];
    int id = __builtin_ctz(~unsigned(taken));
    if (id >= setup.eventIds) {
        fault("no_event_id", siteId(site), "all %ld event ids of %s_%s are taken; return some with ReleaseEventID",
              setup.eventIds, PIPE_NAMES[from], PIPE_NAMES[to]);
        stopCore();
    }
    if (keep) taken |= 1 << id;
    return id;
}

void returnEvent(Pipe from, Pipe to, int id) { core->takenEvents[from][to] &= ~(1 << (id & (MAX_EVENTS - 1))); }

static Flag& flagOf(Pipe from, Pipe to, int id, SiteId site)
{
    if (from == EVERY_PIPE || to == EVERY_PIPE) {
        fault("invalid_argument", site, "a flag joins two pipes, and PIPE_ALL is not one; use PipeBarrier<PIPE_ALL>");
        stopCore();
    }
    if (id < 0 || id >= setup.eventIds) {
        fault("invalid_argument", site, "event id %d, but this chip has ids 0 to %ld; take one from FetchEventID", id,
              setup.eventIds - 1);
    }
    return core->flags[from][to][id & (MAX_EVENTS - 1)];
}

static bool isPreset(Pipe from, Pipe to, int id)
{
    return from == CUBE && to == MTE1 && core->presetFlags >> (id & (MAX_EVENTS - 1)) & 1;
}

// A kernel that has waited for one of a TPipe's flags must have set it again.
static void takeBackPresetFlags()
{
    for (int id = 0; id < MAX_EVENTS; ++id) {
        Flag& flag = core->flags[CUBE][MTE1][id];
        if (!(core->borrowedFlags >> id & 1)) continue;
        if (!flag.raised) {
            fault("flag_never_set", core->pipeSite,
                  "this TPipe waits for flag M_MTE1 %d as it ends, and the kernel has taken it; set it again", id);
        }
        flag.raised = std::max(flag.raised - 1, 0);
    }
    core->borrowedFlags = 0;
}

void presetFlags()
{
    takeBackPresetFlags();
    core->takenEvents[CUBE][MTE1] |= core->presetFlags = 0b111;
}

void setFlag(Pipe from, Pipe to, int id, Site site)
{
    SiteId at = siteId(site);
    Flag& flag = flagOf(from, to, id, at);
    if (isPreset(from, to, id)) {
        fault("preset_flag", at,
              "a cube core's TPipe has set flag M_MTE1 %d already, so the next WaitFlag may not wait for this one; use "
              "an id from 3 on",
              id);
    }
    if (core->repeatedFlag) failRepeatedFlag();
    // CANN's own kernels load, set, load, set and then wait twice. The first wait is over before the second copy is.
    const bool followsCopy = (from == MTE2 || from == MTE3) && flag.clock.own.of[from] < core->issued.of[from];
    if (flag.raised == 1 && followsCopy) {
        flag.firstSite = flag.site;
        flag.firstClock = flag.clock;
        core->repeatedFlag = &flag;
    } else if (flag.raised) {
        reportSetTwice(flag, flag.site, at);
    }
    ++flag.raised;
    flag.site = at;
    flag.clock = release(from);
}

void waitFlag(Pipe from, Pipe to, int id, Site site)
{
    SiteId at = siteId(site);
    Flag& flag = flagOf(from, to, id, at);
    if (!flag.raised && isPreset(from, to, id)) {
        core->presetFlags &= ~(1 << id);
        core->borrowedFlags |= 1 << id;
        return;
    }
    if (!flag.raised) {
        fault("flag_never_set", at, "WaitFlag waits for flag %s_%s %d, which no SetFlag has set; set it first",
              PIPE_NAMES[from], PIPE_NAMES[to], id);
        stopCore();
    }
    --flag.raised;
    if (core->repeatedFlag != &flag) {
        flag.firstSite = NO_SITE;
        return waitFor(to, flag.clock);
    }
    core->repeatedFlag = nullptr;
    fault("repeated_flag", flag.site,
          "%s, which the reference leaves undefined, though a copy parts the two and a WaitFlag follows at once; "
          "use another id: FetchEventID gives the same one each time, and AllocEventID does not",
          describeRepeat(flag, flag.firstSite).c_str());
    waitFor(to, flag.firstClock);
}

static PipeMutex& mutexOf(int id, Site site)
{
    requireCall("Mutex", DType::uint8, site);
    if (id >= MUTEXES) {
        fault("invalid_argument", siteId(site), "mutex id %d, but there are ids 0 to %d; take one from AllocMutexID",
              id, MUTEXES - 1);
    }
    return core->mutexes[id % MUTEXES];
}

void lockMutex(Pipe pipe, int id, Site site)
{
    PipeMutex& mutex = mutexOf(id, site);
    if (mutex.lockedAt) {
        fault("unpaired_mutex", siteId(site), "mutex %d is still locked by pipe %s from {at:%u}; Unlock it first", id,
              PIPE_NAMES[mutex.pipe], mutex.lockedAt);
    }
    // A pipe does not wait for its own Unlock.
    if (mutex.pipe != pipe) acquire(pipe, mutex.clock);
    mutex.pipe = pipe;
    mutex.lockedAt = siteId(site);
}

void unlockMutex(Pipe pipe, int id, Site site)
{
    PipeMutex& mutex = mutexOf(id, site);
    if (!mutex.lockedAt || mutex.pipe != pipe) {
        fault("unpaired_mutex", siteId(site), "pipe %s does not hold mutex %d; Lock it on that pipe first",
              PIPE_NAMES[pipe], id);
    }
    mutex = {pipe, NO_SITE, release(pipe)};
}

int takeMutex(Site site)
{
    constexpr int RESERVED_FROM = 28;
    const int id = __builtin_ctz(~core->takenMutexes);
    if (id >= RESERVED_FROM) {
        fault("no_event_id", siteId(site), "all %d mutex ids are taken; return some with ReleaseMutexID",
              RESERVED_FROM);
        stopCore();
    }
    core->takenMutexes |= 1U << id;
    return id;
}

void returnMutex(int id) { core->takenMutexes &= ~(1U << id % MUTEXES); }

void reportLockedMutexes()
{
    for (int id = 0; id < MUTEXES; ++id) {
        if (const SiteId site = core->mutexes[id].lockedAt)
            fault("unpaired_mutex", site, "mutex %d is still locked when the kernel ends; Unlock it", id);
    }
}

void reportRaisedFlags()
{
    takeBackPresetFlags();
    for (int from = 0; from < PIPES; ++from) {
        for (int to = 0; to < PIPES; ++to) {
            for (int id = 0; id < MAX_EVENTS; ++id) {
                const Flag& flag = core->flags[from][to][id];
                if (!flag.raised) continue;
                if (flag.firstSite) reportSetTwice(flag, flag.firstSite, flag.site);
                fault("flag_left_set", flag.site,
                      "flag %s_%s %d is still set when the kernel ends; pair it with a WaitFlag", PIPE_NAMES[from],
                      PIPE_NAMES[to], id);
            }
        }
    }
}

}  // namespace opsmith
