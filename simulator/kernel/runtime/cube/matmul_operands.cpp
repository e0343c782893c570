#include "matmul_operands.h"

#include "arithmetic.h"
#include "machine/elementwise.h"
#include "machine/support.h"

namespace opsmith::cube {
namespace {

int64_t roundUp(int64_t count, int64_t unit) { return divideUp(count, unit) * unit; }

// Whether each stored row is one row of A, or one column of B.
bool isStoredByLines(const MatmulOperand& operand, Side side)
{
    const bool isTransposed = operand.isTransposed != (operand.format == CubeFormat::COLUMN_MAJOR);
    return (side == Side::LEFT) != isTransposed || operand.format == CubeFormat::VECTOR;
}

bool isInFractals(const MatmulOperand& operand)
{
    const bool isInL1 = !operand.storage.isGlobal && spaceOf(operand.storage.local) == Space::L1;
    return operand.format == CubeFormat::NZ || (isInL1 && operand.format != CubeFormat::VECTOR);
}

// In a core's own memory only the core's share is there. In fractals, the part starts with its first whole group.
Layout storedLayout(const MatmulOperand& operand, Range rows, Range columns, int64_t height, int64_t width,
                    BatchPlace place)
{
    const DType type = operand.type;
    const int64_t start = packedSize(type, place.offset), group = blockWidth(type);
    if (isInFractals(operand)) {
        const int64_t stride = roundUp(height, FRACTAL_ROWS) * BLOCK_BYTES;
        return byGroups(start + columns.first / group * stride + rows.first * BLOCK_BYTES, group, stride);
    }
    const int64_t pitch = place.pitch ? place.pitch : operand.storage.isGlobal ? width : roundUp(width, group);
    const int64_t offset = start + packedSize(type, rows.first * pitch + columns.first);
    return byRows(offset, columns.count, packedSize(type, pitch));
}

// A matrix as it is stored.
Matrix readStored(const Call& call, const MatmulOperand& operand, Range rows, Range columns, int64_t height,
                  int64_t width, BatchPlace place)
{
    const int64_t skipped = isInFractals(operand) ? columns.first % blockWidth(operand.type) : 0;
    const Layout layout = storedLayout(operand, rows, columns, height, width, place);
    Matrix read = readMatrix(call, operand.storage, layout, operand.type, rows.count, skipped + columns.count);
    return skipped ? part(read, 0, skipped, rows.count, columns.count) : std::move(read);
}

// Two scales of one line always lie together.
Matrix readScales(const Call& call, const MatmulOperand& scales, bool isByLines, Range lines, Range depth,
                  int64_t allLines, int64_t allDepth)
{
    const int64_t pairs = divideUp(allDepth, 64), firstPair = depth.first / 64, count = 2 * divideUp(depth.count, 64);
    Layout layout = {2 * (firstPair * allLines + lines.first), 2, 2, BLOCK_BYTES, 2 * allLines};
    if (scales.format == CubeFormat::NZ) {
        layout = {(lines.first / FRACTAL_ROWS * pairs + firstPair) * BLOCK_BYTES, 2, 2, pairs * BLOCK_BYTES,
                  BLOCK_BYTES};
    } else if (isByLines) {
        layout = byRows(2 * (lines.first * pairs + firstPair), count, 2 * pairs);
    }
    return readMatrix(call, scales.storage, layout, DType::float8_e8m0, lines.count, count);
}

// B is stored transposed and half as deep, and its indices as fractals of 8 B rows.
Matrix readSparse(const Call& call, const MatmulObject& object, Range lines, Range depth)
{
    constexpr int64_t ROW_BYTES = 8;
    const Range dense = {depth.first / 2, 2 * divideUp(depth.count, 4)};
    const int64_t stride = roundUp(object.orgN, FRACTAL_ROWS) * ROW_BYTES;
    const Layout layout =
        byGroups(dense.first / BLOCK_BYTES * stride + lines.first * ROW_BYTES, ROW_BYTES, stride, ROW_BYTES);
    const Matrix indices =
        readMatrix(call, object.sparseIndex.storage, layout, DType::uint8, lines.count, divideUp(dense.count, 4));
    const Matrix stored = readStored(call, object.b, lines, dense, object.orgN, object.orgKb / 2, {});
    return transposed(part(expandSparse(stored, indices), 0, 0, lines.count, depth.count));
}

// The axes of a tensor of attention heads. S by D is one matrix.
struct Heads {
    int64_t b, s, ng, d;
};

BatchPlace placeIn(LayoutMode layout, const Heads& heads, int64_t index, int64_t first)
{
    const int64_t row = heads.ng * heads.d;
    if (layout == LayoutMode::SBNGD) return {(first + index) * heads.d, heads.b * row};
    return {first / heads.ng * heads.s * row + (first % heads.ng + index) * heads.d, row};
}

bool interleavesHeads(LayoutMode layout) { return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD; }

}  // namespace

Matrix readFactor(const Call& call, const MatmulObject& object, Side side, Range lines, Range depth, BatchPlace place)
{
    const bool isLeft = side == Side::LEFT;
    if (!isLeft && object.sparseIndex.isSet) return readSparse(call, object, lines, depth);
    const MatmulOperand &operand = isLeft ? object.a : object.b, &scales = isLeft ? object.scaleA : object.scaleB;
    auto linesIn = [&](bool isWhole) {
        return isWhole ? (isLeft ? object.orgM : object.orgN) : isLeft ? object.m : object.n;
    };
    auto depthIn = [&](bool isWhole) { return isWhole ? (isLeft ? object.orgKa : object.orgKb) : object.k; };
    const bool isWhole = operand.storage.isGlobal && operand.layout == LayoutMode::NONE;
    bool isByLines = isStoredByLines(operand, side);
    Matrix matrix;
    if (operand.isScalar) {
        matrix = Matrix(operand.type, lines.count, depth.count);
        isByLines = true;
        fillLanes(matrix.data.data(), reinterpret_cast<const uint8_t*>(&operand.scalar), sizeOf(operand.type),
                  lines.count * depth.count);
    } else if (isByLines) {
        matrix = readStored(call, operand, lines, depth, linesIn(isWhole), depthIn(isWhole), place);
    } else {
        matrix = readStored(call, operand, depth, lines, depthIn(isWhole), linesIn(isWhole), place);
    }
    if (!scales.isSet) return asFactor(isByLines == isLeft ? matrix : transposed(matrix));
    Matrix factor = asFactor(isByLines ? matrix : transposed(matrix));
    const bool scalesAreWhole = scales.storage.isGlobal;
    applyScales(factor, readScales(call, scales, isLeft != scales.isTransposed, lines, depth, linesIn(scalesAreWhole),
                                   depthIn(scalesAreWhole)));
    return isLeft ? factor : transposed(factor);
}

Span spanOfFactor(const MatmulObject& object, Side side, Range lines, Range depth, BatchPlace place)
{
    const bool isLeft = side == Side::LEFT;
    const MatmulOperand& operand = isLeft ? object.a : object.b;
    const bool isWhole = operand.layout == LayoutMode::NONE;
    int64_t height = isWhole ? (isLeft ? object.orgM : object.orgN) : isLeft ? object.m : object.n;
    int64_t width = isWhole ? (isLeft ? object.orgKa : object.orgKb) : object.k;
    if (!isStoredByLines(operand, side)) {
        std::swap(lines, depth);
        std::swap(height, width);
    }
    const Layout layout = storedLayout(operand, lines, depth, height, width, place);
    return spanOf(layout, operand.type, lines.count, depth.count);
}

bool goesThroughWorkspace(const Storage& storage)
{
    static const bool hasPath = hasInstruction("Fixpipe to the unified buffer", DType::uint8);
    return !hasPath && !storage.isGlobal && storage.local.buffer != NO_BUFFER && spaceOf(storage.local) == Space::UB;
}

int64_t stripsInL1(const MatmulObject& object, Side side)
{
    const TCubeTiling& tiling = object.tiling;
    const bool isLeft = side == Side::LEFT;
    const MatmulOperand& operand = isLeft ? object.a : object.b;
    if (operand.layout == LayoutMode::NONE)
        return (isLeft ? tiling.depthA1 : tiling.depthB1) / divideUp(object.k, tiling.baseK);
    // A batch has no depths, and takes as much as fits.
    const int64_t lines =
        isLeft ? std::min<int64_t>(tiling.baseM, object.m) : std::min<int64_t>(tiling.baseN, object.n);
    return setup.capacity[int(Space::L1)] / 2 / packedSize(operand.type, lines * object.k);
}

Matrix readRow(const Call& call, const Storage& from, DType type, int64_t first, int64_t count)
{
    return readMatrix(call, from, byRows(first * sizeOf(type), count, 0), type, 1, count);
}

Layout resultLayout(const MatmulObject& object, Matrix& block, int64_t row, int64_t column, bool isSequential,
                    BatchPlace place)
{
    const DType type = block.type;
    const int64_t size = sizeOf(type), start = place.offset * size;
    const CubeFormat format = object.c.format;
    if (isSequential) row = column = 0;
    if (format == CubeFormat::NZ) {
        const int64_t width = size < 4 || object.splitsChannels ? blockWidth(type) : FRACTAL_ROWS;
        int64_t height = isSequential ? block.rows : object.orgM;
        if (isSequential || object.splitsChannels) height = roundUp(height, FRACTAL_ROWS);
        block = part(block, 0, 0, block.rows, roundUp(block.columns, width));
        return byGroups(start + (column * height + row * width) * size, width, height * width * size, width * size);
    }
    if (format == CubeFormat::COLUMN_MAJOR) {
        block = transposed(block);
        const int64_t pitch = isSequential ? block.columns : object.orgM;
        return byRows(start + (column * pitch + row) * size, block.columns, pitch * size);
    }
    int64_t pitch = isSequential   ? block.columns
                    : place.pitch  ? place.pitch
                    : object.orgKc ? object.orgKc
                                   : object.orgN;
    if (format == CubeFormat::ND_ALIGN) {
        pitch = roundUp(pitch, blockWidth(type));
        block = part(block, 0, 0, block.rows, roundUp(block.columns, blockWidth(type)));
    }
    return byRows(start + (row * pitch + column) * size, block.columns, pitch * size);
}

BatchPlace placeOfInput(const MatmulObject& object, Side side, int64_t index, int64_t count, int64_t round,
                        int64_t stride)
{
    const TCubeTiling& t = object.tiling;
    const bool isLeft = side == Side::LEFT;
    const MatmulOperand& operand = isLeft ? object.a : object.b;
    if (interleavesHeads(operand.layout)) {
        const Heads heads =
            isLeft ? Heads{t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN * t.ALayoutInfoG, t.ALayoutInfoD}
                   : Heads{t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN * t.BLayoutInfoG, t.BLayoutInfoD};
        return placeIn(operand.layout, heads, index, round * count);
    }
    const int64_t lines = isLeft ? object.m : object.n;
    int64_t height = isLeft != operand.isTransposed ? lines : object.k, width = lines * object.k / height;
    if (operand.format == CubeFormat::NZ) height = roundUp(height, FRACTAL_ROWS);
    if (operand.format == CubeFormat::NZ || !operand.storage.isGlobal) width = roundUp(width, blockWidth(operand.type));
    return {round * count * height * width + index * (stride ? stride : height * width), width};
}

BatchPlace placeOfResult(const MatmulObject& object, int64_t index, int64_t count, int64_t round, bool isPacked)
{
    const TCubeTiling& t = object.tiling;
    const CubeFormat format = object.c.format;
    const int64_t unit = format == CubeFormat::NZ         ? FRACTAL_ROWS
                         : format == CubeFormat::ND_ALIGN ? blockWidth(object.c.type)
                                                          : 1;
    if (interleavesHeads(object.c.layout) && !isPacked) {
        const Heads heads = {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN * t.CLayoutInfoG,
                             roundUp(t.CLayoutInfoS2, unit)};
        return placeIn(object.c.layout, heads, index, round * count);
    }
    const int64_t width = roundUp(object.n, unit);
    return {(round * count + index) * object.m * width, width};
}

}  // namespace opsmith::cube
