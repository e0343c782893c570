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
    void record(int64_t start, int64_t end, const Access& access, Tick released, Conflict conflict)
    {
        if (end > int64_t(pages.size()) * PAGE) pages.resize((end - 1) / PAGE + 1);
        for (int64_t base = start & -PAGE; base < end; base += PAGE) {
            const uint16_t low = std::max(start - base, int64_t(0)), high = std::min(end - base, PAGE);
            std::vector<Entry>& page = pages[uint64_t(base) / PAGE];
            Entry added = {low, high, access};
            for (size_t i = page.size(); i-- > 0;) {
                Entry& entry = page[i];
                if (entry.high < low || entry.low > high) continue;
                const Access& earlier = entry.access;
                const bool overlaps = entry.low < high && low < entry.high;
                const bool isTwin =
                    earlier.pipe == access.pipe && earlier.use == access.use && earlier.core == access.core;
                if (overlaps && conflicts(earlier.use, access.use)) {
                    conflict(earlier, base + std::max(low, entry.low), base + std::min(high, entry.high));
                }
                if (isTwin && earlier.site == access.site && earlier.tick > released) {
                    added.low = std::min(added.low, entry.low);
                    added.high = std::max(added.high, entry.high);
                    remove(page, i);
                } else if (overlaps && (isTwin || access.use == Use::WRITE)) {
                    cutOut(page, i, low, high);
                }
            }
            page.push_back(added);
        }
    }

    // The same search, for a read that is over before any later call starts.
    template <typename Conflict>
    void findWrites(int64_t start, int64_t end, Conflict conflict) const
    {
        for (int64_t base = start & -PAGE; base < std::min(end, int64_t(pages.size()) * PAGE); base += PAGE) {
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

    struct Entry {
        uint16_t low, high;  // within the page
        Access access;
    };

    static bool conflicts(Use a, Use b) { return a != b || a == Use::WRITE; }

    static void remove(std::vector<Entry>& page, size_t i)
    {
        page[i] = page.back();
        page.pop_back();
    }

    static void cutOut(std::vector<Entry>& page, size_t i, uint16_t low, uint16_t high)
    {
        const Entry entry = page[i];
        if (entry.low < low) {
            page[i].high = low;
            if (entry.high > high) page.push_back({high, entry.high, entry.access});
        } else if (entry.high > high) {
            page[i].low = high;
        } else {
            remove(page, i);
        }
    }

    std::vector<std::vector<Entry>> pages;
};

}  // namespace opsmith
