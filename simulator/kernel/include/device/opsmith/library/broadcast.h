// Stretching the axes of size 1.
#pragma once
#include "opsmith/library/forms.h"

namespace AscendC {

#define OPSMITH_BROADCAST_SHAPES const uint32_t dstShape[], const uint32_t srcShape[]
#define OPSMITH_BROADCAST(Name)                                                            \
    OPSMITH_WORK_FORMS(Name, (typename T, int32_t rank, int32_t axis, OPSMITH_REUSE),      \
                       (OPSMITH_DST_A, OPSMITH_BROADCAST_SHAPES), (OPSMITH_SITE),          \
                       static_assert((rank == 1 || rank == 2) && (axis == 0 || axis == 1), \
                                     "this form of Broadcast takes one or two axes");      \
                       opsmith::library::broadcast(request, opsmith::packed(dst), a.view, rank, dstShape, srcShape))
OPSMITH_BROADCAST(Broadcast)
OPSMITH_BROADCAST(BroadCast)

// Only the shapes as given are kept. CANN's has its merged axes too, which are not documented.
struct BroadcastTiling {
    uint32_t oriRank;
    uint32_t oriSrcShape[opsmith::library::MAX_BROADCAST_RANK], oriDstShape[opsmith::library::MAX_BROADCAST_RANK];
};

#define OPSMITH_KNOWN_SHAPES typename T, int knownRank = -1, uint32_t *knownDst = nullptr, uint32_t *knownSrc = nullptr

template <OPSMITH_KNOWN_SHAPES>
void GetBroadcastTilingInfo(uint32_t rank, OPSMITH_BROADCAST_SHAPES, bool, BroadcastTiling& tiling)
{
    tiling.oriRank = rank;
    for (uint32_t axis = 0; axis < rank && axis < opsmith::library::MAX_BROADCAST_RANK; ++axis) {
        tiling.oriSrcShape[axis] = srcShape[axis];
        tiling.oriDstShape[axis] = dstShape[axis];
    }
}

template <OPSMITH_KNOWN_SHAPES, bool isPadded = false>
void Broadcast(OPSMITH_DST_A, OPSMITH_BROADCAST_SHAPES, BroadcastTiling* tiling, OPSMITH_SITE)
{
    const opsmith::library::Request request = {"Broadcast.tiling", nullptr, false, site};
    bool agrees = knownRank == -1 || tiling->oriRank == knownRank;
    for (uint32_t axis = 0; axis < tiling->oriRank && axis < opsmith::library::MAX_BROADCAST_RANK; ++axis)
        agrees &= tiling->oriSrcShape[axis] == srcShape[axis] && tiling->oriDstShape[axis] == dstShape[axis];
    if (!agrees) opsmith::library::refuseArgument(request, "the shapes that GetBroadcastTilingInfo was given");
    opsmith::library::broadcast(request, opsmith::packed(dst), a.view, tiling->oriRank, tiling->oriDstShape,
                                tiling->oriSrcShape);
}

}  // namespace AscendC
