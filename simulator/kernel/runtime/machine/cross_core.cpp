// How cores wait for each other in hardware: cross-core flags, and SyncAll.
#include "cross_core.h"

#include <deque>

#include "order.h"
#include "scheduler.h"
#include "support.h"
#include "timing/calls.h"

namespace opsmith {
namespace {

constexpr int FLAG_IDS = 16, MAX_COUNT = 15;

// The cores from `first` on, by their numbers.
struct CoreRange {
    int64_t first, count;
};

// Some cores set a flag. Once each of them has, it counts as one for each of the receivers.
struct Route {
    CoreRange senders, receivers;
    int counter;  // of each receiver
};

// What the senders have set, and their slowest has not.
struct Rounds {
    struct Round {
        int64_t arrived = 0;
        CoreTicks known;
        Moment moment = 0;
        SiteId site = NO_SITE;  // of its last sender
        int32_t sender = 0;
    };
    std::deque<Round> open;
    int64_t closed = 0;
    std::map<int32_t, int64_t> timesSet;  // by core
};

// The cores that have reached the present SyncAll.
struct Meeting {
    int64_t arrived = 0, round = 0;
    CoreTicks gathered, agreed;
    Moment latest = 0, met = 0;
};

struct Flags {
    int64_t launch = 0;
    std::map<std::tuple<CrossCoreMode, int64_t, int>, Rounds> rounds;  // by mode, first sender and id
    std::map<std::pair<int64_t, int>, std::deque<Rounds::Round>> counters;  // by core and counter
    Meeting ofVectors, ofAll;
};

Flags& flags()
{
    static Flags state;
    if (state.launch != launchNumber()) state = {launchNumber()};
    return state;
}

// Modes 0 to 2 share a core's counters, and a chip keeps only the low bits of an id.
// Mode 4 has counters of its own, and on a cube core as many again for the second vector core.
int counterOf(CrossCoreMode mode, int id, bool isCube)
{
    return mode == CrossCoreMode::CUBE_AND_ONE ? FLAG_IDS + id % (FLAG_IDS * (isCube ? 2 : 1)) : id % FLAG_IDS;
}

Route routeOf(CrossCoreMode mode, int id)
{
    const CoreRole& role = core->role;
    const int64_t vectors = launchedCores().vectors, allVectors = vectors * blockCount();
    const CoreRange self = {core->index, 1}, ownCube = {allVectors + role.block, launchedCores().cubes};
    const CoreRange ownVectors = {role.block * vectors, vectors};
    const CoreRange ofKind = role.isCube ? CoreRange{allVectors, blockCount()} : CoreRange{0, allVectors};
    const int counter = counterOf(mode, id, false);
    switch (mode) {
        case CrossCoreMode::ALL_OF_KIND: return {ofKind, ofKind, counter};
        case CrossCoreMode::VECTOR_PAIR: return {ownVectors, ownVectors, counter};
        case CrossCoreMode::CUBE_AND_BOTH:
            return role.isCube ? Route{self, ownVectors, counter} : Route{ownVectors, ownCube, counter};
        default: break;
    }
    if (!role.isCube) return {self, ownCube, counter + role.subBlock * FLAG_IDS};
    const int subBlock = id / FLAG_IDS % 2;
    return {self, {ownVectors.first + subBlock, subBlock < vectors}, counter};
}

void checkMode(const Call& call, CrossCoreMode mode)
{
    requireInstruction(call, "CrossCoreSetFlag", DType::uint8);
    if (mode == CrossCoreMode::CUBE_AND_ONE) requireInstruction(call, "CrossCoreSetFlag in mode 4", DType::uint8);
}

// How far the round of this flag has come, if some of its senders have set it.
std::string progressOf(int id)
{
    for (const auto& [key, rounds] : flags().rounds) {
        const auto& [setMode, first, setId] = key;
        if (setId % FLAG_IDS != id % FLAG_IDS || rounds.open.empty()) continue;
        if (setMode == CrossCoreMode::ALL_OF_KIND && first == routeOf(setMode, id).senders.first) {
            return text("only %ld of %ld cores set flag %d", rounds.open[0].arrived, routeOf(setMode, id).senders.count,
                        id);
        }
        if (setMode != CrossCoreMode::ALL_OF_KIND && first == core->role.block * launchedCores().vectors)
            return text("only one of the two vector cores sets flag %d", id);
    }
    return text("no core sets flag %d for it", id);
}

}  // namespace

void setCrossCoreFlag(CrossCoreMode mode, Pipe pipe, int id, Site site)
{
    const Call call = {"CrossCoreSetFlag", pipe, siteId(site)};
    checkMode(call, mode);
    if (mode == CrossCoreMode::VECTOR_PAIR && core->role.isCube) return skipOnThisCore(call.name, call.site);
    const Route route = routeOf(mode, id);
    Rounds& rounds = flags().rounds[{mode, route.senders.first, counterOf(mode, id, core->role.isCube)}];
    const size_t index = rounds.timesSet[core->index]++ - rounds.closed;
    if (index == rounds.open.size()) rounds.open.emplace_back();
    Rounds::Round& round = rounds.open[index];
    round.known = joined(round.known, releaseToCores(pipe));
    round.moment = timing::laterOf(round.moment, timing::signal(pipe));
    round.site = call.site;
    round.sender = core->index;
    if (++round.arrived < route.senders.count) return;
    for (int64_t receiver = 0; receiver < route.receivers.count; ++receiver) {
        std::deque<Rounds::Round>& counter = flags().counters[{route.receivers.first + receiver, route.counter}];
        counter.push_back(round);
        if (counter.size() <= MAX_COUNT) continue;
        // Another core may well be quick enough to keep the count low.
        const bool isOwn = route.receivers.first + receiver == core->index;
        fault(isOwn ? "flag_set_twice" : "flag_may_overflow", call.site,
              "cross-core flag %d is set more than %d times with no CrossCoreWaitFlag, which overflows its counter%s",
              id, MAX_COUNT, isOwn ? "" : " unless the other core keeps up; wait for a flag from it now and then");
    }
    rounds.open.pop_front();
    ++rounds.closed;
}

void waitCrossCoreFlag(CrossCoreMode mode, Pipe pipe, int id, Site site)
{
    checkMode({"CrossCoreWaitFlag", pipe, siteId(site)}, mode);
    std::deque<Rounds::Round>& counter = flags().counters[{core->index, counterOf(mode, id, core->role.isCube)}];
    if (counter.empty()) {
        waitUntil(
            siteId(site), [&] { return !counter.empty(); },
            [&] { return "CrossCoreWaitFlag waits for ever: " + progressOf(id); });
    }
    acquireFromCores(pipe, counter.front().known);
    timing::awaitSignal(pipe, counter.front().moment);
    counter.pop_front();
}

void reportCrossCoreFlags()
{
    for (const auto& [key, counter] : flags().counters) {
        if (counter.empty() || !firstTime("cross_flag_left_set", counter.back().site)) continue;
        logFault("cross_flag_left_set", counter.back().site, counter.back().sender,
                 text("cross-core flag %d is still set for %s when the kernel ends; pair it with a CrossCoreWaitFlag",
                      key.second % FLAG_IDS, nameOfCore(key.first).c_str()));
    }
}

void syncAll(int usedCores, bool isOfVectors, Site site)
{
    const BlockCores cores = launchedCores();
    if (isOfVectors && core->role.isCube) return skipOnThisCore("SyncAll", siteId(site));
    isOfVectors |= !cores.cubes;
    Meeting& meeting = isOfVectors ? flags().ofVectors : flags().ofAll;
    const int64_t round = meeting.round;
    const int64_t expected = usedCores ? usedCores : blockCount() * (cores.vectors + (isOfVectors ? 0 : cores.cubes));
    meeting.gathered = joined(meeting.gathered, releaseToCores(EVERY_PIPE));
    meeting.latest = timing::laterOf(meeting.latest, timing::signal(EVERY_PIPE));
    if (++meeting.arrived == expected) meeting = {0, round + 1, nullptr, meeting.gathered, 0, meeting.latest};
    waitUntil(
        siteId(site), [&] { return meeting.round > round; },
        [&] {
            return text("SyncAll waits for ever: only %ld of %ld cores reach it; call it on every core",
                        meeting.arrived, expected);
        });
    acquireFromCores(EVERY_PIPE, meeting.agreed);
    timing::awaitSignal(SCALAR, meeting.met);
}

}  // namespace opsmith
