// The graph's own classes. Host files include an operator's prototype, but its functions never get such a graph.
#pragma once
#include "opsmith/host.h"

namespace ge {

using std::function;
using std::shared_ptr;
using std::string;

class Operator {};

// REG_OP(Name).INPUT(...).ATTR(...).OP_END_FACTORY_REG(Name) becomes a function that nothing calls.
struct Prototype {
    Prototype& part();
};

}  // namespace ge

#define REG_OP(Name)                       \
    inline void opsmithPrototypeOf##Name() \
    {                                      \
        ge::Prototype()
#define INPUT(...) part()
#define OPTIONAL_INPUT(...) part()
#define DYNAMIC_INPUT(...) part()
#define OUTPUT(...) part()
#define DYNAMIC_OUTPUT(...) part()
#define ATTR(...) part()
#define REQUIRED_ATTR(...) part()
#define DATATYPE(...) part()
#define OP_END_FACTORY_REG(Name) \
    part();                      \
    }
