// Global memory: the bounds of each tensor, and what cores do to each other's bytes.
#include <sys/mman.h>

#include "data_cache.h"
#include "memory.h"
#include "order.h"
#include "overflow.h"
#include "polling.h"
#include "scheduler.h"

// The linker's marks around the program's code and constants.
extern "C" uint8_t __executable_start[], __data_start[];

namespace opsmith {
namespace {

// A store over bytes that another core has written or read, kept until the new values are in memory.
struct Overwrite {
    Access earlier;
    SiteId site;
    const Region* region;
    int64_t start;
    std::vector<uint8_t> before;
};

int regionBits = ZONE_BITS;
std::vector<std::unique_ptr<Region>> regions((GLOBAL_END - GLOBAL_START) >> ZONE_BITS);
size_t nextZone = 0;
std::vector<Overwrite> overwrites;

int64_t mappedSize(int64_t size) { return (divideUp(size, MAPPED_OVERRUN) + 1) * MAPPED_OVERRUN; }

const char* verb(Use use) { return use == Use::READ ? "reads" : "writes"; }

// A table such as `const __gm__ int32_t steps[]` is global memory too. It holds no junk, and no core writes it.
Bytes constantsAt(const uint8_t* address, int64_t size)
{
    if (address < __executable_start || address + size > __data_start) return {};
    static auto* const noJunk = static_cast<uint8_t*>(calloc(__data_start - __executable_start, 1));
    static const Place place = placeCalled("a constant table");
    return {const_cast<uint8_t*>(address), noJunk, noJunk, place, true};
}

void reportBounds(const Call& call, const Region& region, int64_t low, int64_t high, Use use)
{
    const std::string what = text("%s %s bytes {n:%ld} to {n:%ld} of %s, which holds {n:%ld} B", call.name, verb(use),
                                  low, high, nameOf(region.bytes.place), region.size);
    if (use != Use::READ && call.pipe != SCALAR && low >= 0 && low < region.size && high <= wholeBlocks(region.size)) {
        fault("padded_store", call.site,
              "%s: the tail is rounded up to 32 B. That is harmless if the tensor has an allocation of its own, but "
              "overwrites its neighbour if it is a slice; store the tail with DataCopyPad, or allow it with "
              "--allow padded_store",
              what.c_str());
    } else if (firstTime("outside_tensor", call.site)) {
        // A 32-bit product that has wrapped is negative, or as unsigned just under 2^32 elements.
        const bool hasWrapped = low <= -(1 << 24) || low - region.size >= int64_t(1) << 31;
        const char* fix =
            hasWrapped ? "the offset looks like a 32-bit overflow, or a value that was never set: compute it in int64_t"
                       : "check the offset and count against the tensor's size";
        logFault("outside_tensor", call.site, reportingCore, what + "; " + fix,
                 {region.bytes.place, hasWrapped ? "wrapped_offset" : ""});
    }
}

[[gnu::cold]] void reportStoreToInput(const Call& call, const Region& region)
{
    const Place place = region.bytes.place;
    if (!firstTime("store_to_input", call.site, place)) return;
    logFault(
        "store_to_input", call.site, reportingCore,
        text("%s writes %s, which the caller expects to stay as it is; declare the port as an output too, or store "
             "to the workspace",
             call.name, nameOf(place)),
        {place});
}

void noteOverwrite(const Call& call, const Access& earlier, const Region& region, int64_t low, int64_t high)
{
    overwrites.push_back({earlier, call.site, &region, low, {region.bytes.data + low, region.bytes.data + high}});
}

void reportUnorderedRead(const Access& reader, const Access& writer, Pipe first, const Region& region, int64_t low,
                         int64_t high)
{
    if (!firstTime("unordered_cores", reader.site)) return;
    logFault("unordered_cores", reader.site, reader.core,
             text("reads bytes {n:%ld} to {n:%ld} of %s, which %s writes at {at:%u}, with no SyncAll between%s", low,
                  high, nameOf(region.bytes.place), nameOfCore(writer.core).c_str(), writer.site,
                  launchedCores().cubes ? text(", nor a cross-core flag on pipe %s", PIPE_NAMES[first]).c_str() : ""));
}

void reportOtherCore(const Call& call, Use use, const Access& earlier, const Region& region, int64_t low, int64_t high,
                     int64_t size)
{
    if (use != Use::READ && earlier.use != Use::READ) return noteOverwrite(call, earlier, region, low, high);
    const Access now = {call.pipe, use, uint16_t(core->index), 0, call.site};
    const Access &reader = use == Use::READ ? now : earlier, &writer = use == Use::READ ? earlier : now;
    // A load of whole blocks hangs over into the next core's share of an in-place tensor, and ignores those lanes.
    const bool mayHangOver = reader.pipe == MTE2 && high - low < BLOCK_BYTES && (use != Use::READ || high - low < size);
    if (region.role != Region::WORKSPACE && mayHangOver) return;
    if (isPolling(reader.site)) return;
    if (use == Use::WRITE) return noteOverwrite(call, earlier, region, low, high);
    reportUnorderedRead(reader, writer, earlier.pipe, region, low, high);
}

bool changesNothing(const Overwrite& overwrite)
{
    const uint8_t* now = overwrite.region->bytes.data + overwrite.start;
    return core->registers.atomic == Atomic::NONE && !memcmp(overwrite.before.data(), now, overwrite.before.size());
}

// Cores that each store the same table and then read it get the same values in any order.
void settleRead(const Overwrite& read)
{
    const int64_t end = read.start + read.before.size();
    auto isReadersOwn = [&](const Overwrite& other) {
        return other.earlier.use == Use::WRITE && other.earlier.core == read.earlier.core && other.start < end &&
               read.start < other.start + int64_t(other.before.size());
    };
    if (changesNothing(read) && std::any_of(overwrites.begin(), overwrites.end(), isReadersOwn)) return;
    const Access writer = {EVERY_PIPE, Use::WRITE, uint16_t(reportingCore), 0, read.site};
    reportUnorderedRead(read.earlier, writer, read.earlier.pipe, *read.region, read.start, end);
}

}  // namespace

void expectRegions(int64_t count)
{
    while (int64_t(regions.size()) < 2 * count) {
        regions.resize(2 * regions.size());
        --regionBits;
    }
}

Region& addRegion(const std::string& name, Region::Role role, int64_t size)
{
    const int64_t length = mappedSize(size), zoneBytes = int64_t(1) << regionBits;
    constexpr int PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    // Zones are taken in turn, so that a pointer to a freed region does not soon point into another.
    for (size_t tried = 0; tried < regions.size() && length <= zoneBytes / 2; ++tried) {
        const size_t zone = nextZone++ % regions.size();
        if (regions[zone]) continue;
        void* wanted = reinterpret_cast<void*>(GLOBAL_START + zone * zoneBytes + zoneBytes / 2);
        if (mmap(wanted, length, PROT_READ | PROT_WRITE, PRIVATE | MAP_FIXED_NOREPLACE, -1, 0) != wanted) continue;
        madvise(wanted, size, MADV_HUGEPAGE);
        // The shadow takes no memory until junk is stored in it.
        auto* shadow = static_cast<uint8_t*>(mmap(nullptr, 2 * length, PROT_READ | PROT_WRITE, PRIVATE, -1, 0));
        if (shadow == MAP_FAILED) break;
        const Bytes bytes = {static_cast<uint8_t*>(wanted), shadow, shadow + length, placeCalled(name), true};
        regions[zone].reset(new Region{role, size, bytes});
        return *regions[zone];
    }
    outOfMemory();
}

void makeJunk(Region& region)
{
    if (setup.isTimeOnly) return;
    madvise(region.bytes.junk, region.size, MADV_HUGEPAGE);
    memset(region.bytes.data, setup.poison, region.size);
    memset(region.bytes.junk, ALL_JUNK, region.size);
    region.bytes.isClean = false;
}

void removeRegion(Region& region)
{
    munmap(region.bytes.data, mappedSize(region.size));
    munmap(region.bytes.junk, 2 * mappedSize(region.size));
    regions[(uintptr_t(region.bytes.data) - GLOBAL_START) >> regionBits].reset();
}

Region* regionOf(const void* address)
{
    const size_t zone = (uintptr_t(address) - GLOBAL_START) >> regionBits;
    return zone < regions.size() ? regions[zone].get() : nullptr;
}

GlobalRun access(const Call& call, const uint8_t* address, int64_t size, Use use, int64_t slack)
{
    if (!overwrites.empty()) settleOverwrites();
    Region* found = regionOf(address);
    if (!found) {
        if (const Bytes table = constantsAt(address, size); table && use == Use::READ) return {table, 0, size};
        if (uintptr_t(address) < LOCAL_END) {
            fault("no_memory", call.site,
                  "%s is given a GlobalTensor with no memory; call SetGlobalBuffer first, and check that an optional "
                  "input is present",
                  call.name);
        } else {
            fault("outside_tensor", call.site,
                  "%s %s an address that is far from every tensor; check that its pointer and offset were set",
                  call.name, verb(use));
        }
        return {};
    }
    Region& region = *found;
    const int64_t start = address - region.bytes.data;
    if (core->wrappedSite && region.role != Region::ARGUMENTS)
        checkWrappedOffset(call, region.bytes.place, start, size, use);
    if (start < 0 || start >= region.size || start + size > region.size + slack) {
        reportBounds(call, region, start, start + size, use);
    }
    if (use != Use::READ) {
        if (region.role == Region::INPUT) reportStoreToInput(call, region);
        if (!region.storeSite) {
            region.storeSite = call.site;
            region.storeCore = core->index;
        }
        region.bytes.isClean = false;
    }
    const int64_t low = std::max(start, int64_t(0)), high = std::min(start + size, region.size);
    if (low >= high) return {};
    if (region.isCached && call.pipe != SCALAR) bypassCache(call, region, low, high - low, use);

    if (region.role == Region::OUTPUT || region.role == Region::WORKSPACE) {
        const Access made = accessBy(call.pipe, use, call.site);
        region.log.record(low, high, made, core->released.of[call.pipe],
                          [&](const Access& earlier, int64_t from, int64_t to) {
                              if (isOrdered(earlier, call.pipe)) return;
                              if (earlier.core != made.core)
                                  return reportOtherCore(call, use, earlier, region, from, to, size);
                              // A scalar read is over before the next call is issued.
                              if (earlier.pipe == SCALAR && earlier.use == Use::READ) return;
                              resolveUnordered(call, use, earlier, region.bytes.place, from);
                          });
    }
    return {region.bytes + low, low - start, high - low};
}

void settleOverwrites()
{
    for (const Overwrite& overwrite : overwrites) {
        const Access& earlier = overwrite.earlier;
        if (earlier.use == Use::READ) {
            settleRead(overwrite);
            continue;
        }
        const Bytes& bytes = overwrite.region->bytes;
        const int64_t size = overwrite.before.size();
        const bool isSame = earlier.use == Use::WRITE && changesNothing(overwrite);
        const char* rule = isSame ? "same_values_stored" : "overlapping_stores";
        if (!firstTime(rule, earlier.site)) continue;
        logFault(rule, earlier.site, earlier.core,
                 text("writes bytes {n:%ld} to {n:%ld} of %s, which %s also writes at {at:%u}; %s", overwrite.start,
                      overwrite.start + size, nameOf(bytes.place), nameOfCore(reportingCore).c_str(), overwrite.site,
                      isSame ? "both store the same values in this run, so their order makes no difference"
                             : "give each core its own bytes, or use atomics"));
    }
    overwrites.clear();
}

void forgetGlobalAccesses()
{
    forgetCaches();
    for (const std::unique_ptr<Region>& region : regions) {
        if (region) {
            region->log.clear();
            region->published.clear();
            std::fill_n(region->bypassesL2, 2, false);
        }
    }
}

}  // namespace opsmith
