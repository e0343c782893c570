// opbase's readers of an input's values.
#pragma once
#include "opsmith/host.h"

namespace Ops::Base {

using namespace ge;

template <typename Stored>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape)
{
    if (!tensor->GetAddr()) return false;
    shape.SetScalar();
    for (int64_t index = 0; index < tensor->GetShapeSize(); ++index) shape.AppendDim(tensor->GetData<Stored>()[index]);
    return true;
}
template <typename Stored, typename T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value)
{
    if (!tensor->GetAddr() || !tensor->GetSize()) return false;
    value = T(*tensor->GetData<Stored>());
    return true;
}

template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape)
{
    const gert::Tensor* tensor = context->GetInputTensor(index);
    switch (tensor ? tensor->dtype : DT_UNDEFINED) {
        case DT_INT32: return GetValueToShape<int32_t>(tensor, shape);
        case DT_UINT32: return GetValueToShape<uint32_t>(tensor, shape);
        case DT_INT64:
        case DT_UINT64: return GetValueToShape<int64_t>(tensor, shape);
        default: return false;
    }
}
template <typename Context, typename T>
bool GetConstInt(const Context* context, int64_t index, T& value)
{
    gert::Shape values;
    if (!GetConstIntToShape(context, index, values) || values.IsScalar()) return false;
    value = T(values[0]);
    return true;
}

}  // namespace Ops::Base
