#include "shared_memory.h"

#include "costs.h"
#include "machine/memory.h"

namespace opsmith::timing {
namespace {

// It serves one transfer after another.
struct Channel {
    double freeAt = 0, busy = 0;

    double serve(double start, double cycles)
    {
        busy += cycles;
        return freeAt = std::max(freeAt, start) + cycles;
    }
};

constexpr uint32_t NEVER_CACHED = 1;

struct Traffic {
    const Region* region;
    std::vector<uint32_t> entries;  // for each line, the number with which it last entered the cache; 0 if unreached
    int64_t lines = 0, bytesIn = 0, bytesOut = 0;
};

// The vendor does not say what the cache evicts. Here it starts empty, and drops the line that came in first.
class Cache {
public:
    explicit Cache(uint32_t lines)
        : lines(lines), entered(NEVER_CACHED + lines), isDirty(2U << (31 - __builtin_clz(lines | 1)))
    {
    }

    // The lines that go between the cache and memory for it.
    int access(uint32_t& entry, bool isStore)
    {
        const uint32_t mask = isDirty.size() - 1;
        if (entered - entry < lines) return isDirty[entry & mask] |= isStore, 0;
        entry = ++entered;
        const int moved = !isStore + isDirty[(entry - lines) & mask];
        isDirty[entry & mask] = isStore;
        return moved;
    }

private:
    uint32_t lines, entered;
    std::vector<uint8_t> isDirty;  // by entry, in a ring
};

// A transfer that is under way.
struct Request {
    const void* address;
    int core;
    double until;
};

Channel memory, l2;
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

// The bytes that go between the cache and memory.
int64_t passThroughCache(const Transfer& transfer)
{
    const int64_t bytes = int64_t(transfer.bytes) * transfer.rows;
    if (!transfer.region) return bytes;
    Traffic& seen = trafficOf(*transfer.region);
    (transfer.isStore ? seen.bytesOut : seen.bytesIn) += bytes;
    int64_t moved = 0, fresh = 0;
    for (uint64_t row = 0, start = transfer.offset; row < transfer.rows; ++row, start += transfer.pitch) {
        const uint64_t end = std::min<uint64_t>(divideUp(start + transfer.bytes, LINE_BYTES), seen.entries.size());
        for (uint64_t line = start / LINE_BYTES; line < end; ++line) {
            uint32_t& entry = seen.entries[line];
            fresh += !entry;
            if (!entry) entry = NEVER_CACHED;
            if (!transfer.bypassesL2) moved += cache.access(entry, transfer.isStore);
        }
    }
    seen.lines += fresh;
    return transfer.bypassesL2 ? wholeBlocks(transfer.bytes) * transfer.rows : moved * LINE_BYTES;
}

}  // namespace

[[gnu::flatten]] Served serve(const Transfer& transfer, int core, double start, double cycles)
{
    const uint8_t* address = transfer.region ? transfer.region->bytes.data + transfer.offset : nullptr;
    Request& latest = requests[uintptr_t(address) * 0x9E3779B97F4A7C15 >> 56];
    const bool collides = address && latest.address == address && latest.core != core && start < latest.until;
    const double queueing = collides ? costs.sameAddressSlowdown : 1;
    const double slowdown = queueing * (transfer.isUnaligned ? costs.unalignedSlowdown : 1);

    const int64_t missed = passThroughCache(transfer);
    double freeAt =
        std::max(start + cycles * queueing, l2.serve(start, slowdown * transfer.bytes * transfer.rows * costs.l2Byte));
    if (missed) freeAt = std::max(freeAt, memory.serve(start, slowdown * missed * costs.memoryByte));
    const int latency = costs.latency + (missed && !transfer.isStore ? costs.missLatency : 0);
    latest = {address, core, freeAt + latency};
    return {freeAt, latency};
}

void countScalar(Region& region, int64_t offset, int64_t size, bool isStore)
{
    Traffic& seen = trafficOf(region);
    (isStore ? seen.bytesOut : seen.bytesIn) += size;
    uint32_t& entry = seen.entries[offset / LINE_BYTES];
    if (!entry) entry = NEVER_CACHED, ++seen.lines;
}

void clearSharedMemory()
{
    memory = l2 = {};
    cache = Cache(std::clamp<int64_t>(setupNumber("l2_size") / LINE_BYTES, 1, 1 << 24));
    traffic.clear();
    std::fill_n(requests, std::size(requests), Request());
}

MemoryUse memoryUse()
{
    MemoryUse use = {memory.busy, l2.busy};
    for (const Traffic& seen : traffic) {
        if (seen.region->role != Region::INPUT && seen.region->role != Region::OUTPUT) continue;
        const int64_t reached = std::min(seen.region->size, seen.lines * LINE_BYTES);
        use.leastIn += std::min(seen.bytesIn, reached);
        use.leastOut += std::min(seen.bytesOut, reached);
    }
    return use;
}

}  // namespace opsmith::timing
