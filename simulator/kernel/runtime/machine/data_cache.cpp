#include "data_cache.h"

#include "opsmith/abi/buffers.h"
#include "order.h"
#include "polling.h"

namespace opsmith {
namespace {

constexpr int64_t LINE_BYTES = 64;

// One core's copy of a line. The masks have a bit for each byte.
struct CachedLine {
    int32_t core;
    uint64_t dirty = 0;  // stored here, and not yet written back
    uint64_t stale = 0;  // changed in memory since the line was loaded
    SiteId storeSite = NO_SITE, staleSite = NO_SITE;
    Tick storeTick = 0;
};

// A line that was written back only after its core had told the others of the store, as by SyncAll.
struct LateFlush {
    CachedLine copy;
    Access flush;
};
std::map<uintptr_t, LateFlush> lateFlushes;

// By the line's address.
std::map<uintptr_t, std::vector<CachedLine>> lines;
// Scalar loops stay on one line of each of a few tensors.
struct {
    uintptr_t address;
    std::vector<CachedLine>* copies;
} recent[7];

std::vector<CachedLine>& copiesOf(uintptr_t line)
{
    auto& cached = recent[(line >> ZONE_BITS) % std::size(recent)];
    if (cached.address != line) cached = {line, &lines[line]};
    return *cached.copies;
}

uint64_t maskOf(uintptr_t line, uintptr_t start, uintptr_t end)
{
    const int64_t low = std::max(start, line) - line, count = std::min(end, line + LINE_BYTES) - line - low;
    return ~0ULL >> (LINE_BYTES - count) << low;
}

// A line, as messages name it.
std::string describe(const Region& region, uintptr_t line)
{
    return text("the 64 B line at byte {n:%ld} of %s", line - uintptr_t(region.bytes.data), nameOf(region.bytes.place));
}

void reportSharedLine(SiteId storeSite, int32_t storer, SiteId otherSite, int32_t other, const Region& region,
                      uintptr_t line)
{
    if (!firstTime("shared_cache_line", storeSite)) return;
    logFault(
        "shared_cache_line", storeSite, storer,
        text("stores a scalar into %s, which core %d also writes at {at:%u}; a core writes its whole line back over "
             "the other's bytes, so give each core whole lines, or store with DataCopyPad",
             describe(region, line).c_str(), other, otherSite));
}

void reportStaleWriteBack(SiteId storeSite, SiteId otherSite, const Region& region, uintptr_t line)
{
    if (!firstTime("stale_write_back", storeSite)) return;
    logFault(
        "stale_write_back", storeSite, core->index,
        text("stores a scalar into %s, which was cached before {at:%u} changed it; writing the line back undoes that, "
             "so call DataCacheCleanAndInvalid between them",
             describe(region, line).c_str(), otherSite));
}

void reportUnflushed(const Call& call, const CachedLine& copy, const Region& region, uintptr_t line)
{
    if (!firstTime("unflushed_store", call.site)) return;
    logFault("unflushed_store", call.site, core->index,
             text("%s reads %s, but what core %d stored there at {at:%u} is still in its cache; call "
                  "DataCacheCleanAndInvalid right after that store",
                  call.name, describe(region, line).c_str(), copy.core, copy.storeSite));
}

// It is only this run's order of cores that has such a line in memory by now.
void checkLateFlushes(const Call& call, const Region& region, uintptr_t start, uintptr_t end)
{
    for (auto it = lateFlushes.lower_bound(start & -LINE_BYTES); it != lateFlushes.end() && it->first < end; ++it) {
        const auto& [copy, flush] = it->second;
        if (copy.core != core->index && copy.dirty & maskOf(it->first, start, end) && !isOrdered(flush, call.pipe))
            reportUnflushed(call, copy, region, it->first);
    }
}

// Another core may write the rest of the line at any time, unless something orders it before this store.
void checkNeighbours(const Call& call, const Region& region, uintptr_t line, uint64_t mask)
{
    const int64_t start = line - uintptr_t(region.bytes.data);
    region.log.findWrites(start, start + LINE_BYTES, [&](const Access& earlier, int64_t low, int64_t high) {
        if (earlier.core == uint16_t(core->index) || isOrdered(earlier, SCALAR) || !(maskOf(start, low, high) & ~mask))
            return;
        reportSharedLine(call.site, core->index, earlier.site, earlier.core, region, line);
    });
}

void accessLine(const Call& call, const Region& region, uintptr_t line, uint64_t mask, Use use)
{
    std::vector<CachedLine>& copies = copiesOf(line);
    CachedLine* own = nullptr;
    for (CachedLine& copy : copies) {
        if (copy.core == core->index) {
            own = &copy;
        } else if (use == Use::READ) {
            if (copy.dirty & mask) reportUnflushed(call, copy, region, line);
        } else {
            if (copy.dirty & ~mask) reportSharedLine(call.site, core->index, copy.storeSite, copy.core, region, line);
            copy.stale |= mask;
            copy.staleSite = call.site;
        }
    }
    if (!own) own = &copies.emplace_back(CachedLine{core->index});
    if (use == Use::READ) {
        if (own->stale & mask && firstTime("stale_cache_line", call.site)) {
            logFault(
                "stale_cache_line", call.site, core->index,
                text("%s reads %s, which was cached before {at:%u} changed it; call DataCacheCleanAndInvalid first",
                     call.name, describe(region, line).c_str(), own->staleSite));
        }
        return;
    }
    if (!own->dirty) checkNeighbours(call, region, line, mask);
    own->dirty |= mask;
    own->stale &= ~mask;
    own->storeSite = call.site;
    own->storeTick = core->issued.of[SCALAR];
    if (own->stale) reportStaleWriteBack(call.site, own->staleSite, region, line);
}

void dropOwnCopy(uintptr_t line, std::vector<CachedLine>& copies)
{
    auto own = std::find_if(copies.begin(), copies.end(), [](const CachedLine& it) { return it.core == core->index; });
    if (own == copies.end()) return;
    if (own->dirty && own->storeTick <= core->scalarsToldToCores)
        lateFlushes[line] = {*own, {SCALAR, Use::WRITE, uint16_t(core->index), ++core->issued.of[SCALAR]}};
    copies.erase(own);
}

}  // namespace

void accessCache(const Call& call, Region& region, int64_t offset, int64_t size, Use use)
{
    // Nothing changes an input, so no copy of it goes stale.
    if (region.role == Region::INPUT || region.role == Region::ARGUMENTS) return;
    region.isCached = true;
    const uintptr_t start = uintptr_t(region.bytes.data) + offset, end = start + size;
    if (use == Use::READ && !lateFlushes.empty()) checkLateFlushes(call, region, start, end);
    for (uintptr_t line = start & -LINE_BYTES; line < end; line += LINE_BYTES) {
        accessLine(call, region, line, maskOf(line, start, end), use);
    }
}

void bypassCache(const Call& call, const Region& region, int64_t offset, int64_t size, Use use)
{
    const uintptr_t start = uintptr_t(region.bytes.data) + offset, end = start + size;
    if (use == Use::READ) checkLateFlushes(call, region, start, end);
    for (auto entry = lines.lower_bound(start & -LINE_BYTES); entry != lines.end() && entry->first < end; ++entry) {
        const uintptr_t line = entry->first;
        const uint64_t mask = maskOf(line, start, end);
        for (CachedLine& copy : entry->second) {
            if (use == Use::READ) {
                if (copy.dirty & mask) reportUnflushed(call, copy, region, line);
                continue;
            }
            if (copy.dirty && copy.core == core->index) reportStaleWriteBack(copy.storeSite, call.site, region, line);
            if (copy.dirty && copy.core != core->index)
                reportSharedLine(copy.storeSite, copy.core, call.site, core->index, region, line);
            copy.stale |= mask;
            copy.staleSite = call.site;
        }
    }
}

void flushLine(const uint8_t* address)
{
    expectsPoll = true;
    auto found = lines.find(uintptr_t(address) & -LINE_BYTES);
    if (found != lines.end()) dropOwnCopy(found->first, found->second);
}

void flushCache()
{
    expectsPoll = true;
    for (auto entry = lines.begin(); entry != lines.end();) {
        dropOwnCopy(entry->first, entry->second);
        entry = entry->second.empty() ? lines.erase(entry) : std::next(entry);
    }
    for (auto& cached : recent) cached = {};
}

void forgetCaches()
{
    lines.clear();
    lateFlushes.clear();
    flushCache();
}

}  // namespace opsmith
