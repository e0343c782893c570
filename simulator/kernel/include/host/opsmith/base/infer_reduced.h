// opbase's InferShape functions for reductions.
#pragma once
#include "opsmith/base/shapes.h"

namespace Ops::Base {

template <typename T>
ge::graphStatus reduceShape(const gert::Shape* shape, const T* axes, int32_t count, bool keeps, gert::Shape* result)
{
    const int64_t rank = shape->GetDimNum();
    uint32_t reduced = 0;
    for (int32_t i = 0; i < count; ++i) {
        if (!CheckAxisBounds(rank ? rank : 1, axes[i])) return ge::GRAPH_FAILED;
        reduced |= 1U << (rank ? (axes[i] + rank) % rank : 0);
    }
    gert::Shape kept;
    for (int64_t axis = 0; axis < rank; ++axis) {
        if (!(reduced >> axis & 1) || keeps) kept.AppendDim(reduced >> axis & 1 ? 1 : (*shape)[axis]);
    }
    *result = kept;
    return ge::GRAPH_SUCCESS;
}
template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result)
{
    return reduceShape(shape, axes, count, true, result);
}
template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result)
{
    return reduceShape(shape, axes, count, false, result);
}
template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keeps,
                           gert::Shape* result)
{
    return reduceShape(shape, axes->GetData<T>(), count, keeps, result);
}
// The axes are the second input, and keep_dims is the first attribute.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context)
{
    const gert::Tensor* axes = context->GetInputTensor(1);
    const bool* keeps = context->GetAttrs()->GetBool(0);
    if (!keeps || !axes || !axes->GetAddr()) return ge::GRAPH_FAILED;
    auto reduce = axes->dtype == ge::DT_INT64 ? ReduceDims<int64_t> : ReduceDims<int32_t>;
    return reduce(context->GetInputShape(0), axes, axes->GetShapeSize(), *keeps, context->GetOutputShape(0));
}

}  // namespace Ops::Base
