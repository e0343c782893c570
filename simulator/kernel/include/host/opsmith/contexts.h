// What the inference and tiling functions are given. All contexts are views of the one call.
#pragma once
#include <stdlib.h>

#include <map>
#include <new>

#include "opsmith/graph_types.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

struct AnchorInstanceInfo {
    size_t start, count;
    size_t GetInstanceStart() const { return start; }
    size_t GetInstanceNum() const { return count; }
};

class TilingData {
public:
    void* GetData() { return bytes; }
    const void* GetData() const { return bytes; }
    size_t GetCapacity() const { return sizeof bytes; }
    size_t GetDataSize() const { return size; }
    void SetDataSize(size_t count) { size = count; }
    template <typename T>
    ge::graphStatus Append(const T* items, size_t count)
    {
        if (size + count * sizeof(T) > sizeof bytes) return ge::GRAPH_FAILED;
        memcpy(bytes + size, items, count * sizeof(T));
        size += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    template <typename T>
    ge::graphStatus Append(const T& item)
    {
        return Append(&item, 1);
    }

private:
    alignas(64) uint8_t bytes[1 << 20];
    size_t size;
};

}  // namespace gert

namespace opsmith {

// The inputs or the outputs. An absent optional port has no tensor, so later ones move up.
struct Side {
    size_t portCount, tensorCount;
    gert::AnchorInstanceInfo* ports;
    gert::Tensor* tensors;

    const gert::AnchorInstanceInfo* port(size_t index) const { return index < portCount ? ports + index : nullptr; }
    gert::Tensor* tensor(size_t index) const { return index < tensorCount ? tensors + index : nullptr; }
    gert::Tensor* member(size_t index, size_t place) const
    {
        return port(index) && place < ports[index].count ? tensors + ports[index].start + place : nullptr;
    }
};

struct Call {
    const char* op;
    Side inputs, outputs;
    gert::RuntimeAttrs attrs;
    fe::PlatFormInfos* platform;
    void* compileInfo;
    uint64_t tilingKey;
    uint32_t blockDim;
    bool needsAtomic;
    size_t workspaceCount, workspaces[16];
    gert::TilingData tilingData;
};
inline Call call;

inline gert::Tensor* itself(gert::Tensor* tensor) { return tensor; }
inline std::nullptr_t nothing(gert::Tensor*) { return nullptr; }
inline int64_t zero(gert::Tensor*) { return 0; }
inline gert::StorageShape* shapesOf(gert::Tensor* tensor) { return tensor ? &tensor->shape : nullptr; }
inline gert::Shape* originShapeOf(gert::Tensor* tensor)
{
    return tensor ? &tensor->shape.MutableOriginShape() : nullptr;
}
inline ge::DataType dtypeOf(gert::Tensor* tensor) { return tensor ? tensor->dtype : ge::DT_UNDEFINED; }

}  // namespace opsmith

namespace gert {

// An input's property by its place among the tensors, or by its port.
#define OPSMITH_INPUT_GETTERS(Result, Property, of)                                                           \
    Result GetInput##Property(size_t index) const { return opsmith::of(opsmith::call.inputs.tensor(index)); } \
    Result GetRequiredInput##Property(size_t port) const { return GetDynamicInput##Property(port, 0); }       \
    Result GetOptionalInput##Property(size_t port) const { return GetDynamicInput##Property(port, 0); }       \
    Result GetDynamicInput##Property(size_t port, size_t place) const                                         \
    {                                                                                                         \
        return opsmith::of(opsmith::call.inputs.member(port, place));                                         \
    }

class ExtendedKernelContext {
public:
    const char* GetNodeName() const { return opsmith::call.op; }
    const char* GetNodeType() const { return opsmith::call.op; }
    const RuntimeAttrs* GetAttrs() const { return &opsmith::call.attrs; }
    size_t GetComputeNodeInputNum() const { return opsmith::call.inputs.tensorCount; }
    size_t GetComputeNodeOutputNum() const { return opsmith::call.outputs.tensorCount; }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return opsmith::call.inputs.port(port); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const { return opsmith::call.outputs.port(port); }
    OPSMITH_INPUT_GETTERS(const CompileTimeTensorDesc*, Desc, itself)
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return opsmith::call.outputs.tensor(index); }
    const struct ComputeNodeInfo* GetComputeNodeInfo() const;
};

struct ComputeNodeInfo : ExtendedKernelContext {
    size_t GetInputsNum() const { return GetComputeNodeInputNum(); }
    size_t GetOutputsNum() const { return GetComputeNodeOutputNum(); }
    size_t GetIrInputsNum() const { return opsmith::call.inputs.portCount; }
    size_t GetIrOutputsNum() const { return opsmith::call.outputs.portCount; }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return GetInputDesc(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return GetOutputDesc(index); }
    CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const { return opsmith::call.outputs.tensor(index); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const { return GetIrInputInstanceInfo(port); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const { return GetIrOutputInstanceInfo(port); }
};

inline const ComputeNodeInfo* ExtendedKernelContext::GetComputeNodeInfo() const
{
    static const ComputeNodeInfo info;
    return &info;
}

class InferShapeContext : public ExtendedKernelContext {
public:
    OPSMITH_INPUT_GETTERS(const Shape*, Shape, originShapeOf)
    OPSMITH_INPUT_GETTERS(const Tensor*, Tensor, itself)
    Shape* GetOutputShape(size_t index) { return opsmith::originShapeOf(opsmith::call.outputs.tensor(index)); }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    OPSMITH_INPUT_GETTERS(ge::DataType, DataType, dtypeOf)
    ge::DataType GetOutputDataType(size_t index) const { return opsmith::dtypeOf(opsmith::call.outputs.tensor(index)); }
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype)
    {
        Tensor* output = opsmith::call.outputs.tensor(index);
        if (output) output->dtype = dtype;
        return output ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID;
    }
};

// Inputs are always known here, so ranges only give the room for an output whose shape the kernel computes.
template <typename T>
struct Range {
    Range(T* low = nullptr, T* high = nullptr) : low(low), high(high) {}
    T *low, *high;
    T* GetMin() const { return low; }
    T* GetMax() const { return high; }
    // A copy, since the function's own shape may be gone by the time that the range is read.
    void SetMin(T* value) { low = value && low ? &(*low = *value) : value; }
    void SetMax(T* value) { high = value && high ? &(*high = *value) : value; }
};
using TensorRange = Range<Tensor>;

}  // namespace gert

namespace opsmith {
inline gert::Range<gert::Tensor>* rangeOf(gert::Tensor* tensor)
{
    return tensor ? new gert::Range<gert::Tensor>(tensor, tensor) : nullptr;
}
// Its greatest end is the tensor's own shape.
inline gert::Range<gert::Shape>* shapeRangeOf(gert::Tensor* tensor)
{
    if (!tensor) return nullptr;
    return new gert::Range<gert::Shape>(new gert::Shape(tensor->GetOriginShape()), originShapeOf(tensor));
}
}  // namespace opsmith

namespace gert {

class InferShapeRangeContext : public ExtendedKernelContext {
public:
    OPSMITH_INPUT_GETTERS(const Tensor*, Tensor, itself)
    OPSMITH_INPUT_GETTERS(const Range<Shape>*, ShapeRange, shapeRangeOf)
    OPSMITH_INPUT_GETTERS(const Range<Tensor>*, TensorRange, rangeOf)
    Range<Shape>* GetOutputShapeRange(size_t index)
    {
        if (!outputs.count(index)) outputs[index] = opsmith::shapeRangeOf(opsmith::call.outputs.tensor(index));
        return outputs[index];
    }

private:
    std::map<size_t, Range<Shape>*> outputs;
};

class TilingParseContext : public ExtendedKernelContext {
public:
    fe::PlatFormInfos* GetPlatformInfo() const { return opsmith::call.platform; }
    const char* GetCompiledJson() const { return "{}"; }
    template <typename T>
    T* GetCompiledInfo()
    {
        return static_cast<T*>(opsmith::call.compileInfo);
    }
};

class TilingContext : public ExtendedKernelContext {
public:
    OPSMITH_INPUT_GETTERS(const StorageShape*, Shape, shapesOf)
    OPSMITH_INPUT_GETTERS(const Tensor*, Tensor, itself)
    const StorageShape* GetOutputShape(size_t index) const
    {
        return opsmith::shapesOf(opsmith::call.outputs.tensor(index));
    }
    fe::PlatFormInfos* GetPlatformInfo() const { return opsmith::call.platform; }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }
    template <typename T = void>
    const T* GetCompileInfo() const
    {
        return static_cast<const T*>(opsmith::call.compileInfo);
    }

    // No tensor is a view of another.
    bool InputIsView(size_t) const { return false; }
    bool RequiredInputIsView(size_t) const { return false; }
    bool OptionalInputIsView(size_t) const { return false; }
    bool DynamicInputIsView(size_t, size_t) const { return false; }
    bool OutputIsView(size_t) const { return false; }
    OPSMITH_INPUT_GETTERS(const Stride*, Stride, nothing)
    OPSMITH_INPUT_GETTERS(int64_t, Offset, zero)
    const Stride* GetOutputStride(size_t) const { return nullptr; }
    int64_t GetOutputOffset(size_t) const { return 0; }

    uint64_t GetTilingKey() const { return opsmith::call.tilingKey; }
    uint32_t GetBlockDim() const { return opsmith::call.blockDim; }
    uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
    ge::graphStatus SetTilingKey(uint64_t key)
    {
        opsmith::call.tilingKey = key;
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus SetBlockDim(uint32_t count)
    {
        opsmith::call.blockDim = count;
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus SetSimdNumBlocks(uint32_t count) { return SetBlockDim(count); }
    ge::graphStatus SetNeedAtomic(bool needed)
    {
        opsmith::call.needsAtomic = needed;
        return ge::GRAPH_SUCCESS;
    }
    bool NeedAtomic() const { return opsmith::call.needsAtomic; }
    // These tune the scheduler and the SIMT cache, neither of which changes a result.
    ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
    uint32_t GetScheduleMode() const { return 0; }
    ge::graphStatus SetAicpuBlockDim(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetAicpuNumBlocks(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetTilingCond(int32_t) { return ge::GRAPH_SUCCESS; }
    int32_t GetTilingCond() const { return 0; }
    ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetDynUBufSize(uint32_t) { return ge::GRAPH_SUCCESS; }

    size_t GetWorkspaceNum() const { return opsmith::call.workspaceCount; }
    size_t* GetWorkspaceSizes(size_t count)
    {
        if (count > sizeof opsmith::call.workspaces / sizeof(size_t)) return nullptr;
        opsmith::call.workspaceCount = count;
        return opsmith::call.workspaces;
    }

    TilingData* GetRawTilingData() { return &opsmith::call.tilingData; }
    template <typename T>
    T* GetTilingData()
    {
        if (sizeof(T) > GetRawTilingData()->GetCapacity()) return nullptr;
        // CANN does not clear it. A second run of the tiling function shows which fields it never sets.
        if (getenv("OPSMITH_MARK_UNSET") && !GetRawTilingData()->GetDataSize()) {
            memset(GetRawTilingData()->GetData(), 0xFE, sizeof(T));
        }
        GetRawTilingData()->SetDataSize(sizeof(T));
        return static_cast<T*>(GetRawTilingData()->GetData());
    }
};

}  // namespace gert
