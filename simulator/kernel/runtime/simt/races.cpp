#include "races.h"

#include <unordered_map>

namespace opsmith::simt {

bool hasDoubtfulStore;

namespace {

constexpr int PAGE_BITS = 9, PAGE_BYTES = 1 << PAGE_BITS;

struct Mark {
    Epoch epoch;  // 0 for no access
    SiteId site;
    uint16_t thread;
    AccessKind kind;
};

// Of several loads, or several atomics, it keeps the first that is not yet known to be over.
struct Cell {
    Mark load, change;
};

// Its cells are as large as the accesses so far allow.
struct Page {
    int cellBits = PAGE_BITS;
    std::vector<Cell> cells;

    void refine(int bits)
    {
        std::vector<Cell> finer(PAGE_BYTES >> bits);
        for (size_t i = 0; !cells.empty() && i < finer.size(); ++i) finer[i] = cells[i >> (cellBits - bits)];
        cells = std::move(finer);
        cellBits = bits;
    }
};

struct Race {
    Call call;
    Mark earlier, later;
    Place place;
    int64_t offset;
};

struct {
    Race race;
    const uint8_t* data;
    std::vector<uint8_t> before;
} doubtful;

// By their numbers.
std::unordered_map<uintptr_t, Page> pages;
struct {
    uintptr_t number;
    Page* page;
} recent[61];

Page& pageOf(uintptr_t address)
{
    const uintptr_t number = address >> PAGE_BITS;
    auto& cached = recent[number % std::size(recent)];
    if (cached.number != number) cached = {number, &pages[number]};
    return *cached.page;
}

bool isOver(const Mark& mark)
{
    const uint32_t warp = mark.thread / WARP_LANES;
    if (mark.epoch <= block.synchronised || mark.thread == threadRank) return true;
    const bool isFenced = mark.epoch <= block.threads[mark.thread].fenced;
    if (warp == threadRank / WARP_LANES) return isFenced || mark.epoch <= block.converged[warp];
    // A fence alone holds no other warp back.
    return isFenced && block.hasSeenSignal[threadRank / WARP_LANES];
}

// A thread's atomic does not hide its store, which may still race with the others' atomics.
bool replaces(AccessKind kind, const Mark& mark)
{
    const bool isLiveStore = mark.kind == AccessKind::STORE && mark.epoch > block.synchronised &&
                             mark.epoch > block.threads[mark.thread].fenced;
    return kind == AccessKind::STORE || (isOver(mark) && !isLiveStore);
}

bool conflicts(AccessKind a, AccessKind b)
{
    if (a > b) std::swap(a, b);
    return a == AccessKind::STORE || (a == AccessKind::LOAD && (b == AccessKind::STORE || b == AccessKind::UPDATE));
}

void report(const Race& race)
{
    constexpr const char* VERBS[] = {"reads", "writes", "updates", "swaps"};
    const bool bothChange = race.earlier.kind != AccessKind::LOAD && race.later.kind != AccessKind::LOAD;
    fault("unordered_threads", race.call.site,
          "%s of thread %d %s byte {n:%ld} of %s, which thread %d %s at {at:%u}; %sput asc_syncthreads between them",
          race.call.name, race.later.thread, VERBS[int(race.later.kind)], race.offset, nameOf(race.place),
          race.earlier.thread, VERBS[int(race.earlier.kind)], race.earlier.site,
          bothChange ? "give each thread its own bytes, use atomics, or " : "use atomics for a shared total, or ");
}

[[gnu::noinline, gnu::cold]] void noteRace(const Race& race, const Bytes& bytes, int64_t size)
{
    if (race.later.kind != AccessKind::STORE) return report(race);
    doubtful.race = race;
    doubtful.data = bytes.data;
    doubtful.before.assign(bytes.data, bytes.data + size);
    hasDoubtfulStore = true;
}

}  // namespace

bool checkRaces(const Call& call, AccessKind kind, const Bytes& bytes, int64_t offset, int64_t size)
{
    const Mark made = {block.epoch, call.site, uint16_t(threadRank), kind};
    const uintptr_t start = uintptr_t(bytes.data), end = start + size;
    const int bits = __builtin_ctzll(start | end | PAGE_BYTES / 2);
    bool isFirst = false;
    for (uintptr_t at = start; at < end;) {
        Page& page = pageOf(at);
        if (bits < page.cellBits) page.refine(bits);
        do {
            Cell& cell = page.cells[at % PAGE_BYTES >> page.cellBits];
            if (block.hasFenced && cell.change.epoch && cell.change.kind > AccessKind::STORE &&
                cell.change.thread != threadRank)
                block.hasSeenSignal[threadRank / WARP_LANES] = true;
            for (const Mark* earlier : {&cell.load, &cell.change}) {
                if (!isOver(*earlier) && conflicts(earlier->kind, kind))
                    noteRace({call, *earlier, made, bytes.place, offset + int64_t(at - start)}, bytes, size);
            }
            Mark& own = kind == AccessKind::LOAD ? cell.load : cell.change;
            isFirst |= !own.epoch || own.kind != kind;
            if (replaces(kind, own)) own = made;
            at += 1 << page.cellBits;
        } while (at < end && at % PAGE_BYTES);
    }
    return isFirst;
}

void settleDoubtfulStore()
{
    hasDoubtfulStore = false;
    if (memcmp(doubtful.before.data(), doubtful.data, doubtful.before.size())) report(doubtful.race);
}

void forgetRaces()
{
    pages.clear();
    for (auto& cached : recent) cached = {};
    hasDoubtfulStore = false;
}

}  // namespace opsmith::simt
