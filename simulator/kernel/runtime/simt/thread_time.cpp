#include "thread_time.h"

#include "opsmith/abi/simt.h"
#include "timing/calls.h"
#include "timing/estimate.h"
#include "timing/time_only.h"

namespace opsmith::simt {
namespace {

// Threads reach global memory in pieces of this size, and neighbours that want the same piece share it.
constexpr int64_t PIECE_BYTES = 128;

int64_t accesses, pieces, globalBytes;
uintptr_t latestPieces[64];  // by site

}  // namespace

void startTiming(const Call& call)
{
    if (setup.isTimeOnly && timing::hasSkippedCopies()) timing::refuseTimeOnly(call);
    timing::hasThreads = core->hasThreads = true;
    accesses = pieces = globalBytes = 0;
}

void countAccess(SiteId site, const uint8_t* address, int64_t size)
{
    ++accesses;
    if (uintptr_t(address) < GLOBAL_START) return;
    uintptr_t& latest = latestPieces[timing::slotOf(site) % std::size(latestPieces)];
    pieces += latest != uintptr_t(address) / PIECE_BYTES;
    latest = uintptr_t(address) / PIECE_BYTES;
    globalBytes += size;
}

void finishTiming(const Call& call)
{
    using timing::costs;
    core->hasThreads = false;
    if (!costs.areKnown) return;
    const int64_t cycles =
        std::max<int64_t>(divideUp(accesses, WARP_LANES) * costs.scalarAccess, pieces * PIECE_BYTES / costs.loadRate);
    const uint32_t bytes = std::min<int64_t>({globalBytes, pieces * PIECE_BYTES, UINT32_MAX});
    timing::nextTransfer() = {nullptr, 0, 0, bytes, 1};
    core->timeline.transfer(VECTOR, timing::lineOf(call), costs.vectorStartup + cycles + 1);
}

}  // namespace opsmith::simt
