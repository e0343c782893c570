#include "shared_memory.h"

#include "costs.h"
#include "machine/memory.h"

namespace opsmith::timing {
namespace {

constexpr uint32_t NEVER_CACHED = 1;

struct Traffic {
    const Region* region;
    std::vector<uint32_t> entries;  // for each line, the number with which it last entered the cache; 0 if unreached
    int64_t lines = 0, bytesIn = 0, bytesOut = 0;
};

// The bytes that go to or from memory for a transfer: in its own direction, and from L2 to make room.
struct Misses {
    int64_t own = 0, evicted = 0;
};

// The vendor does not say what the cache evicts. Here it starts empty, and drops the line that came in first.
class Cache {
public:
    explicit Cache(uint32_t lines)
        : lines(lines),
          entered(NEVER_CACHED + lines),
          mask((2U << (31 - __builtin_clz(lines | 1))) - 1),
          dirty(mask / 64 + 1)
    {
    }

    void access(uint32_t& entry, bool isStore, Misses& misses)
    {
        if (entered - entry >= lines) {
            entry = ++entered;
            const uint32_t oldest = entry - lines;
            misses.own += isStore ? 0 : LINE_BYTES;
            misses.evicted += (wordOf(oldest) >> oldest % 64 & 1) * LINE_BYTES;
            wordOf(oldest) &= ~(uint64_t(1) << oldest % 64);
        }
        wordOf(entry) |= uint64_t(isStore) << entry % 64;
    }

private:
    uint64_t& wordOf(uint32_t entry) { return dirty[(entry & mask) / 64]; }

    uint32_t lines, entered, mask;
    std::vector<uint64_t> dirty;  // a bit for each entry, in a ring
};

// A transfer that is under way.
struct Request {
    const void* address;
    int track;
    int64_t until;
};

// Memory and L2 serve one transfer after another, and take turns, as in the vendor's own formula.
double servedUntil, memoryBusy, l2Busy;
Cache cache(0);
std::vector<Traffic> traffic;
Request requests[256];

Traffic& trafficOf(Region& region)
{
    if (region.traffic >= traffic.size() || traffic[region.traffic].region != &region) {
        region.traffic = traffic.size();
        traffic.push_back({&region, std::vector<uint32_t>(divideUp(region.size, LINE_BYTES))});
    }
    return traffic[region.traffic];
}

Misses passThroughCache(const Transfer& transfer, int64_t offset)
{
    const int64_t bytes = int64_t(transfer.bytes) * transfer.rows;
    if (!transfer.region) return {bytes};
    const bool isStore = transfer.flags & Transfer::STORES, bypassesL2 = transfer.flags & Transfer::BYPASSES_L2;
    Traffic& seen = trafficOf(*transfer.region);
    (isStore ? seen.bytesOut : seen.bytesIn) += bytes;
    Misses misses;
    int64_t fresh = 0;
    for (uint64_t row = 0, start = offset; row < transfer.rows; ++row, start += transfer.pitch) {
        const uint64_t end = std::min<uint64_t>(divideUp(start + transfer.bytes, LINE_BYTES), seen.entries.size());
        for (uint64_t line = start / LINE_BYTES; line < end; ++line) {
            uint32_t& entry = seen.entries[line];
            fresh += !entry;
            if (!entry) entry = NEVER_CACHED;
            if (!bypassesL2) cache.access(entry, isStore, misses);
        }
    }
    seen.lines += fresh;
    return bypassesL2 ? Misses{wholeBlocks(transfer.bytes) * transfer.rows} : misses;
}

}  // namespace

[[gnu::flatten]] Served serve(const Transfer& transfer, int64_t offset, int track, int64_t now, int64_t start,
                              int64_t cycles)
{
    const uint8_t* address = transfer.region ? transfer.region->bytes.data + offset : nullptr;
    Request& latest = requests[uintptr_t(address) * 0x9E3779B97F4A7C15 >> 56];
    const bool collides =
        address && latest.address == address && latest.track / PIPES != track / PIPES && start < latest.until;
    double slowdown = transfer.flags & Transfer::UNALIGNED ? costs.unalignedSlowdown : 1;
    if (collides) {
        slowdown *= costs.sameAddressSlowdown;
        cycles *= costs.sameAddressSlowdown;
    }

    const Misses misses = passThroughCache(transfer, offset);
    // This is negative for a part of a line, whose rest has been paid for once it is read from L2.
    const int64_t hit = int64_t(transfer.bytes) * transfer.rows - misses.own;
    const double ofMemory = slowdown * (misses.own + misses.evicted) * costs.memoryByte,
                 ofL2 = slowdown * hit * costs.l2Byte;
    memoryBusy += ofMemory;
    l2Busy += ofL2;
    servedUntil = std::max<double>(servedUntil, std::min(now, start)) + (ofMemory + ofL2);
    const int64_t freeAt = std::max<int64_t>(start + cycles, servedUntil);
    const int latency = costs.latency + (misses.own && !(transfer.flags & Transfer::STORES) ? costs.missLatency : 0);
    latest = {address, track, freeAt + latency};
    return {freeAt, latency};
}

void countScalar(Region& region, int64_t offset, int64_t size, bool isStore)
{
    Traffic& seen = trafficOf(region);
    (isStore ? seen.bytesOut : seen.bytesIn) += size;
    uint32_t& entry = seen.entries[offset / LINE_BYTES];
    if (!entry) {
        entry = NEVER_CACHED;
        ++seen.lines;
    }
}

void clearSharedMemory()
{
    servedUntil = memoryBusy = l2Busy = 0;
    cache = Cache(std::clamp<int64_t>(setupNumber("l2_size") / LINE_BYTES, 1, 1 << 24));
    traffic.clear();
    std::fill_n(requests, std::size(requests), Request());
}

MemoryUse memoryUse()
{
    MemoryUse use = {memoryBusy + std::min(l2Busy, 0.0), std::max(l2Busy, 0.0)};
    for (const Traffic& seen : traffic) {
        if (seen.region->role != Region::INPUT && seen.region->role != Region::OUTPUT) continue;
        const int64_t reached = std::min(seen.region->size, seen.lines * LINE_BYTES);
        use.leastIn += std::min(seen.bytesIn, reached);
        use.leastOut += std::min(seen.bytesOut, reached);
    }
    return use;
}

}  // namespace opsmith::timing
