// Reductions. The work buffer that some of them take is not needed here.
#pragma once
#include "opsmith/lanes.h"

namespace AscendC {
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType : uint8_t { SUM, MAX, MIN };
}  // namespace AscendC

namespace opsmith {
using AscendC::ReduceOrder;

// `perRepeat` results for each repeat, `stride` such groups apart. They need no block alignment.
template <typename T>
Operand results(const LocalTensor<T>& dst, int perRepeat, int64_t stride)
{
    Operand operand = packed(dst, WRITTEN, perRepeat);
    operand.repeatStride = stride * perRepeat * sizeof(T);
    operand.alignment = sizeof(T);
    operand.eachRepeat = stride != 0;
    return operand;
}

template <typename T>
void reduceAll(const char* name, Site site, const LocalTensor<T>& dst, Operand src, const Lanes& lanes, bool withIndex)
{
    ReduceOrder order = withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
    call(name, site, lanes, {{results(dst, 1 + withIndex, 0), src}}, 0, {{int64_t(order)}});
}

// Reduces each `group` of lanes in each repeat.
template <typename T>
void reduceGroups(const char* name, Site site, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Lanes& lanes,
                  int group, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE)
{
    int perGroup = order == ReduceOrder::ORDER_VALUE_INDEX || order == ReduceOrder::ORDER_INDEX_VALUE ? 2 : 1;
    int slots = order == ReduceOrder::ORDER_ONLY_INDEX ? 4 / sizeof(T) : perGroup;
    call(name, site, lanes,
         {{results(dst, REPEAT_BYTES / sizeof(T) / group * slots, dstRepStride), strided(src, READ, srcBlkStride, srcRepStride)}},
         0, {{int64_t(order), group}});
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_REDUCE(Name)                                                                                  \
    template <typename T, bool isSetMask = true>                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t count,     \
              bool withIndex = false, OPSMITH_SITE)                                                           \
    {                                                                                                         \
        opsmith::Lanes lanes = opsmith::first(count, isSetMask);                                              \
        opsmith::reduceAll(#Name, site, dst, opsmith::packed(src, opsmith::READ, lanes.count), lanes, withIndex); \
    }                                                                                                         \
    template <typename T>                                                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, opsmith::Mask mask, \
              int32_t repeats, int32_t srcRepStride, bool withIndex = false, OPSMITH_SITE)                    \
    {                                                                                                         \
        opsmith::reduceAll(#Name, site, dst, opsmith::strided(src, opsmith::READ, 1, srcRepStride),           \
                           opsmith::repeated(mask, repeats), withIndex);                                      \
    }
OPSMITH_REDUCE(ReduceSum)
OPSMITH_REDUCE(ReduceMax)
OPSMITH_REDUCE(ReduceMin)

#define OPSMITH_REDUCE_REPEAT(Name, defaultOrder)                                                             \
    template <typename T, bool isSetMask = true>                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsmith::Mask mask, int32_t repeats,      \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                               \
              ReduceOrder order = ReduceOrder::defaultOrder, OPSMITH_SITE)                                    \
    {                                                                                                         \
        opsmith::reduceGroups(#Name, site, dst, src, opsmith::repeated(mask, repeats, isSetMask),             \
                              ONE_REPEAT_BYTE_SIZE / sizeof(T), dstRepStride, srcBlkStride, srcRepStride, order); \
    }
OPSMITH_REDUCE_REPEAT(WholeReduceSum, ORDER_ONLY_VALUE)
OPSMITH_REDUCE_REPEAT(WholeReduceMax, ORDER_VALUE_INDEX)
OPSMITH_REDUCE_REPEAT(WholeReduceMin, ORDER_VALUE_INDEX)

#define OPSMITH_REDUCE_GROUPS(Name, group)                                                                    \
    template <typename T, bool isSetMask = true>                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, opsmith::Mask mask,      \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, OPSMITH_SITE)                 \
    {                                                                                                         \
        opsmith::reduceGroups(#Name, site, dst, src, opsmith::repeated(mask, repeats, isSetMask), group, dstRepStride, \
                              srcBlkStride, srcRepStride);                                                    \
    }
OPSMITH_REDUCE_GROUPS(BlockReduceSum, ONE_BLK_SIZE / sizeof(T))
OPSMITH_REDUCE_GROUPS(BlockReduceMax, ONE_BLK_SIZE / sizeof(T))
OPSMITH_REDUCE_GROUPS(BlockReduceMin, ONE_BLK_SIZE / sizeof(T))
OPSMITH_REDUCE_GROUPS(PairReduceSum, 2)

// The newer names of the three families above.
template <ReduceType type, typename T, typename U = T, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Mask mask, int32_t repeats,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, OPSMITH_SITE)
{
    const char* const names[] = {"WholeReduceSum", "WholeReduceMax", "WholeReduceMin"};
    opsmith::reduceGroups(names[int(type)], site, dst, src, opsmith::repeated(mask, repeats, isSetMask),
                          ONE_REPEAT_BYTE_SIZE / sizeof(T), dstRepStride, srcBlkStride, srcRepStride,
                          type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order);
}
template <ReduceType type, typename T, typename U = T, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, opsmith::Mask mask, int32_t repeats,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, OPSMITH_SITE)
{
    const char* const names[] = {"BlockReduceSum", "BlockReduceMax", "BlockReduceMin"};
    opsmith::reduceGroups(names[int(type)], site, dst, src, opsmith::repeated(mask, repeats, isSetMask),
                          ONE_BLK_SIZE / sizeof(T), dstRepStride, srcBlkStride, srcRepStride);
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
struct AR { static constexpr int axis = 1; };
struct RA { static constexpr int axis = 0; };
}  // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1, inner, n;
};
using MeanParams = SumParams;

}  // namespace AscendC

namespace opsmith {

template <typename T>
void reduceMatrix(const char* name, Site site, const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows,
                  int64_t columns, int64_t pitch, int axis)
{
    call(name, site, first(rows * columns),
         {{packed(dst, WRITTEN, axis ? rows : columns), packed(src, READ, (rows - 1) * pitch + columns)}}, 0,
         {{rows, columns, pitch, axis}});
}

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_REDUCE_MATRIX(Name, instruction)                                                              \
    template <typename T, typename Axes, bool isReuseSource = false>                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t shape[], bool padded, OPSMITH_SITE) \
    {                                                                                                         \
        int64_t pitch = padded ? (shape[1] * sizeof(T) + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE / sizeof(T) : shape[1]; \
        opsmith::reduceMatrix(instruction, site, dst, src, shape[0], shape[1], pitch, Axes::axis);            \
    }                                                                                                         \
    template <typename T, typename Axes, bool isReuseSource = false>                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const uint32_t shape[], \
              bool padded, OPSMITH_SITE)                                                                      \
    {                                                                                                         \
        Name<T, Axes>(dst, src, shape, padded, site);                                                         \
    }
OPSMITH_REDUCE_MATRIX(ReduceSum, "Sum")
OPSMITH_REDUCE_MATRIX(ReduceMean, "Mean")
OPSMITH_REDUCE_MATRIX(ReduceMax, "ReduceMax.axis")
OPSMITH_REDUCE_MATRIX(ReduceMin, "ReduceMin.axis")

#define OPSMITH_REDUCE_ROWS(Name)                                                                             \
    template <typename T, auto...>                                                                            \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params, OPSMITH_SITE)    \
    {                                                                                                         \
        opsmith::reduceMatrix(#Name, site, dst, src, params.outter, params.n, params.inner, 1);               \
    }                                                                                                         \
    template <typename T, auto...>                                                                            \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const SumParams& params, \
              OPSMITH_SITE)                                                                                   \
    {                                                                                                         \
        Name(dst, src, params, site);                                                                         \
    }
OPSMITH_REDUCE_ROWS(Sum)
OPSMITH_REDUCE_ROWS(Mean)

}  // namespace AscendC
