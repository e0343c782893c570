// The inference and tiling functions are those of a CANN project. This shows them a Call under CANN's names.
#pragma once

#include <stdexcept>

#include "call.h"

namespace direct {
namespace ge {
using graphStatus = int;
constexpr graphStatus GRAPH_SUCCESS = 0;
inline int GetPrimaryFormat(Format format) { return format; }
}  // namespace ge

struct Attributes {
    const std::vector<Value>& values;

    size_t GetAttrNum() const { return values.size(); }
    template <typename T>
    const T* GetAttrPointer(size_t index) const
    {
        return &std::get<T>(values[index]);
    }
    auto GetBool(size_t index) const { return &std::get<bool>(values[index]); }
    auto GetInt(size_t index) const { return &std::get<int64_t>(values[index]); }
    auto GetFloat(size_t index) const { return &std::get<float>(values[index]); }
    auto GetStr(size_t index) const { return std::get<std::string>(values[index]); }
    auto GetListInt(size_t index) const { return &std::get<std::vector<int64_t>>(values[index]); }
    auto GetListFloat(size_t index) const { return &std::get<std::vector<float>>(values[index]); }
    auto GetListListInt(size_t index) const { return &std::get<std::vector<std::vector<int64_t>>>(values[index]); }
};

struct Platform {
    explicit Platform(const Chip* chip) : chip(chip) {}
    const Chip* chip;

    uint32_t GetCurNpuArch() const { return chip->arch; }
    uint32_t GetCoreNumAic() const { return chip->cubeCores; }
    uint32_t GetCoreNumAiv() const { return chip->vectorCores; }
    void GetCoreMemSize(Memory memory, uint64_t& bytes) const { bytes = chip->bytes[static_cast<int>(memory)]; }
    size_t GetLibApiWorkSpaceSize() const { return 0; }  // the kernels call nothing that uses it
};

class Context {
public:
    const Operator& op;
    Call& call;
    const Chip* chip = nullptr;
    Launch* launch = nullptr;
    const Attributes attributes{call.attributes};

    const Tensor* Input(size_t port, size_t member = 0) const
    {
        return member < call.inputs[port].size() ? &call.inputs[port][member] : nullptr;
    }
    const Shape* GetRequiredInputShape(size_t port) const { return Input(port); }
    const Shape* GetOptionalInputShape(size_t port) const { return Input(port); }
    const Shape* GetDynamicInputShape(size_t port, size_t member) const { return Input(port, member); }
    const Tensor* GetRequiredInputTensor(size_t port) const { return Input(port); }
    const Tensor* GetOptionalInputTensor(size_t port) const { return Input(port); }
    // An absent port has one too, so that tiling finds the row whose kernel is launched.
    const Tensor* GetRequiredInputDesc(size_t port) const { return &call.columns[port]; }
    const Tensor* GetOptionalInputDesc(size_t port) const { return &call.columns[port]; }
    const Tensor* GetDynamicInputDesc(size_t port, size_t /* member */) const { return &call.columns[port]; }

    // An output's index is its port, plus the number of ports for each member before it in a list.
    Tensor* GetOutputShape(size_t index) const
    {
        Tensors& tensors = call.outputs[index % call.outputs.size()];
        const size_t member = index / call.outputs.size();
        return member < tensors.size() ? &tensors[member] : nullptr;
    }
    const Tensor* GetOutputDesc(size_t index) const
    {
        return &call.columns[call.inputs.size() + index % call.outputs.size()];
    }
    const Attributes* GetAttrs() const { return &attributes; }
    const Chip* GetPlatformInfo() const { return chip; }

    template <typename T>
    T* GetTilingData()
    {
        launch->tiling.resize(sizeof(T) / sizeof(uint64_t) + 1);
        return new (launch->tiling.data()) T;
    }
    size_t* GetWorkspaceSizes(size_t /* count */) { return &launch->workspaceBytes; }
    void SetBlockDim(uint32_t blocks) { launch->blocks = blocks; }
    void SetLocalMemorySize(uint32_t bytes) { launch->bufferBytes = bytes; }
    void SetScheduleMode(uint32_t /* mode */) {}  // the kernel's __schedmode__ says it
};

// These take the place of helpers that a CANN project has. Their arguments find them.
[[noreturn]] inline ge::graphStatus Fail(const Context*, const char* message) { throw std::invalid_argument(message); }

inline void SetRanksUnknown(const Context* context) { Fail(context, "its shapes depend on an input's values"); }

inline size_t OutputIndex(const Context* context, size_t port, size_t member)
{
    return port + member * context->call.outputs.size();
}

inline void SetShapes(Context* context, size_t port, const std::vector<std::vector<int64_t>>& shapes)
{
    Tensors& tensors = context->call.outputs[port];
    tensors.resize(shapes.size(), Tensor(tensors[0]));
    for (size_t i = 0; i < shapes.size(); ++i) tensors[i].sizes = shapes[i];
}

}  // namespace direct

template <typename List>
const List& ToVector(const List& list)
{
    return list;
}

template <typename Lists>
const Lists& ToVectors(const Lists& lists)
{
    return lists;
}

// Only other names, so that nothing collides with CANN's own libraries.
namespace ge = direct::ge;

namespace gert {
using Shape = direct::Shape;
using StorageShape = direct::Shape;
using Tensor = direct::Tensor;
using CompileTimeTensorDesc = direct::Tensor;
using RuntimeAttrs = direct::Attributes;
using InferShapeContext = direct::Context;
using TilingContext = direct::Context;
template <typename T>
using TypedContinuousVector = std::vector<T>;
}  // namespace gert

namespace platform_ascendc {
using PlatformAscendC = direct::Platform;
using CoreMemType = direct::Memory;
}  // namespace platform_ascendc
