// The accesses to one memory that a later access could still race with, exact to the byte.
//
// An access replaces what it makes redundant, so the log stays small however long a kernel runs:
// a write replaces everything under it, and a read replaces the same pipe's earlier reads.
#pragma once
#include <vector>

#include "clock.h"
#include "faults.h"

namespace opsmith {

// ACCUMULATE is an atomic update, which does not race with another.
enum class Use : uint8_t { READ, WRITE, ACCUMULATE };

struct Access {
    Pipe pipe;
    Use use;
    uint16_t core;
    Tick tick;
    SiteId site;
};

class AccessLog {
public:
    // Calls `conflict(earlier, start, end)` for the bytes that `access` shares with each access that it depends on.
    // Neighbours from the same line are merged if their tick is past `released`, since no flag tells them apart.
    template <typename Conflict>
    void record(int64_t start, int64_t end, Access access, Tick released, Conflict conflict)
    {
        if (end > size) grow(end);
        for (int64_t base = start & -PAGE; base < end; base += PAGE) {
            const int low = std::max(start - base, int64_t(0)), high = std::min(end - base, PAGE);
            std::vector<Entry>& page = pages[uint64_t(base) / PAGE];
            bool isApart = true;
            for (const Entry& entry : page) {
                if (entry.high < low || entry.low > high) continue;
                isApart = false;
                if (entry.high > low && entry.low < high && conflicts(entry.access.use, access.use)) {
                    conflict(entry.access, base + std::max<int>(low, entry.low),
                             base + std::min<int>(high, entry.high));
                }
            }
            insert(page, {uint16_t(low), uint16_t(high), access}, released, isApart);
        }
    }

    // A short cut for the usual access: it is within a page, it meets only entries of just its own bytes, and `known`
    // covers those that it depends on. For any other this returns false, and has changed nothing. Its loop calls
    // nothing, and so stays in registers.
    [[gnu::always_inline]] bool renew(int64_t start, int64_t end, const Access& access, const Ticks& known)
    {
        const int low = start & (PAGE - 1), high = low + (end - start);
        if (end > size || end - start > PAGE - low) return false;
        std::vector<Entry>& page = pages[uint64_t(start) / PAGE];
        Entry *replaced = nullptr, *dropped = nullptr;
        for (Entry& entry : page) {
            if (entry.high <= low || entry.low >= high) continue;
            if (entry.low != low || entry.high != high) return false;
            const Access& earlier = entry.access;
            if (conflicts(earlier.use, access.use) &&
                (earlier.core != access.core || earlier.tick > known.of[earlier.pipe]))
                return false;
            if (access.use == Use::WRITE || kindOf(earlier) == kindOf(access)) {
                if (dropped) return false;
                (replaced ? dropped : replaced) = &entry;
            }
        }
        if (dropped) {
            *dropped = page.back();
            page.pop_back();
        }
        if (!replaced) {
            if (page.size() >= CROWDED) return false;
            replaced = &page.emplace_back();
            replaced->low = low;
            replaced->high = high;
        }
        // Field by field: a copy of the whole would go through the stack, and stall.
        Access& to = replaced->access;
        to.pipe = access.pipe;
        to.use = access.use;
        to.core = access.core;
        to.tick = access.tick;
        to.site = access.site;
        return true;
    }

    // The search of `record`, for a read that is over before any later call starts.
    template <typename Conflict>
    void findWrites(int64_t start, int64_t end, Conflict conflict) const
    {
        for (int64_t base = start & -PAGE; base < std::min(end, size); base += PAGE) {
            for (const Entry& entry : pages[uint64_t(base) / PAGE]) {
                int64_t low = std::max(start, base + entry.low), high = std::min(end, base + entry.high);
                if (low < high && entry.access.use != Use::READ) conflict(entry.access, low, high);
            }
        }
    }

    void clear()
    {
        for (std::vector<Entry>& page : pages) page.clear();
    }

private:
    static constexpr int64_t PAGE = 2048;
    static constexpr size_t CROWDED = 16;  // entries in a page, from which on it pays to merge neighbours

    struct Entry {
        uint16_t low, high;  // within the page
        Access access;
    };

    static bool conflicts(Use a, Use b) { return a != b || a == Use::WRITE; }
    // Accesses are twins if their pipe, use and core are the same. One word is much faster to compare than three
    // fields.
    static uint32_t kindOf(const Access& access) { return access.pipe | uint32_t(access.use) << 8 | access.core << 16; }

    void grow(int64_t end);
    // `isApart` if no entry has to be merged with it, or cut.
    static void insert(std::vector<Entry>& page, Entry added, Tick released, bool isApart);

    std::vector<std::vector<Entry>> pages;
    int64_t size = 0;  // that the pages cover
};

}  // namespace opsmith
