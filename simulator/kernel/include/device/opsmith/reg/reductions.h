// Sums and extremes of a register, of each of its blocks, and of each pair.
#pragma once
#include "opsmith/reg/types.h"

namespace AscendC::Reg {

template <ReduceType type, int groupBytes, typename T, typename U, typename S, typename V>
OPSMITH_HOT void reduceGroups(opsmith::reg::Name name, S& dst, V& src, MaskReg& mask, opsmith::Site site)
{
    using opsmith::Primitive;
    using Result = typename S::ActualT;
    using Source = typename V::ActualT;
    constexpr bool sumsShorts = type == ReduceType::SUM && SupportType<Source, int16_t, uint16_t>();
    static_assert(sumsShorts ? std::is_integral_v<Result> && (sizeof(Result) == 4 || groupBytes == ONE_BLK_SIZE)
                             : std::is_same_v<Result, Source>,
                  "a reduction keeps its dtype, except that the sum of 16-bit integers has 32 bits");
    constexpr Primitive PRIMITIVES[] = {Primitive::add, Primitive::maximum, Primitive::minimum};
    opsmith::reg::reduce(name, PRIMITIVES[int(type)], groupBytes, opsmith::reg::operandOf<T>(dst),
                         opsmith::reg::operandOf<U>(src), mask, site);
}

// The last argument is the template parameter that chooses the reduction, for the names that have one.
#define OPSMITH_REG_REDUCE(Name, entry, groupBytes, type, ...)                                               \
    template <__VA_ARGS__ typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U> \
    OPSMITH_HOT void Name(U& dst, U src, MaskReg mask, OPSMITH_SITE)                                         \
    {                                                                                                        \
        reduceGroups<type, groupBytes, T, T>(OPSMITH_REG_NAME(entry), dst, src, mask, site);                 \
    }
#define OPSMITH_REG_REDUCE_WIDENING(Name, entry, groupBytes, type, ...)                      \
    template <__VA_ARGS__ typename T = DefaultType, typename U = DefaultType,                \
              MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>           \
    OPSMITH_HOT void Name(S& dst, V src, MaskReg mask, OPSMITH_SITE)                         \
    {                                                                                        \
        reduceGroups<type, groupBytes, T, U>(OPSMITH_REG_NAME(entry), dst, src, mask, site); \
    }
#define OPSMITH_PAIR_BYTES 2 * sizeof(typename U::ActualT)

OPSMITH_REG_REDUCE_WIDENING(Reduce, Reduce, VECTOR_REG_WIDTH, type, ReduceType type = ReduceType::SUM, )
OPSMITH_REG_REDUCE_WIDENING(ReduceDataBlock, ReduceDataBlock, ONE_BLK_SIZE, type, ReduceType type = ReduceType::SUM, )
OPSMITH_REG_REDUCE(ReduceDataBlock, ReduceDataBlock, ONE_BLK_SIZE, type, ReduceType type = ReduceType::SUM, )
OPSMITH_REG_REDUCE(PairReduceElem, PairReduceElem, OPSMITH_PAIR_BYTES, ReduceType::SUM,
                   PairReduce type = PairReduce::SUM, )

// The older names.
OPSMITH_REG_REDUCE_WIDENING(ReduceSum, Reduce, VECTOR_REG_WIDTH, ReduceType::SUM)
OPSMITH_REG_REDUCE(ReduceMax, Reduce, VECTOR_REG_WIDTH, ReduceType::MAX)
OPSMITH_REG_REDUCE(ReduceMin, Reduce, VECTOR_REG_WIDTH, ReduceType::MIN)
OPSMITH_REG_REDUCE(ReduceSumWithDataBlock, ReduceDataBlock, ONE_BLK_SIZE, ReduceType::SUM)
OPSMITH_REG_REDUCE(ReduceMaxWithDataBlock, ReduceDataBlock, ONE_BLK_SIZE, ReduceType::MAX)
OPSMITH_REG_REDUCE(ReduceMinWithDataBlock, ReduceDataBlock, ONE_BLK_SIZE, ReduceType::MIN)
OPSMITH_REG_REDUCE(PairReduceSum, PairReduceElem, OPSMITH_PAIR_BYTES, ReduceType::SUM)

}  // namespace AscendC::Reg
