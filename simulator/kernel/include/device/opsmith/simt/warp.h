// What the 32 lanes of a warp do together: votes, shuffles and reductions.
#pragma once
#include "opsmith/simt/types.h"

namespace opsmith::simt {

inline int laneIndex() { return threadRank % WARP_LANES; }

template <typename T>
const Gathering& gathered(const char* name, T value, Site site)
{
    static_assert(sizeof(T) <= 8, "a warp exchanges values of up to 64 bits");
    return gather(name, withBitsOf<uint64_t>(value), __builtin_frame_address(0), site);
}

// The active lanes whose condition holds.
inline uint32_t ballot(const char* name, bool condition, Site site) { return gathered(name, condition, site).nonzero; }

template <typename T>
T fromLane(const char* name, T value, int source, Site site)
{
    return withBitsOf<T>(valueOfLane(name, gathered(name, value, site), source, site));
}

// The lane that a shuffle reads, in a warp that is cut into groups of `width`. One that would leave its group
// reads itself, except that laneAcross may reach an earlier group.
inline int laneAt(int index, int width) { return (laneIndex() & -width) + (index & (width - 1)); }
inline int laneBelow(uint32_t by, int width) { return laneIndex() - (by <= laneIndex() % width ? by : 0); }
inline int laneAbove(uint32_t by, int width) { return laneIndex() + (by < width - laneIndex() % width ? by : 0); }
inline int laneAcross(uint32_t bits, int width)
{
    const uint32_t other = laneIndex() ^ bits;
    return other < (laneIndex() & -width) + width ? other : laneIndex();
}

template <typename T>
T reduced(const char* name, Primitive primitive, T value, Site site)
{
    return withBitsOf<T>(reduceLanes(gathered(name, value, site), primitive, typeOf<T>));
}

}  // namespace opsmith::simt

#define OPSMITH_VOTES(all, any, ballotOf, activeMask)                                                              \
    inline int32_t all(int32_t condition, OPSMITH_SITE) { return !opsmith::simt::ballot(#all, !condition, site); } \
    inline int32_t any(int32_t condition, OPSMITH_SITE) { return !!opsmith::simt::ballot(#any, condition, site); } \
    inline uint32_t ballotOf(int32_t condition, OPSMITH_SITE)                                                      \
    {                                                                                                              \
        return opsmith::simt::ballot(#ballotOf, condition, site);                                                  \
    }                                                                                                              \
    inline uint32_t activeMask(OPSMITH_SITE) { return opsmith::simt::ballot(#activeMask, true, site); }

#define OPSMITH_SHUFFLE(name, source)                                                         \
    template <typename T>                                                                     \
    T name(T value, int32_t given, int32_t width = opsmith::simt::WARP_LANES, OPSMITH_SITE)   \
    {                                                                                         \
        using namespace opsmith::simt;                                                        \
        return fromLane(#name, value, source(given, checkedWidth(#name, width, site)), site); \
    }
#define OPSMITH_SHUFFLES(at, up, down, across) \
    OPSMITH_SHUFFLE(at, laneAt)                \
    OPSMITH_SHUFFLE(up, laneBelow)             \
    OPSMITH_SHUFFLE(down, laneAbove)           \
    OPSMITH_SHUFFLE(across, laneAcross)

#define OPSMITH_WARP_REDUCTION(name, primitive)                                           \
    template <typename T>                                                                 \
    T name(T value, OPSMITH_SITE)                                                         \
    {                                                                                     \
        return opsmith::simt::reduced(#name, opsmith::Primitive::primitive, value, site); \
    }
#define OPSMITH_WARP_REDUCTIONS(sum, largest, smallest) \
    OPSMITH_WARP_REDUCTION(sum, add)                    \
    OPSMITH_WARP_REDUCTION(largest, maximum)            \
    OPSMITH_WARP_REDUCTION(smallest, minimum)

OPSMITH_VOTES(asc_all, asc_any, asc_ballot, asc_activemask)
OPSMITH_VOTES(__all, __any, __ballot, __activemask)
OPSMITH_SHUFFLES(asc_shfl, asc_shfl_up, asc_shfl_down, asc_shfl_xor)
OPSMITH_SHUFFLES(__shfl, __shfl_up, __shfl_down, __shfl_xor)
OPSMITH_WARP_REDUCTIONS(asc_reduce_add, asc_reduce_max, asc_reduce_min)
OPSMITH_WARP_REDUCTIONS(__reduce_add, __reduce_max, __reduce_min)

inline int32_t laneid() { return opsmith::simt::laneIndex(); }
inline int32_t lanemask_eq() { return 1U << laneid(); }
inline int32_t lanemask_lt() { return (1U << laneid()) - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

namespace AscendC::Simt {

OPSMITH_VOTES(WarpAllSync, WarpAnySync, WarpBallotSync, WarpActiveMask)
OPSMITH_SHUFFLES(WarpShflSync, WarpShflUpSync, WarpShflDownSync, WarpShflXorSync)
OPSMITH_WARP_REDUCTIONS(WarpReduceAddSync, WarpReduceMaxSync, WarpReduceMinSync)

// Whether the active lanes agree.
inline int32_t Uni(int32_t condition, OPSMITH_SITE)
{
    const opsmith::simt::Gathering& lanes = opsmith::simt::gathered("Uni", condition, site);
    return !lanes.nonzero || lanes.nonzero == lanes.active;
}

}  // namespace AscendC::Simt
