// Puts the operators in torch.ops. Their Meta and NPU implementations only describe, allocate and launch.
#include <ATen/core/Tensor.h>
#include <ATen/core/stack.h>
#include <ATen/ops/empty.h>
#include <c10/core/DeviceGuard.h>
#include <torch/library.h>

#include <algorithm>
#include <cstring>

#include "operators.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace direct {
namespace {

using TorchPorts = std::vector<std::vector<at::Tensor>>;

// By name, since older releases of PyTorch lack some of the enumerators.
ge::DataType DtypeOf(at::ScalarType type)
{
    for (const DTypeNames& names : DTYPES) {
        if (std::strcmp(names.scalarType, c10::toString(type)) == 0) return names.dtype;
    }
    throw std::invalid_argument(std::string("CANN has no dtype for ") + c10::toString(type));
}

at::ScalarType ScalarTypeOf(ge::DataType dtype)
{
    const auto isNamed = [dtype](const DTypeNames& names) { return names.dtype == dtype; };
    const DTypeNames& names = *std::find_if(std::begin(DTYPES), std::end(DTYPES), isNamed);
    for (int code = 0; code < static_cast<int>(at::ScalarType::Undefined); ++code) {
        const auto type = static_cast<at::ScalarType>(code);
        if (std::strcmp(names.scalarType, c10::toString(type)) == 0) return type;
    }
    throw std::invalid_argument(std::string("this PyTorch has no ") + names.name);
}

void Read(const c10::IValue& given, bool& value) { value = given.toBool(); }
void Read(const c10::IValue& given, int64_t& value) { value = given.toInt(); }
void Read(const c10::IValue& given, float& value) { value = static_cast<float>(given.toDouble()); }
void Read(const c10::IValue& given, std::string& value) { value = given.toStringRef(); }

template <typename T>
void Read(const c10::IValue& given, std::vector<T>& values)
{
    values.clear();
    for (const c10::IValue& item : given.toListRef()) {
        T value;
        Read(item, value);
        values.push_back(value);
    }
}

Value ValueOf(const c10::IValue& given, const Attribute& attribute)
{
    Value value = attribute.otherwise;
    if (given.isNone()) return value;
    if (attribute.isDtype) return int64_t{DtypeOf(given.toScalarType())};
    std::visit([&given](auto& typed) { Read(given, typed); }, value);
    return value;
}

// torch_npu may keep a tensor in a blocked format of its own.
at::Tensor InRowMajorOrder(const at::Tensor& tensor)
{
    constexpr int64_t NCHW = 0, NHWC = 1, ND = 2, NCDHW = 30;
    const int64_t format = at_npu::native::get_npu_format(tensor);
    const bool isPlain = format == NCHW || format == NHWC || format == ND || format == NCDHW;
    return (isPlain ? tensor : at_npu::native::npu_format_cast(tensor, ND)).contiguous();
}

// One call, with the tensors that must live until it has been queued.
class Invocation {
public:
    Invocation(const Operator& op, c10::ArrayRef<c10::IValue> arguments) : op(op)
    {
        for (const c10::IValue& given : arguments.slice(0, op.inputs.size())) {
            auto& tensors = inputs.emplace_back();
            if (given.isList()) tensors = given.toTensorVector();
            if (given.isTensor() && given.toTensor().defined()) tensors = {given.toTensor()};
            for (const at::Tensor& tensor : tensors) device = device.is_cpu() ? tensor.device() : device;
        }
        for (size_t i = 0; i < op.attributes.size(); ++i) {
            call.attributes.push_back(ValueOf(arguments[op.inputs.size() + i], op.attributes[i]));
        }
    }

    void MakeOutputs(uint32_t arch)
    {
        for (size_t i = 0; i < inputs.size(); ++i) {
            Tensors& described = call.inputs.emplace_back();
            for (const at::Tensor& tensor : inputs[i]) described.push_back(Describe(op.inputs[i], tensor));
        }
        Infer(op, arch, call);
        for (size_t i = 0; i < op.outputs.size(); ++i) {
            auto& tensors = outputs.emplace_back();
            if (op.outputs[i].inPlaceOf >= 0) continue;
            for (const Tensor& it : call.outputs[i]) tensors.push_back(Empty(it.sizes, ScalarTypeOf(it.dtype)));
        }
    }

    void RunOnNpu()
    {
        const c10::DeviceGuard guard(device);
        static const Chip chip = CurrentChip();
        MakeOutputs(chip.arch);
        const Launch launch = Tile(op, chip, call);
        if (launch.blocks == 0) return;
        TorchPorts dense = inputs;
        for (auto& tensors : dense) {
            for (at::Tensor& tensor : tensors) tensor = InRowMajorOrder(tensor.to(device));
        }
        SetAddresses(call.inputs, dense);
        SetAddresses(call.outputs, outputs);
        Queue(launch);
        for (const Port& port : op.outputs) {
            for (size_t i = 0; port.inPlaceOf >= 0 && i < inputs[port.inPlaceOf].size(); ++i) {
                const at::Tensor &given = inputs[port.inPlaceOf][i], &written = dense[port.inPlaceOf][i];
                if (!written.is_same(given)) given.copy_(written);
                if (!given.is_inference()) given.unsafeGetTensorImpl()->bump_version();
            }
        }
    }

    void PushResults(c10::Stack& stack) const
    {
        for (size_t i = 0; i < outputs.size(); ++i) {
            if (op.outputs[i].inPlaceOf >= 0) continue;
            if (op.outputs[i].kind == Port::LIST) {
                stack.emplace_back(outputs[i]);
            } else {
                stack.push_back(outputs[i].empty() ? c10::IValue() : c10::IValue(outputs[i][0]));
            }
        }
    }

private:
    Tensor Describe(const Port& port, const at::Tensor& tensor)
    {
        const bool mayBeOnHost = port.isValueRead || tensor.dim() == 0;
        if (tensor.device() != device && !(tensor.is_cpu() && mayBeOnHost)) {
            throw std::invalid_argument(c10::str("'", port.name, "' is on ", tensor.device(), "; move it to ", device));
        }
        Tensor described{{}, DtypeOf(tensor.scalar_type())};
        for (const c10::SymInt& size : tensor.sym_sizes())
            described.sizes.push_back(size.guard_int(__FILE__, __LINE__));
        if (port.isValueRead && !tensor.is_meta()) described.values = Keep(tensor.cpu().contiguous());
        return described;
    }

    static void SetAddresses(std::vector<Tensors>& described, const TorchPorts& ports)
    {
        for (size_t port = 0; port < ports.size(); ++port) {
            for (size_t i = 0; i < ports[port].size(); ++i) described[port][i].address = ports[port][i].data_ptr();
        }
    }

    // torch_npu issues its work from a queue on the host, so the launch must take its place there too.
    // The allocator reuses memory in the stream's order, so the queued function needs only addresses.
    void Queue(const Launch& launch)
    {
        const auto upload = [this](const std::vector<uint64_t>& words) {
            const at::Tensor table = at::empty({static_cast<int64_t>(words.size())}, at::kLong);
            std::memcpy(table.data_ptr(), words.data(), table.nbytes());
            return Keep(table.to(device));
        };
        void* workspace = Keep(Empty({static_cast<int64_t>(launch.workspaceBytes)}, at::kByte));
        const std::vector<void*> arguments = Arguments(op, call, workspace, upload);
        void* stream = c10_npu::getCurrentNPUStream().stream(false);
        at_npu::native::OpCommand::RunOpApi(
            op.name, [start = op.start, kernel = call.kernel, launch, arguments, stream] {
                start(kernel, launch.blocks, launch.bufferBytes, arguments.data(), launch.tiling.data(), stream);
                return 0;
            });
    }

    at::Tensor Empty(at::IntArrayRef sizes, at::ScalarType type) const
    {
        return at::empty(sizes, at::TensorOptions(type).device(device));
    }

    void* Keep(at::Tensor tensor) { return kept.emplace_back(std::move(tensor)).data_ptr(); }

    const Operator& op;
    Call call;
    TorchPorts inputs, outputs;
    std::vector<at::Tensor> kept;
    c10::Device device = c10::kCPU;
};

// A boxed kernel takes its arguments from a stack, so one class serves every schema.
class Implementation : public c10::OperatorKernel {
public:
    Implementation(const Operator& op, bool isMeta) : op(op), isMeta(isMeta) {}

    void operator()(const c10::OperatorHandle&, c10::DispatchKeySet, c10::Stack* stack)
    {
        const size_t count = op.inputs.size() + op.attributes.size();
        try {
            Invocation invocation(op, torch::jit::last(*stack, count));
            if (isMeta) {
                invocation.MakeOutputs(ANY_ARCH);
            } else {
                invocation.RunOnNpu();
            }
            torch::jit::drop(*stack, count);
            invocation.PushResults(*stack);
        } catch (const std::invalid_argument& refusal) {
            TORCH_CHECK(false, op.name, ": ", refusal.what());
        }
    }

private:
    const Operator& op;
    const bool isMeta;
};

void Implement(torch::Library& library, bool isMeta)
{
    for (const Operator* op : Operators()) {
        library.impl(op->function,
                     torch::CppFunction::makeFromBoxedFunctor(std::make_unique<Implementation>(*op, isMeta)));
    }
}

}  // namespace
}  // namespace direct
