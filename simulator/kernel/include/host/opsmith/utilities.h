// The small helpers that the operator repositories share.
#pragma once
#include <climits>
#include <cstdlib>

#include "opsmith/integer_math.h"
#include "opsmith/logging.h"
#include "opsmith/narrow_float.h"
#include "opsmith/platform.h"

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memset_s(void* to, size_t room, int byte, size_t count)
{
    return to && count <= room ? (memset(to, byte, count), EOK) : ERANGE;
}
inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t count)
{
    return to && from && count <= room ? (memmove(to, from, count), EOK) : ERANGE;
}

namespace Ops::Base {

using fp16_t = opsmith::NarrowFloat<5>;
using bfloat16 = opsmith::NarrowFloat<8>;

template <typename T>
bool IsFloatEqual(T a, T b)
{
    return __builtin_fabs(a - b) <= (sizeof(T) == 4 ? __FLT_EPSILON__ : __DBL_EPSILON__);
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape)
{
    static const gert::Shape one = {1};
    return shape.IsScalar() ? one : shape;
}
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
    return -int64_t(rank) <= int64_t(axis) && int64_t(axis) < int64_t(rank);
}

template <typename = void>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape)
{
    if (!tensor || !tensor->GetAddr()) return false;
    bool wide = tensor->dtype == ge::DT_INT64 || tensor->dtype == ge::DT_UINT64;
    if (!wide && tensor->dtype != ge::DT_INT32 && tensor->dtype != ge::DT_UINT32) return false;
    shape.SetScalar();
    for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) {
        shape.AppendDim(wide ? tensor->GetData<int64_t>()[i] : tensor->GetData<int32_t>()[i]);
    }
    return true;
}
template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape)
{
    return GetValueToShape(context->GetInputTensor(index), shape);
}
template <typename Context, typename T>
bool GetConstInt(const Context* context, int64_t index, T& value)
{
    gert::Shape values;
    if (!GetConstIntToShape(context, index, values) || values.IsScalar()) return false;
    value = T(values[0]);
    return true;
}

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
template <typename Shapes>
bool BroadcastShape(const Shapes& shapes, gert::Shape* result)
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
// The axes are the second input, and keep_dims is the first attribute.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context)
{
    gert::Shape axes;
    const bool* keeps = context->GetAttrs()->GetBool(0);
    if (!keeps || !GetConstIntToShape(context, 1, axes)) return ge::GRAPH_FAILED;
    return reduceShape(context->GetInputShape(0), &axes[0], axes.GetDimNum(), *keeps, context->GetOutputShape(0));
}

}  // namespace Ops::Base

namespace Ops::NN::OpTiling {
using Base::EnsureNotScalar, Base::IsRegbaseSocVersion;
}
namespace Ops::Math::OpTiling {
using Base::EnsureNotScalar, Base::IsRegbaseSocVersion;
}
namespace optiling {
}

namespace ge {

class Shape {
public:
    Shape() = default;
    template <typename Sizes = std::initializer_list<int64_t>>
    explicit Shape(const Sizes& sizes)
    {
        for (int64_t size : sizes) shape.AppendDim(size);
    }
    size_t GetDimNum() const { return shape.GetDimNum(); }
    int64_t GetDim(size_t axis) const { return shape.GetDim(axis); }
    int64_t GetShapeSize() const { return shape.GetShapeSize(); }

private:
    gert::Shape shape;
};

}  // namespace ge

// The high-level calls need no work buffer here, and the vendor's sizes are not documented.
// So these ask for the smallest that keeps a tiling's arithmetic going: one repeat.
#define OPSMITH_WORK_SIZES(Name)                             \
    template <typename... Arguments>                         \
    void Get##Name##MaxMinTmpSize(Arguments&&... arguments)  \
    {                                                        \
        const void* results[] = {&arguments...};             \
        *(uint32_t*)results[sizeof...(arguments) - 2] = 256; \
        *(uint32_t*)results[sizeof...(arguments) - 1] = 256; \
    }                                                        \
    inline void Get##Name##TmpBufferFactorSize(uint32_t, uint32_t& copies, uint32_t& extra) { copies = 1, extra = 0; }

namespace AscendC {
enum class ReducePattern : uint32_t { AR, RA, R };
#include "opsmith/work_sizes.h"
}  // namespace AscendC
