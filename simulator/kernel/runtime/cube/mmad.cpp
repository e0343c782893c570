// Mmad, from L0A and L0B to L0C, and Fixpipe, from there on.
#include "arithmetic.h"
#include "machine/buffers.h"
#include "machine/order.h"
#include "machine/scheduler.h"
#include "machine/support.h"
#include "timing/calls.h"
#include "unit.h"

namespace opsmith::cube {
namespace {

constexpr int64_t MAX_EXTENT = 4095, SCALED_DEPTH = 64;
// A product of at least so many fractals takes long enough that the next needs no barrier.
constexpr int64_t FRACTALS_WITHOUT_BARRIER = 10;

int64_t wholeFractals(int64_t count) { return fractalsIn(count) * FRACTAL_ROWS; }

// A fractal of scales has two for each of 16 rows.
void scale(const Call& call, Matrix& factor, const View& operand, bool isVector)
{
    const int64_t groups = fractalsIn(factor.columns, SCALED_DEPTH);
    Matrix scales(DType::float8_e8m0, factor.rows, 2 * groups);
    const Layout layout = isVector ? byRows(0, scales.columns, 0) : Layout{0, 2, 2, groups * BLOCK_BYTES, BLOCK_BYTES};
    const Bytes side = scalesOf(call, operand, isVector ? scales.columns : fractalsIn(factor.rows) * layout.bandStride);
    if (side) unpackMatrix(call, scales, side, layout);
    applyScales(factor, scales);
}

Matrix readLeft(const Call& call, const View& left, const Multiplication& product)
{
    const int64_t width = blockWidth(product.leftType), rows = product.leftIsVector ? 1 : wholeFractals(product.m);
    int64_t groups = fractalsIn(product.k, width);
    if (product.form == Multiplication::SPARSE || (product.alignsDepth && width < FRACTAL_ROWS)) groups += groups % 2;
    static const bool isNz = setupNumber("left_is_nz");
    const Layout layout = product.leftIsVector ? byRows(0, product.k, 0)
                          : isNz               ? byGroups(0, width, rows * BLOCK_BYTES)
                                               : byBands(0, width, groups * FRACTAL_BYTES);
    Matrix factor = asFactor(readMatrix(call, left, layout, product.leftType, rows, product.k));
    if (product.form == Multiplication::SCALED) scale(call, factor, left, product.leftIsVector);
    return factor;
}

// L0B holds the transposed matrix, so a row here is a column of the product.
Matrix readRight(const Call& call, const View& right, const Multiplication& product)
{
    const int64_t width = blockWidth(product.rightType), rows = wholeFractals(product.n);
    const bool isSparse = product.form == Multiplication::SPARSE;
    const int64_t depth = isSparse ? 2 * divideUp(product.k, 4) : product.k;
    const Matrix stored =
        readMatrix(call, right, byGroups(0, width, rows * BLOCK_BYTES), product.rightType, rows, depth);
    if (isSparse) {
        constexpr int64_t ROW_BYTES = BLOCK_BYTES / BYTES_FOR_EACH_INDEX;
        Matrix indices(DType::uint8, rows, divideUp(depth, BYTES_FOR_EACH_INDEX));
        if (const Bytes side = sparseIndicesOf(call, right, fractalsIn(depth, width) * rows * ROW_BYTES))
            unpackMatrix(call, indices, side, byGroups(0, ROW_BYTES, rows * ROW_BYTES, ROW_BYTES));
        return transposed(part(expandSparse(stored, indices), 0, 0, rows, product.k));
    }
    if (product.form == Multiplication::PLAIN) return asFactor(transposed(stored));
    Matrix factor = asFactor(stored);
    scale(call, factor, right, false);
    return transposed(factor);
}

Matrix readBias(const Call& call, const View& given, DType type, int64_t count, int64_t rows)
{
    const View bias = given.buffer == NO_BUFFER ? wholeMemoryView(Space::BIAS) : given;
    Matrix row(type, 1, wholeFractals(count));
    const int64_t held = std::clamp(roomIn(bias) / sizeOf(type), count, row.columns);
    paste(row, 0, 0, readMatrix(call, bias, byRows(0, held, 0), type, 1, held));
    for (int64_t column = held; column < row.columns; ++column) row.markJunk(0, column, paddingOrigin(call));
    return repeatedRow(row, rows);
}

bool checkProduct(const Call& call, const Multiplication& product)
{
    const DType sumType =
        checkOperandTypes(call, product.leftType, product.rightType, product.form == Multiplication::SCALED);
    if (product.form == Multiplication::SPARSE) requireInstruction(call, product.leftType);
    if (product.resultType != sumType) {
        fault("unsupported_dtype", call.site, "%s of %s gives %s, not %s; convert it with Fixpipe", call.name,
              nameOf(product.leftType), nameOf(sumType), nameOf(product.resultType));
        return false;
    }
    if (product.form == Multiplication::SCALED && product.k % SCALED_DEPTH) {
        fault("invalid_argument", call.site,
              "%s is given a k of {n:%ld}, which is no multiple of 64; pad it with zeros", call.name, product.k);
    }
    return isAtMost(call, "an m", product.m, MAX_EXTENT) && isAtMost(call, "an n", product.n, MAX_EXTENT) &&
           isAtMost(call, "a k", product.k, MAX_EXTENT) && product.m && product.n && product.k;
}

void writeToVectorCores(const Call& call, const View& to, const Layout& layout, const Matrix& result,
                        Recipient recipient)
{
    auto write = [&](int subBlock, const Matrix& matrix) {
        if (const PeerBuffer peer(call, to, subBlock); peer.exists()) writeMatrix(call, peer.view(), layout, matrix);
    };
    if (recipient == Recipient::FIRST || recipient == Recipient::SECOND) return write(int(recipient), result);
    const bool halvesRows = recipient == Recipient::HALF_OF_ROWS_EACH;
    if (halvesRows ? result.rows % 2 : result.columns % (2 * FRACTAL_ROWS)) {
        fault("invalid_argument", call.site, "%s halves the result only if %s", call.name,
              halvesRows ? "mSize is even" : "nSize is a multiple of 32");
    }
    const int64_t rows = result.rows / (halvesRows ? 2 : 1), columns = result.columns / (halvesRows ? 1 : 2);
    write(0, part(result, 0, 0, rows, columns));
    write(1, part(result, halvesRows ? rows : 0, halvesRows ? 0 : columns, rows, columns));
}

void writeWithShortGroup(const Call& call, const Storage& to, const Layout& layout, const Matrix& result)
{
    const int64_t groups = result.columns / layout.width, rest = result.columns % layout.width;
    writeMatrix(call, to, layout, part(result, 0, 0, result.rows, groups * layout.width));
    writeMatrix(call, to, byRows(layout.offset + groups * layout.groupStride, rest, packedSize(result.type, rest)),
                part(result, 0, groups * layout.width, result.rows, rest));
}

void moveResult(const Call& call, const Storage& to, const Layout& target, const Matrix& sums, const ResultCopy& copy,
                const Matrix& words)
{
    Matrix result = convertResult(call, sums, copy.conversion, words);
    if (copy.transposes) result = transposed(result);
    if (!to.isGlobal && spaceOf(to.local) == Space::UB) {
        writeToVectorCores(call, to.local, target, result, copy.recipient);
    } else if (copy.packsLastGroup && result.columns % target.width) {
        writeWithShortGroup(call, to, target, result);
    } else {
        writeMatrix(call, to, target, result);
    }
}

void timeResult(const Call& call, const Storage& to, const Layout& target, const ResultCopy& copy)
{
    const int64_t rows = copy.transposes ? copy.columns : copy.rows, columns = copy.rows + copy.columns - rows;
    const Span span = spanOf(target, copy.conversion.target, rows, columns);
    if (to.isGlobal) return timing::globalCopy(call, to.global, span);
    timing::spend(call, timing::localCopyCycles(Space::L0C, spaceOf(to.local), span.rows * span.bytes));
}

}  // namespace

void multiply(const View& result, const View& left, const View& right, const View& bias, const Multiplication& product,
              Site site)
{
    constexpr const char* NAMES[] = {"Mmad", "MmadMx", "MmadWithSparse"};
    if (!runsOnCube(NAMES[product.form], site)) return;
    const Call call = beginCall(NAMES[product.form], CUBE, site);
    if (!isIn(call, result, "dst", {Space::L0C}) || !isIn(call, left, "fm", {Space::L0A}) ||
        !isIn(call, right, "filter", {Space::L0B}) || !checkProduct(call, product))
        return;
    if (bias.buffer != NO_BUFFER && !isIn(call, bias, "bias", {Space::BIAS, Space::L0C})) return;

    // Whole fractals are multiplied, so their padding comes from the operands' padding.
    const int64_t rows = product.leftIsVector ? 1 : wholeFractals(product.m), columns = wholeFractals(product.n);
    const Layout layout = byGroups(0, FRACTAL_ROWS, wholeFractals(rows) * RESULT_ROW_BYTES, RESULT_ROW_BYTES);
    access(call, result, {0, 0}, Use::READ, FRACTAL_ROWS * RESULT_ROW_BYTES);
    UnitFlagWait wait(call, product.unitFlag, result, {0, columns / FRACTAL_ROWS * layout.groupStride});
    if (!setup.isTimeOnly) {
        const DType type = product.resultType;
        Matrix sums = product.start == Multiplication::FROM_ZERO ? Matrix(type, rows, columns)
                      : product.start == Multiplication::FROM_BIAS
                          ? readBias(call, bias, type, product.n, rows)
                          : readMatrix(call, bias.address ? bias : result, layout, type, rows, columns);
        const Matrix leftFactor = readLeft(call, left, product);
        accumulate(sums, leftFactor, readRight(call, right, product));
        writeMatrix(call, result, layout, sums);
    }
    wait.pass();
    if (product.m / FRACTAL_ROWS * (product.n / FRACTAL_ROWS) >= FRACTALS_WITHOUT_BARRIER) barrier(CUBE);
    ++core->work.cubeCalls;
    const int64_t depth = product.form == Multiplication::SPARSE ? product.k / 2 : product.k;
    timing::spend(call, timing::productCycles(product.leftType, product.m, product.n, depth, registers().roundsToHf32));
}

void copyResults(const Storage& to, const View& from, const ResultCopy& copy, Site site)
{
    if (!runsOnCube(copy.name, site)) return;
    const Call call = beginCall(copy.name, FIXPIPE, site);
    if (!isIn(call, from, "src", {Space::L0C}) || !isAtMost(call, "an nSize", copy.columns, MAX_EXTENT)) return;
    if (!to.isGlobal && !isIn(call, to.local, "dst", {Space::L1, Space::UB})) return;
    const bool isToVectorCore = !to.isGlobal && spaceOf(to.local) == Space::UB;
    if (isToVectorCore && !requireInstruction(call, "Fixpipe to the unified buffer", DType::uint8)) return;
    if (!copy.rows || !copy.columns) return;
    if (!isAtMost(call, "a size in bytes", copy.rows * copy.columns * sizeof(float), mappedBytes())) stopCore();

    const Conversion& conversion = copy.conversion;
    Matrix words;
    if (conversion.scaling == Conversion::WORD_FOR_EACH_COLUMN && !setup.isTimeOnly)
        words = readMatrix(call, conversion.words, byRows(0, copy.columns, 0), DType::uint64, 1, copy.columns);
    for (int64_t index = 0; index < copy.repeats; ++index) {
        Layout source = copy.from, target = copy.to;
        source.offset += index * copy.fromStep;
        target.offset += index * copy.toStep;
        const Span span = {source.offset, copy.rows * source.rowStride, fractalsIn(copy.columns), source.groupStride};
        UnitFlagWait wait(call, copy.unitFlag, from, span);
        if (!setup.isTimeOnly)
            moveResult(call, to, target, readMatrix(call, from, source, conversion.source, copy.rows, copy.columns),
                       copy, words);
        wait.pass();
        // After the flags have passed, since the next Mmad follows this call fractal by fractal.
        timeResult(call, to, target, copy);
        core->work.copies += !index;
    }
}

}  // namespace opsmith::cube
