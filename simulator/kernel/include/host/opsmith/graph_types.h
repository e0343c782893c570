// Dtypes, formats, shapes, tensors and attributes.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "opsmith/dtype_table.h"
#include "opsmith/no_dtype_macros.h"

namespace ge {

using graphStatus = uint32_t;
using Status = uint32_t;
using char_t = char;
using float32_t = float;
using float64_t = double;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = GRAPH_SUCCESS, FAILED = GRAPH_FAILED;
constexpr Status PARAM_INVALID = 1343225857;
constexpr graphStatus GRAPH_NULL_PTR = 50331538, GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM}, UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
constexpr int32_t kDataTypeSizeBitOffset = 1000;

#define OPSMITH_ENUMERATOR(name, code, ...) name = code,
enum DataType { OPSMITH_DTYPES(OPSMITH_ENUMERATOR) DT_MAX };
enum Format { OPSMITH_FORMATS(OPSMITH_ENUMERATOR) FORMAT_RESERVED = 40, FORMAT_ALL, FORMAT_NULL, FORMAT_MAX = 0xFF };

inline int bitsOf(DataType dtype)
{
#define OPSMITH_BITS(name, code, bits) \
    if (dtype == name) return bits;
    OPSMITH_DTYPES(OPSMITH_BITS)
    return 0;
}

inline int GetSizeByDataType(DataType dtype)
{
    int bits = bitsOf(dtype);
    return !bits ? -1 : bits % 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}
inline int64_t GetSizeInBytes(int64_t count, DataType dtype)
{
    return count < 0 ? -1 : (count * bitsOf(dtype) + 7) / 8;
}
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xFFFF; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) > 0; }

template <typename Left, typename Right, typename Result>
bool AddOverflow(Left left, Right right, Result& result)
{
    return __builtin_add_overflow(left, right, &result);
}
template <typename Left, typename Right, typename Result>
bool MulOverflow(Left left, Right right, Result& result)
{
    return __builtin_mul_overflow(left, right, &result);
}

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& sizes) : sizes(sizes) {}
    size_t GetDimNum() const { return sizes.size(); }
    int64_t GetDim(size_t axis) const { return axis < sizes.size() ? sizes[axis] : 0; }
    graphStatus SetDim(size_t axis, int64_t size)
    {
        if (axis >= sizes.size()) return GRAPH_FAILED;
        sizes[axis] = size;
        return GRAPH_SUCCESS;
    }
    std::vector<int64_t> GetDims() const { return sizes; }
    int64_t GetShapeSize() const
    {
        int64_t count = 1;
        for (int64_t size : sizes) count *= size;
        return count;
    }

private:
    std::vector<int64_t> sizes;
};

}  // namespace ge

namespace gert {

class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(std::initializer_list<int64_t> sizes)
    {
        for (int64_t size : sizes) AppendDim(size);
    }

    size_t GetDimNum() const { return rank; }
    void SetDimNum(size_t count) { rank = count; }
    bool IsScalar() const { return rank == 0; }
    void SetScalar() { rank = 0; }
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims[axis] : kInvalidDimValue; }
    void SetDim(size_t axis, int64_t size)
    {
        if (axis >= kMaxDimNum) return;
        dims[axis] = size;
    }
    Shape& AppendDim(int64_t size)
    {
        if (rank < kMaxDimNum) dims[rank++] = size;
        return *this;
    }
    int64_t& operator[](size_t axis) { return dims[axis]; }
    const int64_t& operator[](size_t axis) const { return dims[axis]; }
    int64_t GetShapeSize() const
    {
        int64_t count = 1;
        for (size_t axis = 0; axis < rank; ++axis) count *= dims[axis];
        return count;
    }
    bool operator==(const Shape& other) const
    {
        return rank == other.rank && !memcmp(dims, other.dims, rank * sizeof *dims);
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    size_t rank = 0;
    int64_t dims[kMaxDimNum] = {};
};

// The steps of a view. Tensors here are contiguous, so only projects make these.
struct Stride : Shape {
    using Shape::Shape;
    int64_t GetStride(size_t axis) const { return GetDim(axis); }
    void SetStride(size_t axis, int64_t step) { SetDim(axis, step); }
    Stride& AppendStride(int64_t step)
    {
        AppendDim(step);
        return *this;
    }
};

class StorageShape {
public:
    StorageShape() = default;
    StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
        : origin(origin), storage(storage)
    {
    }
    const Shape& GetOriginShape() const { return origin; }
    const Shape& GetStorageShape() const { return storage; }
    const Shape& GetShape() const { return storage; }
    Shape& MutableOriginShape() { return origin; }
    Shape& MutableStorageShape() { return storage; }
    bool operator==(const StorageShape& other) const { return origin == other.origin && storage == other.storage; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin, storage;
};

struct ExpandDimsType {};
enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };
struct TensorPlacementUtils {
    static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm; }
    static bool IsOnHost(TensorPlacement place) { return place != kOnDeviceHbm; }
};

struct StorageFormat {
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, ExpandDimsType = {}) : origin(origin), storage(storage) {}
    ge::Format origin, storage;
    ge::Format GetOriginFormat() const { return origin; }
    ge::Format GetStorageFormat() const { return storage; }
};

struct CompileTimeTensorDesc {
    ge::DataType dtype;
    StorageFormat format;
    ge::DataType GetDataType() const { return dtype; }
    void SetDataType(ge::DataType value) { dtype = value; }
    const StorageFormat& GetFormat() const { return format; }
    ge::Format GetOriginFormat() const { return format.origin; }
    ge::Format GetStorageFormat() const { return format.storage; }
    bool IsExist() const { return true; }
};

struct Tensor : CompileTimeTensorDesc {
    Tensor() = default;
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement, ge::DataType dtype, void* values)
        : CompileTimeTensorDesc{dtype, format}, shape(shape), values(values)
    {
    }

    StorageShape shape;
    void* values = nullptr;  // only of small tensors and of those declared value-dependent
    static inline bool valuesWereRead = false;  // if not, the function's answer holds for any values

    const StorageShape& GetShape() const { return shape; }
    const Shape& GetOriginShape() const { return shape.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape.GetStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), dtype); }
    Shape& MutableOriginShape() { return shape.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape.MutableStorageShape(); }
    TensorPlacement GetPlacement() const { return GetAddr() ? kOnHost : kOnDeviceHbm; }
    const void* GetAddr() const
    {
        valuesWereRead = true;
        return values;
    }
    template <typename T>
    const T* GetData() const
    {
        return static_cast<const T*>(GetAddr());
    }
};

// Its items follow it, as in CANN. So GetData is never null, even where another kind of attribute is read as a list.
struct ContinuousVector {
    size_t size;
    size_t GetSize() const { return size; }
    size_t GetCapacity() const { return size; }
    const void* GetData() const { return this + 1; }
};
template <typename T>
struct TypedContinuousVector : ContinuousVector {
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};
struct ContinuousVectorVector : TypedContinuousVector<const ContinuousVector*> {
    const ContinuousVector* Get(size_t index) const { return index < size ? GetData()[index] : nullptr; }
};

struct RuntimeAttrs {
    size_t count;
    void** values;

    size_t GetAttrNum() const { return count; }
    template <typename T>
    const T* GetAttrPointer(size_t index) const
    {
        return index < count ? static_cast<const T*>(values[index]) : nullptr;
    }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector* GetListListInt(size_t index) const
    {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }
    const ContinuousVectorVector* GetListListFloat(size_t index) const { return GetListListInt(index); }
};

}  // namespace gert
