// The work buffers of the high-level reductions, and of Broadcast.
#pragma once
#include "opsmith/library_tiling/sizes.h"

namespace AscendC {

// CANN counts one byte for each dtype but these three.
#define OPSMITH_PATTERN_SIZES(Name, reducer)                                                                           \
    inline void GetReduce##Name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern, bool, \
                                               bool isReused, OPSMITH_MOST_AND_LEAST)                                  \
    {                                                                                                                  \
        using namespace opsmith::work;                                                                                 \
        const uint32_t typeSize = type == ge::DT_FLOAT || type == ge::DT_INT32 ? 4 : type == ge::DT_FLOAT16 ? 2 : 1;   \
        const auto sizeOf = pattern == ReducePattern::AR ? ofRowReduction : ofColumnReduction;                         \
        answer(sizeOf(opsmith::Reducer::reducer, sourceOf(shape, typeSize, isReused)), most, least);                   \
    }
OPSMITH_PATTERN_SIZES(Sum, SUM)
OPSMITH_PATTERN_SIZES(Mean, MEAN)
OPSMITH_PATTERN_SIZES(Prod, PRODUCT)
OPSMITH_PATTERN_SIZES(Max, MAX)
OPSMITH_PATTERN_SIZES(Min, MIN)
OPSMITH_PATTERN_SIZES(Any, ANY)
OPSMITH_PATTERN_SIZES(All, ALL)

inline void GetSumMaxMinTmpSize(uint32_t columns, uint32_t typeSize, bool, OPSMITH_MOST_AND_LEAST)
{
    most = least = opsmith::work::ofSum(columns, typeSize).least;
}

inline void GetMeanMaxMinTmpSize(uint32_t columns, uint32_t typeSize, uint32_t sumSize, bool, OPSMITH_MOST_AND_LEAST)
{
    most = least = opsmith::work::ofMean(columns, typeSize, sumSize).least;
}
inline void GetMeanTmpBufferFactorSize(uint32_t, OPSMITH_COPIES_AND_EXTRA)
{
    copies = 1;
    extra = 0;
}

inline void GetReduceXorSumMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReused,
                                         OPSMITH_MOST_AND_LEAST)
{
    most = least = opsmith::work::ofXorSum(opsmith::work::sourceOf(shape, typeSize, isReused)).least;
}

inline void GetBroadCastMaxMinTmpSize(opsmith::work::Platform, const ge::Shape& from, const ge::Shape& to,
                                      uint32_t typeSize, bool, OPSMITH_MOST_AND_LEAST)
{
    using namespace opsmith::work;
    const Source target = sourceOf(to, typeSize);
    answer(ofBroadcast(sourceOf(from, typeSize), target.rows, target.columns, arch()), most, least);
}

}  // namespace AscendC
