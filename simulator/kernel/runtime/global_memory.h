// Global memory: the bounds of each tensor, and what cores do to each other's bytes.
#pragma once
#include "pipes.h"

namespace opsmith {

struct Region {
    long start, bytes;
    bool fresh;  // an output or the workspace, which starts as poison
    bool shared;  // the workspace, through which cores talk
    bool withheld;  // out of reach; after a crash, launch.py runs again with nothing withheld
    bool written;
    long quietAt;
};
List<Region> regions;

// Regions lie far apart, so an address that is out of bounds still tells which one was meant.
int regionNear(long address)
{
    int nearest = 0;
    long best = __LONG_MAX__;
    for (int i = 0; i < regions.size; ++i) {
        long distance = most(regions[i].start - address, address - regions[i].start - regions[i].bytes);
        if (distance <= 0) return i;
        if (distance < best) best = distance, nearest = i;
    }
    return nearest;
}

// One core's use of some bytes since the last SyncAll.
struct Use {
    enum Kind : uint8_t { READS, WRITES, ACCUMULATES, KINDS };
    long start, end;
    uint32_t site;
    int32_t core;
    Kind kind;
};
List<Use> uses;

void noteUse(long start, long end, Use::Kind kind, uint32_t site)
{
    for (long age = 1; age <= least(uses.size, 4); ++age) {
        Use& use = uses[uses.size - age];
        if (use.core == core->index && use.site == site && use.kind == kind && use.start <= start && start <= use.end) {
            use.end = most(use.end, end);
            return;
        }
    }
    if (start < end) uses.add({start, end, site, int32_t(core->index), kind});
}

void reportClash(const Use& a, const Use& b)
{
    int index = regionNear(b.start);
    long low = b.start - regions[index].start, high = least(a.end, b.end) - regions[index].start;
    if (a.kind == Use::READS || b.kind == Use::READS) {
        const Use &reader = a.kind == Use::READS ? a : b, &writer = a.kind == Use::READS ? b : a;
        runningCore = reader.core;
        fault("race", reader.site, "reads bytes {n:%ld} to {n:%ld} of {region:%d}, which core %d writes at {at:%u}, "
              "with no SyncAll between", low, high, index, writer.core, writer.site);
        return;
    }
    runningCore = a.core;
    fault("core_overlap", a.site, "writes bytes {n:%ld} to {n:%ld} of {region:%d}, which core %d also writes at {at:%u}; "
          "give each core its own bytes, or use atomics", low, high, index, b.core, b.site);
}

// One sweep by address. Of each kind it keeps the two uses, of different cores, that reach furthest.
void reportClashes()
{
    qsort(uses.items, uses.size, sizeof(Use), [](const void* left, const void* right) {
        const Use &a = *static_cast<const Use*>(left), &b = *static_cast<const Use*>(right);
        if (a.start != b.start) return a.start < b.start ? -1 : 1;
        return a.core != b.core ? a.core - b.core : int(a.site - b.site);
    });
    Use furthest[Use::KINDS][2] = {};
    for (const Use& use : uses) {
        for (int kind = 0; kind < Use::KINDS; ++kind) {
            const Use& other = furthest[kind][furthest[kind][0].core == use.core];
            bool compatible = kind == use.kind && kind != Use::WRITES;
            if (!compatible && other.core != use.core && other.end > use.start) reportClash(other, use);
        }
        Use* best = furthest[use.kind];
        if (use.end > best[0].end) {
            if (use.core != best[0].core) best[1] = best[0];
            best[0] = use;
        } else if (use.core != best[0].core && use.end > best[1].end) {
            best[1] = use;
        }
    }
    uses.size = 0;
}

// `slack` is how far the access may run past the end without fault.
bool checkBounds(int index, const Span& span, bool writes, long slack, const char* call, uint32_t site)
{
    const Region& region = regions[index];
    long low = span.low() - region.start, high = span.high() - region.start;
    if (low >= 0 && low < region.bytes && high <= region.bytes + slack) return true;
    if (uintptr_t(setup.memory + span.start) < uintptr_t(1) << 32) {
        fault("out_of_bounds", site, "%s is given a GlobalTensor with no memory; call SetGlobalBuffer first, "
              "and check that an optional input is present", call);
    } else {
        fault("out_of_bounds", site, "%s %s bytes {n:%ld} to {n:%ld} of {region:%d}, which holds {n:%ld} B%s", call,
              writes ? "writes" : "reads", low, high, index, region.bytes,
              high == wholeBlocks(region.bytes) ? "; the tail is rounded up to 32 B, so store it with DataCopyPad" : "");
    }
    return false;
}

void noteSpan(int index, const Span& span, Use::Kind kind, uint32_t site)
{
    Region& region = regions[index];
    if (kind == Use::READS && !region.shared) return;
    if (kind != Use::READS) {
        if (region.withheld) abort();
        region.written = true;
        if (isNews("wrote", site, index)) logEvent("wrote\t%u\t%ld\t%d\n", site, core->index, index);
    }
    for (long row = 0; row < span.rows; ++row) {
        long start = span.start + row * span.pitch;
        noteUse(most(start, region.start), least(start + span.bytes, region.start + region.bytes), kind, site);
    }
}

int accessGlobal(Pipe pipe, const Span& span, Use::Kind kind, const char* call, uint32_t site)
{
    int index = regionNear(span.start);
    bool writes = kind != Use::READS;
    // The last block of a load may hang over the end of its tensor: those lanes are padding.
    checkBounds(index, span, writes, writes ? 0 : BLOCK_BYTES - 1, call, site);
    checkAndRecord(pipe, span, writes, call, {"region", uint32_t(index), regions[index].start}, site);
    noteSpan(index, span, kind, site);
    return index;
}

}  // namespace opsmith
