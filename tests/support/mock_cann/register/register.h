// Registers one ONNX parser, and runs it on each line of JSON that it reads.
#pragma once
#include "graph/operator.h"

namespace google {
namespace protobuf {
struct Message {};
} // namespace protobuf
} // namespace google

namespace domi {
using google::protobuf::Message;
const Message* sampleNode() __attribute__((weak)); // onnx_common.h has it

enum Status { SUCCESS, FAILED };
enum { ONNX };
enum class ImplyType { TVM };

struct Registration {
    Status (*parse)(const ge::Operator&, ge::Operator&);
    Status (*parseNode)(const Message*, ge::Operator&);
    Registration& FrameworkType(int) { return *this; }
    Registration& OriginOpType(const std::vector<ge::AscendString>&) { return *this; }
    Registration& ParseParamsByOperatorFn(decltype(parse) function) { parse = function; return *this; }
    Registration& ParseParamsFn(decltype(parseNode) function) { parseNode = function; return *this; }
    Registration& ImplyType(domi::ImplyType) { return *this; }
};
static Registration registration;
} // namespace domi

#define REGISTER_CUSTOM_OP(name) Registration& registered = registration

int main()
{
    if (domi::registration.parseNode != nullptr) {
        ge::Operator op;
        return domi::registration.parseNode(domi::sampleNode(), op);
    }
    for (ge::Operator node, op; std::getline(std::cin, node.json);) {
        const bool parsed = domi::registration.parse(node, op) == domi::SUCCESS;
        std::cout << (parsed ? "ok" : "failed") << "\n";
    }
}
