// How the softmax family splits its rows. Both a tiling function and a kernel can ask.
#pragma once
#include "opsmith/layer_sizes.h"
#include "opsmith/tiling_structs.h"

namespace opsmith {
namespace work {

// As many as fit, in whole groups unless all do.
OPSMITH_CONSTEXPR int64_t rowsInPass(const Source& x, int64_t floatsInRow, int64_t workBytes, int64_t group = 8)
{
    const int64_t fitting = workBytes / FLOAT / floatsInRow;
    return fitting >= x.rows ? x.rows : fitting > group ? fitting / group * group : fitting;
}

// Basic blocks are of one size, and under a limit.
OPSMITH_CONSTEXPR int64_t evenRows(const Source& x, int64_t rows)
{
    if (rows <= 8 || !hasBasicBlocks(x)) return rows;
    for (rows -= rows % 8; x.rows % rows;) rows -= 8;
    while (rows * x.columns >= BASIC_BLOCK_LIMIT) rows /= 2;
    return rows;
}

OPSMITH_CONSTEXPR int64_t flashV2Rows(const Source& x, const FlashOptions& flash, int64_t workBytes)
{
    const bool isBasic = flash.isBasicBlock && hasBasicBlocks(x);
    const int64_t fitting = rowsInPass(x, flashV2Row(x, flash, isBasic), workBytes, 1);
    return rowsInPass(x, 1, (isBasic ? evenRows(x, fitting) : fitting) * FLOAT, flash.isCompact ? x.perBlock() : 8);
}

template <typename Tiling>
OPSMITH_CONSTEXPR Tiling softmaxTiling(const Source& x, int64_t perBlock, int64_t split)
{
    Tiling tiling;
    tiling.srcM = tiling.outMaxM = x.rows;
    tiling.srcK = tiling.splitK = x.columns;
    tiling.outMaxK = tiling.reduceK = perBlock;
    tiling.splitM = tiling.reduceM = split;
    tiling.rangeM = split ? x.rows / split : 0;
    tiling.tailM = split ? x.rows % split : 0;
    tiling.srcSize = x.count();
    tiling.outMaxSize = x.rows * perBlock;
    tiling.splitSize = split * x.columns;
    tiling.reduceSize = split * perBlock;
    tiling.tailSplitSize = tiling.tailM * x.columns;
    tiling.tailReduceSize = tiling.tailM * perBlock;
    return tiling;
}

}  // namespace work
}  // namespace opsmith
