// A call of an operator, and the plain functions that turn it into a launch. They need neither PyTorch nor CANN.
// Each throws std::invalid_argument for a call that the operator refuses.
#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <variant>
#include <vector>

#include "chip.h"
#include "codes.h"

namespace direct {

// The methods of these two are CANN's, as the generated inference and tiling functions call them.
struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    std::vector<int64_t> sizes;

    size_t GetDimNum() const { return sizes.size(); }
    int64_t GetDim(size_t axis) const { return sizes[axis]; }
    void SetDimNum(size_t rank) { sizes.resize(rank); }
    void SetDim(size_t axis, int64_t size) { sizes[axis] = size; }
    int64_t GetShapeSize() const
    {
        return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies<>());
    }
    const Shape& GetOriginShape() const { return *this; }
    const Shape& GetStorageShape() const { return *this; }
};

struct Tensor : Shape {
    ge::DataType dtype = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_ND;
    void* address = nullptr;  // on the device, contiguous
    const void* values = nullptr;  // a copy on the host, for a port with `isValueRead`

    ge::DataType GetDataType() const { return dtype; }
    ge::Format GetOriginFormat() const { return format; }
    ge::Format GetStorageFormat() const { return format; }
    template <typename T>
    const T* GetData() const
    {
        return static_cast<const T*>(values);
    }
};

using Tensors = std::vector<Tensor>;  // of one port: none if it is absent
// A dtype is its code.
using Value = std::variant<bool, int64_t, float, std::string, std::vector<bool>, std::vector<int64_t>,
                           std::vector<float>, std::vector<std::vector<int64_t>>>;

struct Call {
    std::vector<Tensors> inputs;
    std::vector<Value> attributes;
    std::vector<Tensors> outputs;
    uint32_t kernel = 0;  // which of the operator's kernels has the call's row
    std::vector<Tensor> columns;  // that row's dtype and format for each port, absent or not
};

struct Launch {
    uint32_t blocks = 0;  // 0: there is nothing to launch
    uint32_t bufferBytes = 0;  // of the unified buffer, where threads need the rest as their cache
    size_t workspaceBytes = 0;
    std::vector<uint64_t> tiling;
};

struct Port {
    const char* name;
    enum { REQUIRED, OPTIONAL, LIST } kind;
    bool isValueRead;  // by inference or tiling
    int inPlaceOf;  // the input that an output overwrites, or -1
};

struct Attribute {
    const char* name;
    Value otherwise;  // what None stands for
    bool isDtype;
    std::vector<Value> choices;  // none: any value
    std::vector<size_t> dtypeOf;  // the columns whose dtype it selects
    std::vector<std::pair<Value, ge::DataType>> selects;  // that dtype by value, unless it is a dtype itself
    std::vector<size_t> formatOf;  // the columns whose format it names
};

struct Row {
    uint32_t arch;
    uint32_t kernel;
    std::vector<ge::DataType> dtypes;  // a column for each input, then for each output
    std::vector<ge::Format> formats;  // none: all are ND
};

class Context;

struct Operator {
    const char* name;
    const char* function;  // in torch.ops
    const char* schema;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    std::vector<Attribute> attributes;
    std::vector<Row> rows;
    int (*inferShapes)(Context*);
    int (*tile)(Context*);
    void (*start)(uint32_t kernel, uint32_t blocks, uint32_t bufferBytes, void* const* arguments, const void* tiling,
                  void* stream);
};

constexpr uint32_t ANY_ARCH = 0;

// Finds the row, checks `require:`, and describes the outputs.
void Infer(const Operator& op, uint32_t arch, Call& call);

Launch Tile(const Operator& op, const Chip& chip, Call& call);

// The kernel's pointers, once every tensor has an address. `upload` copies the table of a list to the device.
std::vector<void*> Arguments(const Operator& op, const Call& call, void* workspace,
                             const std::function<void*(const std::vector<uint64_t>&)>& upload);

}  // namespace direct
