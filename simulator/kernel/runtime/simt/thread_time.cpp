#include "thread_time.h"

#include <unordered_map>
#include <utility>

#include "block.h"
#include "timing/calls.h"
#include "timing/estimate.h"
#include "timing/time_only.h"

namespace opsmith::simt {
namespace {

// Threads reach global memory in pieces of this size, and those of a warp that want the same piece share it.
constexpr int64_t PIECE_BYTES = 128;

int64_t accesses, pieces, globalBytes;
uint64_t blocksRun;
uint32_t asked[1 << 12];  // hashes of the latest pieces, each with the warp and the line that asked for it
// The atomics on one piece take turns, whichever cores they come from.
std::unordered_map<uintptr_t, int64_t> atomicsByPiece;
int64_t longestTurn;

}  // namespace

void startTiming(const Call& call)
{
    if (setup.isTimeOnly && timing::hasSkippedCopies()) timing::refuseTimeOnly(call);
    if (!timing::hasThreads) atomicsByPiece = {};
    timing::hasThreads = core->hasThreads = true;
    ++blocksRun;
    accesses = pieces = globalBytes = longestTurn = 0;
}

void countAccess(SiteId site, const uint8_t* address, int64_t size, bool isAtomic)
{
    ++accesses;
    if (uintptr_t(address) < GLOBAL_START) return;
    constexpr uint64_t MIXER = 0x9E3779B97F4A7C15;
    const uint64_t asker = ((blocksRun << 32 | site) * MIXER + threadRank / WARP_LANES) * MIXER;
    const uint64_t hash = (asker + uintptr_t(address) / PIECE_BYTES) * MIXER;
    pieces += std::exchange(asked[hash >> 52], uint32_t(hash >> 16)) != uint32_t(hash >> 16);
    globalBytes += size;
    if (isAtomic) longestTurn = std::max(longestTurn, ++atomicsByPiece[uintptr_t(address) / PIECE_BYTES]);
}

void finishTiming(const Call& call)
{
    using timing::costs;
    core->hasThreads = false;
    if (!costs.areKnown) return;
    const int64_t cycles = std::max({divideUp(accesses, WARP_LANES) * costs.scalarAccess,
                                     int64_t(pieces * PIECE_BYTES / costs.loadRate), longestTurn * costs.latency});
    const uint32_t bytes = std::min<int64_t>({globalBytes, pieces * PIECE_BYTES, UINT32_MAX});
    timing::SourceLine& line = timing::lineOf(call);
    core->timeline.transfer(VECTOR, line, timing::addTransfer(line, nullptr, 0, bytes, 1, 0), 0,
                            costs.vectorStartup + cycles + 1);
}

}  // namespace opsmith::simt
