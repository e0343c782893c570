// Calls that a warp's lanes make together. Where they wait at different calls, the earliest in the program goes
// first, so the lanes that took a branch or a longer loop catch up with the others.
#include <optional>

#include "block.h"
#include "machine/lanes.h"

namespace opsmith::simt {
namespace {

// The kernel is compiled with frame pointers.
struct Frame {
    const Frame* caller;
    uintptr_t returnAddress;
};

struct Arrival {
    uint64_t value;
    std::vector<uintptr_t> path;  // the return addresses that lead to the call, from the outermost
};

Arrival arrivals[MAX_THREADS];
// Every lane reads its gathering before the warp's next call is finished.
Gathering gatherings[MAX_THREADS / WARP_LANES];
std::optional<uint64_t> reductions[MAX_THREADS / WARP_LANES];  // of each gathering, once a lane has asked

bool isNan(DType type, uint64_t code)
{
    uint8_t differs;
    const void* const in[] = {&code, &code, nullptr};
    compute(Primitive::not_equal, type, {}, &differs, in, 1);
    return differs;
}

// A maximum or minimum passes over a NaN.
uint64_t combine(Primitive primitive, DType type, uint64_t a, uint64_t b)
{
    const uint64_t result = computeLane(primitive, type, a, b);
    if (primitive == Primitive::add || !isNan(type, result)) return result;
    return isNan(type, a) ? b : a;
}

}  // namespace

const Gathering& gather(const char* name, uint64_t value, const void* frame, Site site)
{
    static const Gathering alone = {~0U};
    if (!requireThread(name, site)) return alone;
    Arrival& arrival = arrivals[threadRank];
    arrival.value = value;
    arrival.path.clear();
    for (auto* at = static_cast<const Frame*>(frame); at != block.threads[threadRank].outerFrame; at = at->caller)
        arrival.path.push_back(at->returnAddress);
    std::reverse(arrival.path.begin(), arrival.path.end());
    waitAs(Thread::AT_WARP_CALL);
    return gatherings[threadRank / WARP_LANES];
}

bool finishWarpCall(int warp)
{
    const uint32_t first = warp * WARP_LANES, lanes = std::min<uint32_t>(WARP_LANES, block.size - first);
    Gathering& gathering = gatherings[warp];
    const Arrival* earliest = nullptr;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        if (block.threads[first + lane].state != Thread::AT_WARP_CALL) continue;
        const Arrival& arrival = arrivals[first + lane];
        if (!earliest || arrival.path < earliest->path) {
            earliest = &arrival;
            gathering.active = 0;
        }
        if (arrival.path == earliest->path) gathering.active |= 1U << lane;
    }
    if (!earliest) return false;
    gathering.nonzero = 0;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        if (!(gathering.active >> lane & 1)) continue;
        gathering.values[lane] = arrivals[first + lane].value;
        if (gathering.values[lane]) gathering.nonzero |= 1U << lane;
        block.threads[first + lane].state = Thread::READY;
    }
    block.converged[warp] = block.epoch++;
    reductions[warp].reset();
    return true;
}

uint64_t valueOfLane(const char* name, const Gathering& gathering, int lane, Site site)
{
    if (gathering.active >> lane & 1) return gathering.values[lane];
    static const Place place = placeCalled("the value of a lane that is not active");
    noteScalarJunk({name, VECTOR, siteId(site)}, {nullptr, nullptr, nullptr, place}, 0);
    return setup.poison * 0x0101010101010101;
}

uint64_t reduceLanes(const Gathering& gathering, Primitive primitive, DType type)
{
    std::optional<uint64_t>& result = reductions[threadRank / WARP_LANES];
    if (result) return *result;
    Gathering partial = gathering;
    for (int step = 1; step < WARP_LANES; step *= 2) {
        for (int lane = 0; lane < WARP_LANES; lane += 2 * step) {
            if (!(partial.active >> (lane + step) & 1)) continue;
            uint64_t &own = partial.values[lane], other = partial.values[lane + step];
            own = partial.active >> lane & 1 ? combine(primitive, type, own, other) : other;
            partial.active |= 1U << lane;
        }
    }
    return *(result = partial.values[0]);
}

int checkedWidth(const char* name, int width, Site site)
{
    if (width > 0 && width <= WARP_LANES && !(width & (width - 1))) return width;
    fault("invalid_argument", siteId(site), "%s takes groups of 1, 2, 4, 8, 16 or 32 lanes, not %d", name, width);
    return WARP_LANES;
}

}  // namespace opsmith::simt
