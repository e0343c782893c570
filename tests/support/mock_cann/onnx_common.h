// An ONNX node as protobuf's classes show it, and one sample of it.
#pragma once
#include <iomanip>
#include "register/register.h"

namespace ge {
namespace onnx {
struct AttributeProto {
    std::string key;
    int kind;
    int64_t integer;
    float number;
    const std::string& name() const { return key; }
    int type() const { return kind; }
    int64_t i() const { return integer; }
    float f() const { return number; }
    std::string s() const { return ""; }
    const std::vector<int64_t>& ints() const { return integers; }
    const std::vector<float>& floats() const { return numbers; }
    std::vector<int64_t> integers;
    std::vector<float> numbers;
};

struct NodeProto : google::protobuf::Message {
    std::vector<AttributeProto> attribute() const
    {
        return {{"to", 2, 10, 0, {}, {}}, {"alpha", 1, 0, 1.6732632f, {}, {}}};
    }
};
} // namespace onnx
} // namespace ge

const google::protobuf::Message* domi::sampleNode()
{
    static const ge::onnx::NodeProto node;
    std::cout << std::setprecision(8);
    return &node;
}
