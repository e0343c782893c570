// Registers one ONNX parser, and runs it on each line of JSON that it reads.
#pragma once
#include "graph/operator.h"

namespace domi {
enum Status { SUCCESS, FAILED };
enum { ONNX };
enum class ImplyType { TVM };

struct Registration {
    Status (*parse)(const ge::Operator&, ge::Operator&);
    Registration& FrameworkType(int) { return *this; }
    Registration& OriginOpType(const std::vector<ge::AscendString>&) { return *this; }
    Registration& ParseParamsByOperatorFn(decltype(parse) function) { parse = function; return *this; }
    Registration& ImplyType(domi::ImplyType) { return *this; }
};
static Registration registration;
} // namespace domi

#define REGISTER_CUSTOM_OP(name) Registration& registered = registration

int main()
{
    for (ge::Operator node, op; std::getline(std::cin, node.json);) {
        const bool parsed = domi::registration.parse(node, op) == domi::SUCCESS;
        std::cout << (parsed ? "ok" : "failed") << "\n";
    }
}
