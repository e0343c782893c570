// What orders one pipe after another, and the races where nothing does.
#pragma once
#include <optional>

#include "core.h"
#include "opsmith/abi/order.h"

namespace opsmith {

// What a flag that is set on `from` tells whoever waits for it.
Clock release(Pipe from);
void acquire(Pipe to, const Clock& clock);
// The same order, which takes no time.
void orderAfter(Pipe later, Pipe earlier);
void barrier(Pipe pipe);
// `acquire`, for a WaitFlag or a DeQue.
void waitFor(Pipe to, const Clock& clock);

// The same between cores.
CoreTicks releaseToCores(Pipe from);
void acquireFromCores(Pipe to, const CoreTicks& ticks);

// An access by the present call of a pipe.
inline Access accessBy(Pipe pipe, Use use, SiteId site)
{
    return {pipe, use, uint16_t(core->index), core->issued.of[pipe], site};
}

// Whether an access by any core is known to be over when `pipe` makes its present call.
inline bool isOrdered(const Access& earlier, Pipe pipe)
{
    const Clock& known = core->known[pipe];
    if (earlier.core == uint16_t(core->index)) {
        return earlier.tick <= known.own.of[earlier.pipe] ||
               (earlier.pipe == pipe && earlier.tick == core->issued.of[pipe]);
    }
    if (!known.others) return false;
    auto found = known.others->find(earlier.core);
    return found != known.others->end() && earlier.tick <= found->second.of[earlier.pipe];
}

// Two accesses of one core with nothing between them: a race, unless the compiler's auto-sync orders them.
void resolveUnordered(const Call& call, Use use, const Access& earlier, Place place, int64_t offset);

// While one lives, a store over an unordered store waits for its verdict, since equal values do no harm in any order.
class PendingOverwrite {
public:
    PendingOverwrite();
    ~PendingOverwrite();
    bool isFound() const { return found.has_value(); }
    void report(bool storesSameValues);

private:
    friend void resolveUnordered(const Call&, Use, const Access&, Place, int64_t);
    struct Found {
        Call call;
        Access earlier;
        Place place;
        int64_t offset;
    };
    std::optional<Found> found;
};

// For a TPipe on a cube core.
void presetFlags();
void reportRaisedFlags();
void reportLockedMutexes();

}  // namespace opsmith
