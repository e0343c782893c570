#include "polling.h"

#include <set>

#include "order.h"
#include "scheduler.h"
#include "timing/estimate.h"
#include "timing/time_only.h"

namespace opsmith {
namespace {

// So many reads of one address by one line, each from memory, are a spin.
constexpr int SPIN_READS = 256;

std::set<SiteId> pollingSites;

struct {
    const uint8_t* address;
    SiteId site;
    int32_t core;
    int count;
} recentReads[251];

bool isSpinning(SiteId site, const uint8_t* address)
{
    auto& read = recentReads[(uintptr_t(address) + site) % std::size(recentReads)];
    if (read.address != address || read.site != site || read.core != core->index) read = {address, site, core->index};
    return ++read.count % SPIN_READS == 0;
}

}  // namespace

void notePoll(const Call& call, const uint8_t* address, int64_t size, bool isCached)
{
    expectsPoll = false;
    const bool spins = isSpinning(call.site, address);
    if (spins || !isCached) pollingSites.insert(call.site);
    if (spins && setup.isTimeOnly) timing::refuseTimeOnly(call);
    timing::hasPolls |= spins;
    if (spins) giveWay();
    const Region* region = regionOf(address);
    if (!region || address < region->bytes.data || !isPolling(call.site)) return;
    bool isRaised = false;
    const int64_t start = address - region->bytes.data;
    region->log.findWrites(start, start + size, [&](const Access& earlier, int64_t, int64_t) {
        isRaised |= earlier.core != uint16_t(core->index) && !isOrdered(earlier, SCALAR);
    });
    timing::hasPolls |= isRaised;
    if (isRaised) acquireFromCores(SCALAR, workOfOtherCores());
}

void noteLoad(const Call& call, const uint8_t* address, int64_t size)
{
    static struct {
        const uint8_t* address;
        const Core* core;
        Work work;
    } last;
    const Region* region = regionOf(address);
    if (!region || region->role == Region::INPUT) return;
    const Work& work = core->work;
    const bool repeats = last.address == address && last.core == core && work.copies == last.work.copies + 1 &&
                         work.scalarAccesses > last.work.scalarAccesses;
    last = {address, core, work};
    if (repeats || isPolling(call.site)) notePoll(call, address, size, true);
}

bool isPolling(SiteId site) { return pollingSites.count(site); }

}  // namespace opsmith
