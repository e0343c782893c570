// The forms that a high-level call comes in.
#pragma once
#include "opsmith/abi/library.h"
#include "opsmith/basic/elementwise.h"
#include "opsmith/library_options.h"
#include "opsmith/tiling_structs.h"

namespace opsmith {

using WorkBuffer = const LocalTensor<uint8_t>&;

// Calls with no such template parameter find this one.
namespace library::defaults {
constexpr bool isReuseSource = false;
}

// For a parameter that takes a tensor or a scalar.
template <typename T>
Operand operandOf(const LocalTensor<T>& tensor)
{
    return packed(tensor);
}
template <typename T>
Operand operandOf(const T& scalar)
{
    return scalarOperand(scalar);
}

// Makes a tensor stand for its first element, in every lane.
inline void repeatFirst(Operand& tensor) { tensor.blockStride = 0; }

}  // namespace opsmith

// `types` and `parameters` are lists in brackets. The body has a `request`.
#define OPSMITH_FORM(Name, types, parameters, work, ...)                              \
    template <OPSMITH_UNWRAP types>                                                   \
    void Name parameters                                                              \
    {                                                                                 \
        using namespace opsmith::library::defaults;                                   \
        const opsmith::library::Request request = {#Name, work, isReuseSource, site}; \
        __VA_ARGS__;                                                                  \
    }

// One form with a work buffer between `before` and `after`, and one without. `after` ends with OPSMITH_SITE.
#define OPSMITH_WORK_FORMS(Name, types, before, after, ...)                                                        \
    OPSMITH_FORM(Name, types, (OPSMITH_UNWRAP before, opsmith::WorkBuffer work, OPSMITH_UNWRAP after), &work.view, \
                 __VA_ARGS__)                                                                                      \
    OPSMITH_FORM(Name, types, (OPSMITH_UNWRAP before, OPSMITH_UNWRAP after), nullptr, __VA_ARGS__)

#define OPSMITH_COUNTED_FORMS(Name, types, before, ...) \
    OPSMITH_WORK_FORMS(Name, types, before, (uint32_t count, OPSMITH_SITE), __VA_ARGS__)

// Those two, and two more that take all of the tensor `whole`.
#define OPSMITH_FOUR_FORMS(Name, types, before, whole, ...) \
    OPSMITH_COUNTED_FORMS(Name, types, before, __VA_ARGS__) \
    OPSMITH_WORK_FORMS(Name, types, before, (OPSMITH_SITE), const uint32_t count = whole.GetSize(); __VA_ARGS__)

#define OPSMITH_REUSE bool isReuseSource = false
#define OPSMITH_DST_A const LocalTensor<T>&dst, const LocalTensor<T>&a
#define OPSMITH_DST_A_B OPSMITH_DST_A, const LocalTensor<T>& b

// A last template parameter that only ascend950's form of a call has.
#if __NPU_ARCH__ == 3510
#define OPSMITH_NEWER_CONFIG(Type, usual) , const Type& config = usual
#define OPSMITH_CONFIG_OR(usual) config
#else
#define OPSMITH_NEWER_CONFIG(Type, usual)
#define OPSMITH_CONFIG_OR(usual) usual
#endif
