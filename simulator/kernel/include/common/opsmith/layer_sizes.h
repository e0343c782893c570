// The work buffers of the softmax family, the norms and the quantising calls, in bytes, as CANN sizes them.
#pragma once
#include "opsmith/work_sizes.h"

namespace opsmith {
namespace work {

// These calls keep some floats for each row that they work on, and can work on one row at a time.
inline Size byRows(int64_t floatsInRow, int64_t rows) { return {floatsInRow * FLOAT, floatsInRow * rows * FLOAT}; }
inline Size plus(const Size& size, int64_t bytes) { return {size.least + bytes, size.most + bytes}; }

// The softmax family. The first functions give the floats for one row, before ascend950.

inline int64_t softmaxRow(const Source& x) { return x.perBlock() + x.columns + FLOATS_IN_REPEAT; }
inline int64_t flashRow(const Source& x, bool isUpdate)
{
    return isUpdate ? 4 * x.perBlock() + 2 * x.columns : softmaxRow(x);
}
inline int64_t softmaxGradRow(const Source& x, bool isFront)
{
    if (!x.isFloat()) return 2 * softmaxRow(x) + x.columns - FLOATS_IN_REPEAT;
    return softmaxRow(x) + (isFront ? 0 : FLOATS_IN_BLOCK);
}
inline int64_t flashV3Row(const Source& x) { return 5 * FLOATS_IN_BLOCK + 2 * x.columns + FLOATS_IN_REPEAT; }

struct FlashOptions {
    int64_t sumSize;  // of one element of the sums and maxima
    bool isUpdate, isBasicBlock, isCompact;

    constexpr int64_t perBlock() const { return BLOCK / sumSize; }
};
OPSMITH_CONSTEXPR int64_t flashV2Row(const Source& x, const FlashOptions& flash, bool inBasicBlocks)
{
    const int64_t widened = x.isFloat() ? 0 : x.columns + (inBasicBlocks ? 0 : flash.perBlock());
    return flash.perBlock() + widened + FLOATS_IN_REPEAT * (inBasicBlocks && x.columns == 1024 ? 2 : 1);
}

// The most elements that a call takes at a time in its fast path, which the reference calls a basic block.
constexpr int64_t BASIC_BLOCK_LIMIT = 16384;
constexpr bool hasBasicBlocks(const Source& x) { return x.columns % FLOATS_IN_REPEAT == 0 && x.rows % 8 == 0; }

// ascend950 takes all rows at once.
inline Size ofWholeSoftmax(const Source& x, int64_t perBlock, int64_t floatsBesideRow = FLOATS_IN_BLOCK)
{
    auto bytes = [&](int64_t beside, int64_t otherwise) {
        return FLOAT * (x.count() + larger(x.rows * beside + REPEAT + roundUp(x.rows, 8), x.rows * otherwise));
    };
    return {bytes(floatsBesideRow, perBlock), bytes(FLOATS_IN_BLOCK, perBlock + FLOATS_IN_REPEAT)};
}

inline Size ofSoftmax(const Source& x, int arch)
{
    return arch == ASCEND950 ? ofWholeSoftmax(x, x.perBlock()) : byRows(softmaxRow(x), x.rows);
}

inline Size ofFlash(const Source& x, bool isUpdate, int arch)
{
    if (!isUpdate) return ofSoftmax(x, arch);
    if (arch != ASCEND950) return byRows(flashRow(x, true), x.rows);
    return {x.rows * (x.perBlock() + x.columns) * FLOAT, x.rows * softmaxRow(x) * FLOAT};
}

inline Size ofFlashV2(const Source& x, const FlashOptions& flash, int arch)
{
    const bool isBasic = flash.isBasicBlock && hasBasicBlocks(x);
    if (arch != ASCEND950) {
        int64_t rows = x.rows;
        while (isBasic && rows * x.columns >= BASIC_BLOCK_LIMIT) rows /= 2;
        const bool hasBasicRows = flash.isBasicBlock && x.columns % FLOATS_IN_REPEAT == 0;
        const int64_t fewest = flash.isCompact ? smaller(x.perBlock(), x.rows) : hasBasicRows ? 8 : 1;
        return {fewest * flashV2Row(x, flash, hasBasicRows) * FLOAT, rows * flashV2Row(x, flash, isBasic) * FLOAT};
    }
    if (!flash.isUpdate) return ofWholeSoftmax(x, flash.perBlock(), flash.isBasicBlock ? 4 : FLOATS_IN_BLOCK);
    const int64_t blocks = !x.isFloat() && flash.sumSize == FLOAT ? 3 : 2;
    const int64_t column = roundUp(x.rows, FLOATS_IN_REPEAT), widened = x.isFloat() ? 0 : column + x.count();
    const int64_t least = (column + widened + x.rows * blocks * flash.perBlock()) * FLOAT;
    const int64_t row = flashV2Row(x, flash, isBasic) - (isBasic && x.columns == 1024 ? FLOATS_IN_REPEAT : 0);
    return {least, x.rows <= 2 ? least : x.rows * row * FLOAT};
}

inline Size ofFlashV3(const Source& x, bool isUpdate, int arch)
{
    if (arch != ASCEND950) return byRows(flashV3Row(x), x.rows);
    return exactly(x.rows * (x.columns + FLOATS_IN_REPEAT + (isUpdate ? FLOATS_IN_BLOCK : 0)) * FLOAT);
}

inline Size ofSoftmaxGrad(const Source& x, bool isFront, int arch)
{
    const Size size = byRows(softmaxGradRow(x, isFront), x.rows);
    return {arch == ASCEND950 ? roundUp(x.rows, FLOATS_IN_REPEAT) * (isFront ? 1 : 2) * FLOAT : size.least, size.most};
}

// The norms. `columns` includes the padding.

inline int64_t floatBlocks(int64_t count) { return roundUp(count * FLOAT, BLOCK); }
inline int64_t copiesOfNorm(const Source& x) { return x.isReused && x.isFloat() ? 2 : 3; }

// LayerNorm with a variance, DeepNorm, and GroupNorm with a group for a row.
inline Size ofMoments(const Source& x)
{
    return plus({copiesOfNorm(x) * floatBlocks(x.columns), copiesOfNorm(x) * floatBlocks(x.count())},
                2 * floatBlocks(x.rows));
}

inline Size ofBatchNorm(const Source& x, bool isBasicBlock)
{
    const int64_t fewestColumns = isBasicBlock ? FLOATS_IN_REPEAT : x.perBlock();
    return plus({3 * x.rows * fewestColumns * FLOAT, 3 * floatBlocks(x.count())}, 2 * floatBlocks(x.columns));
}

inline Size ofRmsNorm(const Source& x)
{
    const Size rows = byRows(x.columns * FLOAT / x.typeSize, x.rows);
    return {rows.least + BLOCK, rows.most + roundUp(x.rows, x.perBlock()) * FLOAT};
}

inline Size ofNormalize(const Source& x, int64_t gammaSize, int arch)
{
    if (arch == ASCEND950) return {};
    const int64_t row = roundUp(x.columns, x.perBlock()) * FLOAT;
    return {larger(floatBlocks(x.rows), row * (gammaSize == FLOAT ? 2 : 4)), 2 * row * (1 + roundUp(x.rows, 8))};
}

// A long row is summed into one float for each register that it fills.
inline int64_t partialSums(int64_t registers) { return roundUp(registers, 2 * FLOATS_IN_REPEAT); }

// LayerNorm of [A, R].
inline Size ofRowNorm(const Source& x, bool givesRstd, int arch)
{
    if (arch != ASCEND950) return plus(ofNormalize(x, x.typeSize, arch), floatBlocks(x.rows));
    return exactly((partialSums(groupsOf(x.columns, FLOATS_IN_REPEAT)) + x.rows * (givesRstd ? 1 : 2)) * FLOAT);
}

inline Size ofWelfordUpdate(const Source& x, int arch)
{
    const int64_t copies = arch == ASCEND950 ? 0 : !x.isFloat() ? 3 : x.isReused ? 1 : 2;
    return byRows(copies * FLOATS_IN_REPEAT, groupsOf(x.count(), FLOATS_IN_REPEAT));
}

inline Size ofWelfordFinalize(int64_t count, int arch)
{
    if (arch == ASCEND950) return exactly((count + partialSums(floorPowerOfTwo(count) / FLOATS_IN_REPEAT)) * FLOAT);
    return {4 * REPEAT, 2 * REPEAT + 2 * larger(count * FLOAT, REPEAT)};
}

inline Size ofNormGrad(const Source& x, int arch)
{
    if (arch == ASCEND950) return exactly(x.isReused && x.isFloat() ? 0 : 2 * floatBlocks(x.columns));
    const int64_t row = (!x.isFloat() ? 9 : x.isReused ? 4 : 6) * x.columns * x.typeSize;
    return {row * smaller(x.rows, x.columns), row * larger(x.rows, x.columns)};
}

inline Size ofNormGradBeta(const Source& x) { return byRows(x.columns * (x.isFloat() ? 2 : 4), x.rows); }

// Quantising.

inline Size ofQuant(int64_t count) { return {2 * REPEAT, roundUp(2 * larger(count, REPEAT), BLOCK)}; }
inline Size ofDequant(const Source& x) { return plus(byRows(x.columns, x.rows), REPEAT + BLOCK + x.columns * FLOAT); }

// To bfloat16, which goes by way of float32. `x` is as it lies in memory.
inline Size ofAntiQuant(const Source& x, int64_t scales, bool isTransposed)
{
    if (scales == 1) return {4 * REPEAT, x.count() * FLOAT};
    return exactly(isTransposed ? scales * (2 * BLOCK + REPEAT) : 2 * scales * FLOAT + x.rows * REPEAT);
}

}  // namespace work
}  // namespace opsmith
