// The high-level reductions, which take a matrix.
#pragma once
#include "opsmith/library/forms.h"

namespace AscendC {

// A is an axis that is kept, and R one that is reduced. CANN names longer patterns too, but reduces by none of them.
namespace Pattern::Reduce {
struct AR {
    static constexpr int axis = 1;
};
struct RA {
    static constexpr int axis = 0;
};
}  // namespace Pattern::Reduce

#define OPSMITH_REDUCE_PATTERN(Name, reducer)                                                                       \
    OPSMITH_WORK_FORMS(Name, (typename T, typename Axes, OPSMITH_REUSE), (OPSMITH_DST_A),                           \
                       (const uint32_t shape[], bool isPadded, OPSMITH_SITE),                                       \
                       opsmith::library::reducePattern(request, opsmith::Reducer::reducer, dst.view,                \
                                                       {&a.view, opsmith::typeOf<T>, shape[0], shape[1], shape[1]}, \
                                                       Axes::axis, isPadded))
OPSMITH_REDUCE_PATTERN(ReduceSum, SUM)
OPSMITH_REDUCE_PATTERN(ReduceMean, MEAN)
OPSMITH_REDUCE_PATTERN(ReduceProd, PRODUCT)
OPSMITH_REDUCE_PATTERN(ReduceMax, MAX)
OPSMITH_REDUCE_PATTERN(ReduceMin, MIN)
OPSMITH_REDUCE_PATTERN(ReduceAny, ANY)
OPSMITH_REDUCE_PATTERN(ReduceAll, ALL)

// `outter` rows of `n` elements, `inner` apart.
struct SumParams {
    uint32_t outter = 1, inner, n;
};
struct MeanParams {
    uint32_t outter = 1, inner, n;
};

#define OPSMITH_SUM_ROWS(Name, types, reducer, Total)                                                            \
    OPSMITH_WORK_FORMS(Name, types, (OPSMITH_DST_A), (const Name##Params& rows, OPSMITH_SITE),                   \
                       opsmith::library::sumRows(request, opsmith::Reducer::reducer, dst.view,                   \
                                                 {&a.view, opsmith::typeOf<T>, rows.outter, rows.n, rows.inner}, \
                                                 opsmith::typeOf<Total>))
OPSMITH_SUM_ROWS(Sum, (typename T, int32_t axis = -1, OPSMITH_REUSE, bool isBasicBlock = false), SUM, T)
OPSMITH_SUM_ROWS(Mean, (typename T, typename U = T, OPSMITH_REUSE, bool isBasicBlock = false, int32_t axis = -1), MEAN,
                 U)

OPSMITH_COUNTED_FORMS(ReduceXorSum, (typename T, OPSMITH_REUSE), (OPSMITH_DST_A_B),
                      opsmith::library::xorSum(request, dst.view, opsmith::packed(a), b.view, count))

}  // namespace AscendC
