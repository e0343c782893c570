// What each kind of call costs. On a chip without costs, these change nothing.
#pragma once
#include <utility>

#include "machine/memory.h"
#include "machine/setup.h"
#include "opsmith/abi/vector.h"

namespace opsmith::timing {

[[gnu::always_inline]] inline void spend(const Call& call, int64_t cycles)
{
    core->timeline.spend(call.pipe, lineOf(call), cycles);
}

// `pace` is the cycles for each repeat that its operands allow.
[[gnu::always_inline]] inline void vectorCall(const Call& call, int64_t repeats, int perRepeat, float pace)
{
    SourceLine& line = lineOf(call);
    const float each = std::max(pace, line.cyclesPerElement * perRepeat);
    // Auto-sync is taken to put a barrier between any two calls, except those of a loop over one call.
    const SourceLine* before = std::exchange(core->timeline.vectorCallUnderWay, &line);
    const bool overlaps = setup.autoSync ? before == &line : before != nullptr;
    core->timeline.spend(VECTOR, line, costs.vectorStartup - overlaps * costs.vectorOverlap + int64_t(each * repeats));
}

// Two sources are read at once only if they lie in different groups of banks.
[[gnu::always_inline]] inline float paceOfSources(const Operand* sources, int count)
{
    if (count < 2 || !sources[0].view || !sources[1].view || sources[1].isSingle) return 1;
    const uint32_t round = costs.bankGroups * BLOCK_BYTES;
    const uint32_t apart = (sources[0].view->address - sources[1].view->address) & (round - 1);
    return round && apart >= REPEAT_BYTES && apart <= round - REPEAT_BYTES ? 1 : costs.twoSources;
}
// The same with strides, by which several blocks of one repeat may fall into one group.
float paceOfOperands(const Operand& target, const Operand* sources, int count);

// The offset of `span` counts from `address`. `queue` is the call's pipe, unless a Matmul object makes the copy.
void globalCopy(const Call& call, const uint8_t* address, const Span& span, int queue);
inline void globalCopy(const Call& call, const uint8_t* address, const Span& span)
{
    globalCopy(call, address, span, call.pipe);
}
// Between two of a core's memories.
int64_t localCopyCycles(Space from, Space to, int64_t bytes);
int64_t productCycles(DType type, int64_t m, int64_t n, int64_t k, bool roundsToHf32);

// Whether a scalar has been loaded from, or stored to, a core's own memory in this launch.
inline bool usesLocalScalars;
inline void scalarAccess(const Call& call)
{
    usesLocalScalars = true;
    spend(call, costs.scalarAccess);
}
void scalarAccess(const Call& call, Region& region, int64_t offset, int64_t size, Use use, bool isCached);

inline void queueCall() { core->timeline.delayIssue(costs.queueCall); }

inline void vectorBarrier() { core->timeline.vectorCallUnderWay = nullptr; }
inline void fullBarrier(const Call& call)
{
    SourceLine& line = lineOf(call);
    ++line.calls;
    core->timeline.awaitOnScalar(core->timeline.markAll(), 0, &line);
}

// When another core learns that a pipe of this one has done all that it has been given.
Moment signal(Pipe from);
inline void awaitSignal(Pipe to, Moment moment) { core->timeline.await(to == EVERY_PIPE ? SCALAR : to, moment); }

}  // namespace opsmith::timing
