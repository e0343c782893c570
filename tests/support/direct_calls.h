// Makes calls as the torch layout's binding does, with ACL's memory in place of PyTorch's.
#include <fstream>
#include <iostream>
#include <iterator>

#include "acl/acl.h"
#include "operators.h"

using namespace direct;
using std::string, std::vector;

void* Upload(const void* data, size_t bytes)
{
    void* address = nullptr;
    if (bytes) aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    if (bytes && data) aclrtMemcpy(address, bytes, data, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    return address;
}

Tensor Input(const char* file, ge::DataType dtype, vector<int64_t> sizes)
{
    std::ifstream stream(file, std::ios::binary);
    const auto* data = new string(std::istreambuf_iterator<char>(stream), {});
    return {{sizes}, dtype, ge::FORMAT_ND, Upload(data->data(), data->size()), data->data()};
}

// Prints each output's shape, and writes its bytes to a file. `widths` are the bytes of an element.
void Run(const string& label, const Operator& op, Call call, vector<int> widths)
{
    aclrtStream stream;
    aclrtCreateStream(&stream);
    const Chip chip = CurrentChip();
    Infer(op, chip.arch, call);
    const Launch launch = Tile(op, chip, call);
    for (size_t port = 0; port < op.outputs.size(); ++port) {
        for (size_t i = 0; i < call.outputs[port].size(); ++i) {
            Tensor& output = call.outputs[port][i];
            const int input = op.outputs[port].inPlaceOf;
            output.address =
                input < 0 ? Upload(nullptr, output.GetShapeSize() * widths[port]) : call.inputs[input][i].address;
        }
    }
    const auto upload = [](const vector<uint64_t>& words) { return Upload(words.data(), 8 * words.size()); };
    const auto arguments = Arguments(op, call, Upload(nullptr, launch.workspaceBytes), upload);
    if (launch.blocks) {
        op.start(call.kernel, launch.blocks, launch.bufferBytes, arguments.data(), launch.tiling.data(), stream);
    }
    aclrtSynchronizeStream(stream);
    std::ofstream results(label + ".out", std::ios::binary);
    for (size_t port = 0; port < op.outputs.size(); ++port) {
        for (const Tensor& output : call.outputs[port]) {
            string data(output.GetShapeSize() * widths[port], 0);
            if (data.size()) aclrtMemcpy(data.data(), data.size(), output.address, data.size(), ACL_MEMCPY_DEVICE_TO_HOST);
            results << data;
            std::cout << label;
            for (int64_t size : output.sizes) std::cout << " " << size;
            std::cout << "\n";
        }
    }
    aclrtDestroyStream(stream);
}
