// opbase's questions about shapes.
#pragma once
#include "opsmith/host.h"

namespace Ops::Base {

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
inline bool IsUnknownShape(const gert::Shape& shape)
{
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape[axis] == ge::UNKNOWN_DIM) return true;
    }
    return false;
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape)
{
    for (shape.SetScalar(); rank > 0; --rank) shape.AppendDim(ge::UNKNOWN_DIM);
}
template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis)
{
    return rank ? -int64_t(rank) <= int64_t(axis) && int64_t(axis) < int64_t(rank) : axis == 0;
}

}  // namespace Ops::Base
