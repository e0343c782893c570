// The work buffers of the high-level calls that sort, select and rearrange, in bytes, as CANN sizes them.
#pragma once
#include "opsmith/library_options.h"
#include "opsmith/work_sizes.h"

namespace opsmith {
namespace work {

constexpr int64_t RECORD = 8, INDEX = 4, FRACTAL = 16;

// `indexSize` is that of the indices that come with the values, or 0.
inline Size ofSort(const Source& x, AscendC::SortType algorithm, int64_t indexSize, bool givesIndices)
{
    if (algorithm == AscendC::SortType::MERGE_SORT) return exactly(x.count() * RECORD);
    const bool makesIndices = givesIndices && !indexSize;
    const int64_t copies = (x.isReused ? 0 : x.typeSize + indexSize) + (makesIndices ? INDEX : 0);
    // Single bytes take one pass, and so no copies.
    const int64_t each = x.typeSize > 1 ? 7 + copies : makesIndices ? 5 : 7;
    return exactly(roundUp(x.count(), 32) * each + 2 * REPEAT);
}

struct TopKOptions {
    bool isSmall, hasIndices, isLargest;

    int64_t sorted(const Source& x) const { return isSmall ? x.count() : x.columns; }
    int64_t madeIndices(const Source& x) const { return hasIndices ? 0 : sorted(x) * INDEX; }
};

inline Size ofMergeTopK(const Source& x, const TopKOptions& options, int arch)
{
    const int64_t count = options.sorted(x);
    if (arch == ASCEND310P) return exactly(count * (2 * RECORD * x.typeSize + (options.isSmall ? 0 : INDEX)));
    if (!options.isSmall) return exactly(2 * count * RECORD + options.madeIndices(x));
    const int64_t negated = options.isLargest ? 0 : count * x.typeSize;
    return exactly(count * RECORD + options.madeIndices(x) + (arch == ASCEND950 ? 0 : negated + 2 * BLOCK));
}

// `sortedCount` is k, or 0 if the results may come in any order.
inline Size ofRadixTopK(const Source& x, const TopKOptions& options, bool isUnsigned, int64_t sortedCount)
{
    const int64_t keys = x.typeSize * (x.typeSize == 8 ? larger(x.columns, 256) : x.columns);
    const int64_t recoded = x.isReused || (isUnsigned && options.isLargest) ? 0 : x.columns * x.typeSize;
    const Size sorting = ofSort({1, sortedCount, x.typeSize, false}, AscendC::SortType::RADIX_SORT, INDEX, true);
    return exactly(keys + larger(x.columns * INDEX, 2 * REPEAT) + recoded + options.madeIndices(x) +
                   (sortedCount ? sorting.least : 0));
}

inline Size ofCumSum(const Source& x, bool isLastAxis)
{
    if (!isLastAxis) return exactly(x.isFloat() ? 0 : x.count() * FLOAT);
    const int64_t row = x.columns * x.typeSize * (x.isFloat() ? 2 : 3);
    return {FRACTAL * row, roundUp(x.rows, FRACTAL) * row};
}

// `copiedMask` is the bytes of a mask that has to be trimmed and may not be changed.
inline Size ofSelect(int64_t count, int64_t copiedMask)
{
    auto bytes = [&](int64_t lanes) {
        return 2 * REPEAT + 2 * larger(roundUp(lanes, 32), REPEAT) + roundUp(copiedMask, BLOCK);
    };
    return {bytes(smaller(count, 4096)), bytes(count)};
}

inline Size ofPad(int64_t count) { return {2 * FRACTAL * BLOCK, 2 * roundUp(count, FRACTAL) * BLOCK}; }
inline Size ofUnPad(int64_t count, int arch) { return arch == ASCEND910B || arch == ASCEND950 ? Size{} : ofPad(count); }

inline Size ofTranspose(AscendC::TransposeType type, int64_t sequence, int64_t typeSize)
{
    using Type = AscendC::TransposeType;
    const int64_t square = FRACTAL * FRACTAL * typeSize;
    if (type == Type::TRANSPOSE_TYPE_NONE || type >= Type::TRANSPOSE_ND2ND_ONLY) return {};
    return type <= Type::TRANSPOSE_NZ2NZ_0213 ? Size{square, groupsOf(sequence, FRACTAL) * square}
                                              : exactly(2 * square);
}

// NCDHW, with H and W as one axis.
struct Volume {
    int64_t batch, channels, depth, area;
};

inline Size ofTransData(const AscendC::TransDataConfig& config, const Volume& x)
{
    using AscendC::DataFormat;
    const int64_t batch = roundUp(x.batch, FRACTAL), channels = roundUp(x.channels, FRACTAL);
    const int64_t channel = 2 * x.depth * roundUp(x.area, FRACTAL), all = batch * channels * channel;
    if (config.dstFormat == DataFormat::NDC1HWC0) return exactly((channels + 1) * channel);
    if (config.srcFormat == DataFormat::NDC1HWC0) return exactly(channels * channel + 2 * REPEAT);
    if (config.dstFormat == DataFormat::FRACTAL_Z_3D)
        return exactly(all + larger(x.channels * channel, 2 * batch * x.depth * x.area));
    return exactly(batch == x.batch && channels == x.channels ? all : 2 * all);
}

}  // namespace work
}  // namespace opsmith
