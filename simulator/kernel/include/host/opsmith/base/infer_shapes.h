// opbase's InferShape functions for elementwise operators.
#pragma once
#include "opsmith/host.h"

namespace Ops::Base {

inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result)
{
    const gert::Shape& shorter = a->GetDimNum() < b->GetDimNum() ? *a : *b;
    gert::Shape joined = &shorter == b ? *a : *b;
    for (size_t axis = 0, lead = joined.GetDimNum() - shorter.GetDimNum(); axis < shorter.GetDimNum(); ++axis) {
        int64_t& size = joined[lead + axis];
        if (size == 1) size = shorter[axis];
        if (size != shorter[axis] && shorter[axis] != 1) {
            printf("the shapes %s and %s do not broadcast\n", ToString(*a).c_str(), ToString(*b).c_str());
            return false;
        }
    }
    *result = joined;
    return true;
}
inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result)
{
    result->SetScalar();
    for (const gert::Shape* shape : shapes) {
        if (!BroadcastShape(shape, result, result)) return false;
    }
    return true;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs)
{
    gert::Shape joined;
    for (size_t index = 0; index < inputs; ++index) {
        const gert::Shape* shape = context->GetInputShape(index);
        if (!shape || !BroadcastShape(shape, &joined, &joined)) return ge::GRAPH_FAILED;
    }
    *context->GetOutputShape(0) = joined;
    return ge::GRAPH_SUCCESS;
}
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context)
{
    return InferShape4Broadcast(context, 2);
}
inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }

}  // namespace Ops::Base
