// Inference contexts that a test fills in directly.
#pragma once
#include <map>
#include <string>
#include <vector>
#include "graph/types.h"

namespace gert {
using List = std::vector<int64_t>;

struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    List dims;
    size_t GetDimNum() const { return dims.size(); }
    int64_t GetDim(size_t i) const { return dims.at(i); }
    void SetDimNum(size_t rank) { dims.resize(rank); }
    void SetDim(size_t i, int64_t size) { dims.at(i) = size; }
};

struct Tensor {
    Shape shape;
    ge::DataType dtype;
    List values; // empty while they are not known
    ge::DataType GetDataType() const { return ge::DT_INT64; }
    int64_t GetShapeSize() const { return shape.dims.empty() ? 1 : shape.dims[0]; }
    template <typename T>
    const T* GetData() const { return values.empty() ? nullptr : reinterpret_cast<const T*>(values.data()); }
};

template <typename T>
struct TypedContinuousVector {
    std::vector<T> members;
    const T* GetData() const { return members.data(); }
    size_t GetSize() const { return members.size(); }
};

// Each attribute is a list of integers, of which a number or a truth value is the first. A float is its bits.
struct RuntimeAttrs {
    std::vector<TypedContinuousVector<int64_t>> lists;
    size_t GetAttrNum() const { return lists.size(); }
    const int64_t* GetInt(size_t i) const { return lists.at(i).GetData(); }
    const bool* GetBool(size_t i) const { static const bool truth[] = {false, true}; return truth + *GetInt(i); }
    const float* GetFloat(size_t i) const { return static_cast<const float*>(static_cast<const void*>(GetInt(i))); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t i) const { return &lists.at(i); }
};

struct Instances {
    size_t start, count;
    size_t GetInstanceStart() const { return start; }
    size_t GetInstanceNum() const { return count; }
};

struct Context {
    std::vector<std::vector<Tensor>> inputs;
    RuntimeAttrs attrs;
    std::vector<Instances> ports;
    std::vector<Tensor> outputs;

    const char* GetNodeType() const { return "node"; }
    const RuntimeAttrs* GetAttrs() const { return &attrs; }
    const Tensor* GetRequiredInputTensor(size_t i) const { return &inputs.at(i).at(0); }
    struct Description {
        ge::DataType dtype;
        ge::DataType GetDataType() const { return dtype; }
    } description;
    const Description* GetRequiredInputDesc(size_t i) { return &(description = {inputs.at(i).at(0).dtype}); }
    const Description* GetOptionalInputDesc(size_t i) { return inputs.at(i).empty() ? nullptr : GetRequiredInputDesc(i); }
    const Shape* GetDynamicInputShape(size_t i, size_t n) const { return n < inputs[i].size() ? &inputs[i][n].shape : nullptr; }
    const Shape* GetRequiredInputShape(size_t i) const { return GetDynamicInputShape(i, 0); }
    const Shape* GetOptionalInputShape(size_t i) const { return GetDynamicInputShape(i, 0); }
    ge::DataType GetDynamicInputDataType(size_t i, size_t n) const { return n < inputs[i].size() ? inputs[i][n].dtype : ge::DT_UNDEFINED; }
    ge::DataType GetRequiredInputDataType(size_t i) const { return GetDynamicInputDataType(i, 0); }
    ge::DataType GetOptionalInputDataType(size_t i) const { return GetDynamicInputDataType(i, 0); }
    size_t GetComputeNodeOutputNum() const { return outputs.size(); }
    const Instances* GetIrOutputInstanceInfo(size_t i) const { return &ports.at(i); }
    Shape* GetOutputShape(size_t i) { return &outputs.at(i).shape; }
    void SetOutputDataType(size_t i, ge::DataType dtype) { outputs.at(i).dtype = dtype; }
};
using InferShapeContext = Context;
using InferDataTypeContext = Context;

struct Registered {
    using Function = ge::graphStatus (*)(Context*);
    Function shapes, dtypes;
    Registered& InferShape(Function function) { shapes = function; return *this; }
    Registered& InferDataType(Function function) { dtypes = function; return *this; }
    Registered& InputsDataDependency(std::initializer_list<int>) { return *this; }
};
static std::map<std::string, Registered> registry;
} // namespace gert

#define IMPL_OP(op) gert::Registered& dtypesOf##op = gert::registry[#op]
#define IMPL_OP_INFERSHAPE(op) gert::Registered& shapesOf##op = gert::registry[#op]
