// Operators on whole tensors, as in `c = a + b`.
#pragma once
#include "opsmith/basic/compare.h"

namespace AscendC {

template <typename T>
struct TensorExpression {
    const char* name;
    opsmith::Primitive primitive;
    LocalTensor<T> a, b;

    // A comparison covers its sources, and any other operator its destination.
    template <typename U>
    void assignTo(const LocalTensor<U>& dst, opsmith::Site site) const
    {
        using opsmith::Primitive;
        const bool compares = primitive >= Primitive::less && primitive <= Primitive::not_equal;
        opsmith::lanewise({name, primitive, opsmith::first(compares ? a.GetSize() : dst.GetSize()),
                           compares ? opsmith::laneBits(dst) : opsmith::packed(dst), OPSMITH_SOURCES_2(PACKED, a, b)},
                          site);
    }
};

#define OPSMITH_TENSOR_OPERATOR(symbol, Name, primitive)                                  \
    template <typename T>                                                                 \
    TensorExpression<T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) \
    {                                                                                     \
        return {#Name, opsmith::Primitive::primitive, a, b};                              \
    }
OPSMITH_TENSOR_OPERATOR(+, Add, add)
OPSMITH_TENSOR_OPERATOR(-, Sub, subtract)
OPSMITH_TENSOR_OPERATOR(*, Mul, multiply)
OPSMITH_TENSOR_OPERATOR(/, Div, divide)
OPSMITH_TENSOR_OPERATOR(&, And, bitwise_and)
OPSMITH_TENSOR_OPERATOR(|, Or, bitwise_or)
OPSMITH_TENSOR_OPERATOR(<, Compare, less)
OPSMITH_TENSOR_OPERATOR(>, Compare, greater)
OPSMITH_TENSOR_OPERATOR(==, Compare, equal)
OPSMITH_TENSOR_OPERATOR(<=, Compare, less_equal)
OPSMITH_TENSOR_OPERATOR(>=, Compare, greater_equal)
OPSMITH_TENSOR_OPERATOR(!=, Compare, not_equal)

}  // namespace AscendC
