// What orders one pipe after another, and the races where nothing does.
#pragma once
#include "core.h"

namespace opsmith {

// What a flag set on `from` tells its waiter. The scalar unit issues it, so its work is done too.
Clock announce(Pipe from)
{
    long now = ++core->tick;
    if (from == EVERY_PIPE) return {{now, now, now, now}};
    Clock clock = core->known[from];
    clock.ticks[from] = clock.ticks[SCALAR] = now;
    return clock;
}

// When the scalar unit waits, so does everything that it has yet to issue.
void receive(Pipe to, const Clock& clock)
{
    for (int pipe = 0; pipe < PIPES; ++pipe) {
        if (pipe == to || to == SCALAR || to == EVERY_PIPE) core->known[pipe].learn(clock);
    }
    core->handedOver.learn(clock);
}

void barrier(Pipe pipe)
{
    receive(pipe, announce(pipe));
    // The kernel may go on to use raw pointers into global memory.
    if (pipe == EVERY_PIPE && trace.storesPending) drain();
}

int takeEvent(Pipe from, Pipe to, bool keep, Site site)
{
    uint8_t& taken = core->takenEvents[from][to];
    int id = __builtin_ctz(~unsigned(taken));
    if (id >= setup.eventIds) {
        fault("deadlock", siteId(site), "all %ld event ids of %s_%s are taken; return some with ReleaseEventID",
              setup.eventIds, PIPE_NAMES[from], PIPE_NAMES[to]);
        stopCore();
    }
    if (keep) taken |= 1 << id;
    return id;
}

void returnEvent(Pipe from, Pipe to, int id) { core->takenEvents[from][to] &= ~(1 << (id & 7)); }

Flag& flagOf(Pipe from, Pipe to, int id, uint32_t site)
{
    if (id < 0 || id >= setup.eventIds) {
        fault("unsupported_instruction", site, "event id %d, but this chip has ids 0 to %ld; take one from FetchEventID",
              id, setup.eventIds - 1);
    }
    return core->flags[from][to][id & (MAX_EVENTS - 1)];
}

void setFlag(Pipe from, Pipe to, int id, Site site)
{
    uint32_t at = siteId(site);
    Flag& flag = flagOf(from, to, id, at);
    if (flag.raised) {
        fault("deadlock", at, "flag %s_%s %d is still set from {at:%u}, and setting it twice can hang the core; "
              "wait for it first, or use another id", PIPE_NAMES[from], PIPE_NAMES[to], id, flag.site);
    }
    flag = {flag.raised + 1, at, announce(from)};
}

void waitFlag(Pipe from, Pipe to, int id, Site site)
{
    uint32_t at = siteId(site);
    Flag& flag = flagOf(from, to, id, at);
    if (!flag.raised) {
        fault("deadlock", at, "WaitFlag waits for flag %s_%s %d, which no SetFlag has set", PIPE_NAMES[from],
              PIPE_NAMES[to], id);
        stopCore();
    }
    --flag.raised;
    receive(to, flag.clock);
    if (from == STORE && to == SCALAR && trace.storesPending) drain();
}

void reportRaisedFlags()
{
    for (int from = 0; from < PIPES; ++from) {
        for (int to = 0; to < PIPES; ++to) {
            for (int id = 0; id < MAX_EVENTS; ++id) {
                const Flag& flag = core->flags[from][to][id];
                if (!flag.raised) continue;
                fault("leak", flag.site, "flag %s_%s %d is still set when the kernel ends; pair it with a WaitFlag",
                      PIPE_NAMES[from], PIPE_NAMES[to], id);
            }
        }
    }
}

// Calls `found` with each access of another pipe that `pipe` has not waited for, latest first.
template <typename Found>
void forEachUnordered(Pipe pipe, const Span& span, bool writes, Found found)
{
    for (int other = 0; other < PIPES; ++other) {
        if (other == pipe) continue;
        History& history = core->history[other];
        for (long age = 0; age < history.size(); ++age) {
            const Access& access = history.latest(age);
            if (access.tick <= core->known[pipe].ticks[other]) break;
            if ((writes || access.writes) && access.span.overlaps(span)) found(Pipe(other), access);
        }
    }
}

// A buffer or a tensor in global memory, as messages name it.
struct Place {
    const char* kind;
    uint32_t id;
    long start;
};

void checkOrder(Pipe pipe, const Span& span, bool writes, const char* call, Place place, uint32_t site)
{
    forEachUnordered(pipe, span, writes, [&](Pipe other, const Access& access) {
        // Any hand-over will do for the scalar unit: the vendor's compiler adds the wait itself.
        bool followed = pipe == SCALAR && access.tick <= core->handedOver.ticks[other];
        if (!followed) {
            fault("race", site, "%s %s {%s:%u} at byte {n:%ld} on pipe %s, while pipe %s may still be %s it at {at:%u}; "
                  "put EnQue and DeQue, or SetFlag and WaitFlag of %s_%s, between them%s",
                  call, writes ? "writes" : "reads", place.kind, place.id, most(span.low(), access.span.low()) - place.start,
                  PIPE_NAMES[pipe], PIPE_NAMES[other], access.writes ? "writing" : "reading", access.site,
                  PIPE_NAMES[other], PIPE_NAMES[pipe],
                  pipe == SCALAR || other == SCALAR ? " (as it is, it relies on the compiler's auto-sync)" : "");
        }
        if (pipe == SCALAR) {
            Clock waited = {};
            waited.ticks[other] = access.tick;
            receive(SCALAR, waited);
        }
    });
}

void checkAndRecord(Pipe pipe, const Span& span, bool writes, const char* call, Place place, uint32_t site)
{
    checkOrder(pipe, span, writes, call, place, site);
    core->history[pipe].add({span, ++core->tick, site, writes});
}

// Scalar loops run over whole tensors, so a tensor that no other pipe is using is checked once.
void checkScalar(const Span& span, bool writes, Place place, long placeBytes, long& quietAt, uint32_t site)
{
    if (quietAt != core->tick) {
        checkOrder(SCALAR, span, writes, writes ? "SetValue" : "GetValue", place, site);
        bool quiet = true;
        forEachUnordered(SCALAR, {place.start, placeBytes}, true, [&](Pipe, const Access&) { quiet = false; });
        if (quiet) quietAt = core->tick;
    }
    // A scalar read is over before the next instruction is issued, so only writes can race later.
    if (!writes) return;
    History& history = core->history[SCALAR];
    for (long age = 0; age < least(history.size(), 4); ++age) {
        Access& run = history.latest(age);
        if (run.tick > core->tick && run.site == site && run.span.high() == span.start) {
            run.span.bytes += span.bytes;
            return;
        }
    }
    history.add({span, core->tick + 1, site, true});
}

}  // namespace opsmith
