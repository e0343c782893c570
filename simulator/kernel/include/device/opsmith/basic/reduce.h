// Reductions.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType : uint8_t { SUM, MAX, MIN };
}  // namespace AscendC

namespace opsmith {
using AscendC::ReduceOrder;

inline void reduceAll(const char* name, Primitive primitive, const View& dst, const Operand& src, const View& work,
                      const Extent& extent, bool withIndex, Site site)
{
    const bool hasIndex = withIndex && primitive != Primitive::add;
    reduce({name, primitive, hasIndex ? ResultOrder::VALUE_INDEX : ResultOrder::ONLY_VALUE, 0, 0, &work}, dst, src,
           extent, site);
}

// Reduces each `group` of lanes in each repeat.
template <typename T, typename U>
void reduceGroups(const char* name, Primitive primitive, Site site, const LocalTensor<T>& dst,
                  const LocalTensor<U>& src, const Extent& extent, int group, int32_t dstRepStride,
                  int32_t srcBlkStride, int32_t srcRepStride, ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE)
{
    const ResultOrder results = primitive == Primitive::add ? ResultOrder::ONLY_VALUE : ResultOrder(order);
    constexpr bool widens = std::is_integral<U>::value && sizeof(U) == 2 && sizeof(T) == 4;
    static_assert(widens || std::is_same<T, U>::value,
                  "a reduction keeps its dtype, or adds 16-bit integers in 32 bits");
    reduce({name, primitive, results, group, dstRepStride, nullptr, widens}, dst.view,
           strided(src, srcBlkStride, srcRepStride), extent, site);
}

// By ReduceType.
constexpr Primitive REDUCING[] = {Primitive::add, Primitive::maximum, Primitive::minimum};

}  // namespace opsmith

namespace AscendC {

#define OPSMITH_REDUCE(Name, primitive)                                                                             \
    template <typename T, bool isSetMask = true>                                                                    \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count,      \
              bool withIndex = false, OPSMITH_SITE)                                                                 \
    {                                                                                                               \
        opsmith::reduceAll(#Name, opsmith::Primitive::primitive, dst.view, opsmith::packed(src), work.view,         \
                           opsmith::first(count, isSetMask), withIndex, site);                                      \
    }                                                                                                               \
    template <typename T>                                                                                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, opsmith::Mask mask, \
              int32_t repeats, int32_t srcRepStride, bool withIndex = false, OPSMITH_SITE)                          \
    {                                                                                                               \
        opsmith::reduceAll(#Name, opsmith::Primitive::primitive, dst.view, opsmith::strided(src, 1, srcRepStride),  \
                           work.view, opsmith::repeated(mask, repeats), withIndex, site);                           \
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
OPSMITH_REDUCE_REPEAT(WholeReduceMax, maximum)
OPSMITH_REDUCE_REPEAT(WholeReduceMin, minimum)

template <typename T, bool isSetMask = true, typename U = T>
void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, opsmith::Mask mask, int32_t repeats,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, OPSMITH_SITE)
{
    opsmith::reduceGroups("WholeReduceSum", opsmith::Primitive::add, site, dst, src,
                          opsmith::repeated(mask, repeats, isSetMask), ONE_REPEAT_BYTE_SIZE / sizeof(T), dstRepStride,
                          srcBlkStride, srcRepStride);
}
// The same, with its arguments in another order.
template <typename T, bool isSetMask = true, typename U = T>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask, int32_t,
                     int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride, OPSMITH_SITE)
{
    WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride, site);
}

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
                          opsmith::repeated(mask, repeats, isSetMask), ONE_REPEAT_BYTE_SIZE / sizeof(U), dstRepStride,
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

}  // namespace AscendC
