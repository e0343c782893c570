// Reductions. The work buffer that some of them take is not needed here.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType : uint8_t { SUM, MAX, MIN };
}  // namespace AscendC

namespace opsmith {
using AscendC::ReduceOrder;

inline void reduceAll(const char* name, Primitive primitive, const View& dst, const Operand& src, const Extent& extent,
                      bool withIndex, Site site)
{
    const bool hasIndex = withIndex && primitive != Primitive::add;
    reduce({name, primitive, hasIndex ? ResultOrder::VALUE_INDEX : ResultOrder::ONLY_VALUE, 0, 0}, dst, src, extent,
           site);
}

// Reduces each `group` of lanes in each repeat.
template <typename T, typename U>
void reduceGroups(const char* name, Primitive primitive, Site site, const LocalTensor<T>& dst,
                  const LocalTensor<U>& src, const Extent& extent, int group, int32_t dstRepStride,
                  int32_t srcBlkStride, int32_t srcRepStride, ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE)
{
    const ResultOrder results = primitive == Primitive::add ? ResultOrder::ONLY_VALUE : ResultOrder(order);
    reduce({name, primitive, results, group, dstRepStride}, dst.view, strided(src, srcBlkStride, srcRepStride), extent,
           site);
}

// By ReduceType.
constexpr Primitive REDUCING[] = {Primitive::add, Primitive::maximum, Primitive::minimum};

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_REDUCE(Name, primitive)                                                                            \
    template <typename T, bool isSetMask = true>                                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t count,          \
              bool withIndex = false, OPSMITH_SITE)                                                                \
    {                                                                                                              \
        opsmith::reduceAll(#Name, opsmith::Primitive::primitive, dst.view, opsmith::packed(src),                   \
                           opsmith::first(count, isSetMask), withIndex, site);                                     \
    }                                                                                                              \
    template <typename T>                                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, opsmith::Mask mask,     \
              int32_t repeats, int32_t srcRepStride, bool withIndex = false, OPSMITH_SITE)                         \
    {                                                                                                              \
        opsmith::reduceAll(#Name, opsmith::Primitive::primitive, dst.view, opsmith::strided(src, 1, srcRepStride), \
                           opsmith::repeated(mask, repeats), withIndex, site);                                     \
    }
OPSMITH_REDUCE(ReduceSum, add)
OPSMITH_REDUCE(ReduceMax, maximum)
OPSMITH_REDUCE(ReduceMin, minimum)

#define OPSMITH_REDUCE_REPEAT(Name, primitive)                                                               \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Mask mask, int32_t repeats,     \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                              \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, OPSMITH_SITE)                              \
    {                                                                                                        \
        opsmith::reduceGroups(#Name, opsmith::Primitive::primitive, site, dst, src,                          \
                              opsmith::repeated(mask, repeats, isSetMask), ONE_REPEAT_BYTE_SIZE / sizeof(T), \
                              dstRepStride, srcBlkStride, srcRepStride, order);                              \
    }
OPSMITH_REDUCE_REPEAT(WholeReduceSum, add)
OPSMITH_REDUCE_REPEAT(WholeReduceMax, maximum)
OPSMITH_REDUCE_REPEAT(WholeReduceMin, minimum)

#define OPSMITH_REDUCE_GROUPS(Name, primitive, group)                                                         \
    template <typename T, bool isSetMask = true>                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, opsmith::Mask mask,      \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, OPSMITH_SITE)                 \
    {                                                                                                         \
        opsmith::reduceGroups(#Name, opsmith::Primitive::primitive, site, dst, src,                           \
                              opsmith::repeated(mask, repeats, isSetMask), group, dstRepStride, srcBlkStride, \
                              srcRepStride);                                                                  \
    }
OPSMITH_REDUCE_GROUPS(BlockReduceSum, add, ONE_BLK_SIZE / sizeof(T))
OPSMITH_REDUCE_GROUPS(BlockReduceMax, maximum, ONE_BLK_SIZE / sizeof(T))
OPSMITH_REDUCE_GROUPS(BlockReduceMin, minimum, ONE_BLK_SIZE / sizeof(T))
OPSMITH_REDUCE_GROUPS(PairReduceSum, add, 2)

// The newer names of the three families above.
template <ReduceType type, typename T, typename U = T, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Mask mask, int32_t repeats,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, OPSMITH_SITE)
{
    const char* const names[] = {"WholeReduceSum", "WholeReduceMax", "WholeReduceMin"};
    opsmith::reduceGroups(names[int(type)], opsmith::REDUCING[int(type)], site, dst, src,
                          opsmith::repeated(mask, repeats, isSetMask), ONE_REPEAT_BYTE_SIZE / sizeof(T), dstRepStride,
                          srcBlkStride, srcRepStride, order);
}
template <ReduceType type, typename T, typename U = T, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Mask mask, int32_t repeats,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, OPSMITH_SITE)
{
    const char* const names[] = {"BlockReduceSum", "BlockReduceMax", "BlockReduceMin"};
    opsmith::reduceGroups(names[int(type)], opsmith::REDUCING[int(type)], site, dst, src,
                          opsmith::repeated(mask, repeats, isSetMask), ONE_BLK_SIZE / sizeof(T), dstRepStride,
                          srcBlkStride, srcRepStride);
}
template <ReduceType type, typename T, typename U = T, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Mask mask, int32_t repeats,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, OPSMITH_SITE)
{
    static_assert(type == ReduceType::SUM, "ReducePairElem only adds");
    PairReduceSum<T, isSetMask>(dst, src, repeats, mask, dstRepStride, srcBlkStride, srcRepStride, site);
}

// The high-level reductions take a matrix, and reduce its rows (AR) or its columns (RA).
namespace Pattern::Reduce {
struct AR {
    static constexpr int axis = 1;
};
struct RA {
    static constexpr int axis = 0;
};
}  // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1, inner, n;
};
using MeanParams = SumParams;

#define OPSMITH_REDUCE_MATRIX(Name, instruction, primitive)                                                            \
    template <typename T, typename Axes, bool isReuseSource = false>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t shape[], bool padded, OPSMITH_SITE) \
    {                                                                                                                  \
        int64_t pitch =                                                                                                \
            padded ? (shape[1] * sizeof(T) + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE / sizeof(T) : shape[1];   \
        opsmith::reduceMatrix(instruction, opsmith::Primitive::primitive, dst.view,                                    \
                              {&src.view, opsmith::typeOf<T>, shape[0], shape[1], pitch}, Axes::axis, site);           \
    }                                                                                                                  \
    template <typename T, typename Axes, bool isReuseSource = false>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&,                       \
              const uint32_t shape[], bool padded, OPSMITH_SITE)                                                       \
    {                                                                                                                  \
        Name<T, Axes>(dst, src, shape, padded, site);                                                                  \
    }
OPSMITH_REDUCE_MATRIX(ReduceSum, "Sum", add)
OPSMITH_REDUCE_MATRIX(ReduceMean, "Mean", divide)
OPSMITH_REDUCE_MATRIX(ReduceMax, "ReduceMax", maximum)
OPSMITH_REDUCE_MATRIX(ReduceMin, "ReduceMin", minimum)

#define OPSMITH_REDUCE_ROWS(Name, primitive)                                                                    \
    template <typename T, auto...>                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params, OPSMITH_SITE)      \
    {                                                                                                           \
        opsmith::reduceMatrix(#Name, opsmith::Primitive::primitive, dst.view,                                   \
                              {&src.view, opsmith::typeOf<T>, params.outter, params.n, params.inner}, 1, site); \
    }                                                                                                           \
    template <typename T, auto...>                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&,                \
              const SumParams& params, OPSMITH_SITE)                                                            \
    {                                                                                                           \
        Name(dst, src, params, site);                                                                           \
    }
OPSMITH_REDUCE_ROWS(Sum, add)
OPSMITH_REDUCE_ROWS(Mean, divide)

}  // namespace AscendC
