// The cube unit: moving matrices between its memories, multiplying them, and taking the results out.
#pragma once
#include "opsmith/abi/core.h"

namespace opsmith::cube {

// A fractal is 16 rows of 32 B, or in L0C 16 rows of 16 elements.
constexpr int64_t FRACTAL_ROWS = 16, FRACTAL_BYTES = 512, RESULT_ROW_BYTES = 64;

// The elements in 32 B, which CANN calls C0.
constexpr int64_t blockWidth(DType type) { return 8 * BLOCK_BYTES / DTYPES[int(type)].bits; }
constexpr int64_t fractalsIn(int64_t count, int64_t width = FRACTAL_ROWS) { return (count + width - 1) / width; }

// A LocalTensor or a GlobalTensor.
struct Storage {
    Storage() = default;
    Storage(const View& view) : local(view) {}
    Storage(uint8_t* address) : global(address), isGlobal(true) {}
    View local;
    uint8_t* global = nullptr;
    bool isGlobal = false;
};

// Where a matrix's elements are. Its columns are cut into groups of `width`, and its rows into bands of 16.
// The offset and the strides count bytes.
struct Layout {
    int64_t offset, width, rowStride, bandStride, groupStride;
};
// ND: row after row.
constexpr Layout byRows(int64_t offset, int64_t columns, int64_t rowStride)
{
    return {offset, columns, rowStride, FRACTAL_ROWS * rowStride, 0};
}
// Nz: the fractals of a group lie together. Zn is this layout of the transposed matrix.
constexpr Layout byGroups(int64_t offset, int64_t width, int64_t groupStride, int64_t rowStride = BLOCK_BYTES)
{
    return {offset, width, rowStride, FRACTAL_ROWS * rowStride, groupStride};
}
// Zz: the fractals of a band lie together.
constexpr Layout byBands(int64_t offset, int64_t width, int64_t bandStride)
{
    return {offset, width, BLOCK_BYTES, bandStride, FRACTAL_BYTES};
}

// For a form that only the values of its arguments tell from those that are modelled. The core stops.
[[noreturn]] void refuseForm(const char* form, Site site);

// Copies into L1, L0A and L0B.

struct MatrixCopy {
    const char* name;
    DType type;
    int64_t rows, columns;  // of the source
    Layout to, from;
    bool transposes = false;
    int64_t repeats = 1, toStep = 0, fromStep = 0;
};
// It fills up the last group of each row with zeros.
void copyMatrices(const Storage& to, const Storage& from, const MatrixCopy& copy, Site site);
// `blocks` and `gap` count 32 B in L1, and fractals in L0A and L0B.
void fill(const View& to, int64_t repeats, int64_t blocks, int64_t gap, uint64_t value, int bytes, Site site);
// A bias that is widened to float on its way to the bias table.
void widenBias(const View& to, const View& from, const MatrixCopy& copy, Site site);
// Into the side buffer of the L0A or L0B tensor that they belong to. Both layouts are of 32 B fractals.
void loadScales(const View& operand, const View& from, const MatrixCopy& copy, Site site);
void loadSparseIndices(const View& operand, const View& from, int64_t firstFractal, int64_t fractals, Site site);

// LoadData's 3D form reads a feature map of NC1HWC0 as a matrix with one row for each place of a window (im2col).
struct FeatureMap {
    int64_t height, width;
    int64_t padLeft, padRight, padTop, padBottom;
};
struct WindowRepeats {
    int64_t count = 1;
    int64_t stride = 0;  // in fractals
    bool isAlongK = false;
};
struct Windows {
    DType type;
    int64_t channels;
    int64_t firstRow, rows, firstColumn, columns;
    int64_t filterH, filterW, strideH, strideW, dilationH, dilationW;
    bool transposes, usesRightMap;
};
void loadWindows(const View& to, const View& from, const Windows& windows, Site site);

// The state that one call sets and later calls of the cube obey.
struct Registers {
    FeatureMap maps[2] = {};
    uint64_t padValue = 0;
    WindowRepeats repeats;
    int64_t windowGroupStride = 0;  // in fractals, on chips whose L0A is Nz
    bool keepsGroupStride = false;  // LoadData obeys it, and not only LoadDataWithStride
    int64_t boundary = 0;  // in L1, at which the 3D form wraps around
    bool roundsToHf32 = false, roundsTiesToZero = false;
    // For DataCopy from L0C.
    uint64_t quantWord = 0;
    View quantWords;
    int64_t matrices = 1, fromMatrixStride = 0, toMatrixStride = 0;
    uint64_t groupsConfig = 0;  // for the C API's copies from ND to Nz
};
Registers& registers();

// Products.

struct Multiplication {
    enum Form : uint8_t { PLAIN, SCALED, SPARSE };
    enum Start : uint8_t { FROM_ZERO, FROM_RESULT, FROM_BIAS };
    Form form;
    DType resultType, leftType, rightType;
    int64_t m, n, k;
    Start start;
    int unitFlag;
    bool leftIsVector;
    bool alignsDepth;  // kDirectionAlign
};
// A bias with no memory stands for the start of the bias table.
void multiply(const View& result, const View& left, const View& right, const View& bias, const Multiplication& product,
              Site site);
void clearUnitFlags();

// What becomes of a result on its way out of L0C.
struct Conversion {
    DType source, target;
    bool hasRelu = false;
    enum Scaling : uint8_t { NONE, ONE_WORD, WORD_FOR_EACH_COLUMN } scaling = NONE;
    bool isHybrid = false;  // the rounding to hifloat8
    uint64_t word = 0;
    Storage words;
};

// Which vector core's unified buffer is written.
enum class Recipient : uint8_t { FIRST, SECOND, HALF_OF_ROWS_EACH, HALF_OF_COLUMNS_EACH };

struct ResultCopy {
    const char* name;
    Conversion conversion;
    int64_t rows, columns;
    Layout to, from;
    bool transposes = false;
    bool packsLastGroup = false;  // one of fewer columns has shorter rows
    int64_t repeats = 1, toStep = 0, fromStep = 0;
    int unitFlag;
    Recipient recipient = Recipient::FIRST;
};
void copyResults(const Storage& to, const View& from, const ResultCopy& copy, Site site);

}  // namespace opsmith::cube
