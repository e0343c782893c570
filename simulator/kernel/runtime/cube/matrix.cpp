#include "matrix.h"

#include "machine/buffers.h"
#include "machine/copy.h"
#include "machine/elementwise.h"
#include "machine/order.h"

namespace opsmith::cube {
namespace {

// A run is the part of one row that lies in one group.
template <typename Visit>
[[gnu::always_inline]] inline void forEachRun(const Layout& layout, const Matrix& matrix, Visit visit)
{
    for (int64_t band = 0; band * FRACTAL_ROWS < matrix.rows; ++band) {
        const int64_t first = band * FRACTAL_ROWS, last = std::min(first + FRACTAL_ROWS, matrix.rows);
        int64_t start = band * layout.bandStride;
        for (int64_t column = 0; column < matrix.columns; column += layout.width, start += layout.groupStride) {
            const int64_t count = std::min(layout.width, matrix.columns - column);
            for (int64_t row = first; row < last; ++row)
                visit(start + (row - first) * layout.rowStride, row, column, count);
        }
    }
}

// Nearly every run is one row of a fractal, which a constant size copies far faster.
[[gnu::always_inline]] inline void copyRun(uint8_t* to, const uint8_t* from, int64_t size)
{
    if (size == BLOCK_BYTES) {
        memcpy(to, from, BLOCK_BYTES);
        return;
    }
    if (size == RESULT_ROW_BYTES) {
        memcpy(to, from, RESULT_ROW_BYTES);
    } else {
        memcpy(to, from, size);
    }
}

void writeRun(const Bytes& to, const Matrix& from, int64_t row, int64_t column, int64_t count)
{
    const int size = sizeOf(from.type);
    const uint8_t* source = &from.data[(row * from.columns + column) * size];
    if (bitsOf(from.type) == 4) {
        memset(to.data, 0, (count + 1) / 2);
        for (int64_t i = 0; i < count; ++i) to.data[i / 2] |= (source[i] & 15) << i % 2 * 4;
    } else {
        memcpy(to.data, source, count * size);
    }
    markDefined(to, packedSize(from.type, count));
    for (int64_t i = 0; !from.junk.empty() && i < count; ++i) {
        const Origin origin = from.junkAt(row, column + i);
        if (!origin) continue;
        if (bitsOf(from.type) == 4) {
            to.junk[i / 2] |= 15 << i % 2 * 4;
            to.origin[i / 2] = origin;
        } else {
            memset(to.junk + i * size, ALL_JUNK, size);
            memset(to.origin + i * size, origin, size);
        }
    }
}

int alignmentIn(Space space)
{
    switch (space) {
        case Space::L0A:
        case Space::L0B: return FRACTAL_BYTES;
        case Space::L0C:
        case Space::BIAS: return RESULT_ROW_BYTES;
        default: return BLOCK_BYTES;
    }
}

// Checks the bytes of a matrix in as few spans as cover just them. Gives those at its first element.
Bytes accessMatrix(const Call& call, const View& view, const Layout& layout, const Matrix& matrix, Use use)
{
    Bytes first;
    bool isClean = true, isFirst = true;
    auto check = [&](int64_t offset, int64_t bytes, int64_t runs, int64_t pitch) {
        if (!runs || (!isFirst && !first)) return;
        const int alignment = isFirst ? alignmentIn(spaceOf(view)) : 1;
        const Bytes found = access(call, view, {layout.offset + offset, bytes, runs, pitch}, use, alignment);
        if (isFirst || !found) first = found;
        for (int64_t run = 0; found && use == Use::READ && isClean && run < runs; ++run)
            isClean = !hasJunk(found + run * pitch, bytes);
        isFirst = false;
    };
    const int64_t groups = fractalsIn(matrix.columns, layout.width), bands = fractalsIn(matrix.rows);
    const int64_t runBytes = packedSize(matrix.type, layout.width);
    const bool rowsAreEven = bands == 1 || layout.bandStride == FRACTAL_ROWS * layout.rowStride;
    if (rowsAreEven && layout.rowStride == runBytes) {
        check(0, matrix.rows * runBytes, groups, layout.groupStride);
    } else if (rowsAreEven) {
        for (int64_t group = 0; group < groups; ++group) {
            const int64_t count = std::min(layout.width, matrix.columns - group * layout.width);
            check(group * layout.groupStride, packedSize(matrix.type, count), matrix.rows, layout.rowStride);
        }
    } else {
        for (int64_t band = 0; band < bands; ++band) {
            const int64_t rows = std::min(FRACTAL_ROWS, matrix.rows - band * FRACTAL_ROWS);
            check(band * layout.bandStride, rows * runBytes, groups, layout.groupStride);
        }
    }
    first.isClean = isClean && use == Use::READ;
    return first;
}

template <typename T>
void transposeInto(T* __restrict to, const T* __restrict from, int64_t rows, int64_t columns)
{
    constexpr int64_t TILE = FRACTAL_ROWS;
    const int64_t wholeRows = rows / TILE * TILE, wholeColumns = columns / TILE * TILE;
    for (int64_t row = 0; row < wholeRows; row += TILE) {
        for (int64_t column = 0; column < wholeColumns; column += TILE) {
            // Four perfect shuffles transpose a tile, and the compiler makes each of vector instructions.
            T tile[TILE * TILE], shuffled[TILE * TILE];
            for (int i = 0; i < TILE; ++i)
                memcpy(tile + i * TILE, from + (row + i) * columns + column, sizeof(T) * TILE);
            auto shuffle = [](T* __restrict out, const T* __restrict in) {
                for (int i = 0; i < TILE * TILE / 2; ++i) {
                    out[2 * i] = in[i];
                    out[2 * i + 1] = in[TILE * TILE / 2 + i];
                }
            };
            shuffle(shuffled, tile);
            shuffle(tile, shuffled);
            shuffle(shuffled, tile);
            shuffle(tile, shuffled);
            for (int i = 0; i < TILE; ++i) memcpy(to + (column + i) * rows + row, tile + i * TILE, sizeof(T) * TILE);
        }
    }
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = row < wholeRows ? wholeColumns : 0; column < columns; ++column)
            to[column * rows + row] = from[row * columns + column];
    }
}

}  // namespace

Matrix transposed(const Matrix& matrix)
{
    Matrix result(matrix.type, matrix.columns, matrix.rows);
    auto moveAs = [&](auto element) {
        using T = decltype(element);
        transposeInto(result.row<T>(0), matrix.row<T>(0), matrix.rows, matrix.columns);
    };
    const int size = sizeOf(matrix.type);
    if (size == 1) {
        moveAs(uint8_t());
    } else if (size == 2) {
        moveAs(uint16_t());
    } else {
        moveAs(uint32_t());
    }
    result.junk.resize(matrix.junk.size());
    if (!matrix.junk.empty()) transposeInto(result.junk.data(), matrix.junk.data(), matrix.rows, matrix.columns);
    return result;
}

Matrix converted(const Matrix& matrix, DType type, Rounding rounding, Overflow overflow)
{
    if (type == matrix.type) return matrix;
    Matrix result(type, matrix.rows, matrix.columns);
    result.junk = matrix.junk;
    for (int64_t at = 0, count = matrix.rows * matrix.columns; at < count; at += CHUNK_LANES) {
        convert({matrix.type, type, rounding, overflow}, &result.data[at * sizeOf(type)],
                &matrix.data[at * sizeOf(matrix.type)], std::min<int64_t>(CHUNK_LANES, count - at));
    }
    return result;
}

void paste(Matrix& to, int64_t row, int64_t column, const Matrix& from, int64_t fromRow, int64_t fromColumn)
{
    const int64_t rows = std::min(to.rows - row, from.rows - fromRow), size = sizeOf(to.type);
    const int64_t count = std::min(to.columns - column, from.columns - fromColumn);
    if (!from.junk.empty()) to.junk.resize(to.rows * to.columns);
    for (int64_t i = 0; i < rows && count > 0; ++i) {
        const int64_t target = (row + i) * to.columns + column, source = (fromRow + i) * from.columns + fromColumn;
        memcpy(&to.data[target * size], &from.data[source * size], count * size);
        if (to.junk.empty()) continue;
        if (from.junk.empty()) {
            memset(&to.junk[target], 0, count);
        } else {
            memcpy(&to.junk[target], &from.junk[source], count);
        }
    }
}

Matrix part(const Matrix& matrix, int64_t row, int64_t column, int64_t rows, int64_t columns)
{
    Matrix result(matrix.type, rows, columns);
    paste(result, 0, 0, matrix, row, column);
    return result;
}

Origin paddingOrigin(const Call& call)
{
    auto describe = [](const Call& call, Place, int64_t) {
        return text("%s leaves junk where it has no data for a fractal", call.name);
    };
    return originFor(call.site, REGISTER, describe, call);
}

void readRun(const Call& call, Matrix& to, int64_t row, int64_t column, const Bytes& from, int64_t count)
{
    const int size = sizeOf(to.type);
    const bool isNarrow = bitsOf(to.type) == 4;
    uint8_t* target = &to.data[(row * to.columns + column) * size];
    if (isNarrow) {
        for (int64_t i = 0; i < count; ++i) target[i] = from.data[i / 2] >> i % 2 * 4 & 15;
    } else {
        memcpy(target, from.data, count * size);
    }
    if (!hasJunk(from, packedSize(to.type, count))) return;
    Origin ofUnread = 0;
    for (int64_t i = 0; i < count; ++i) {
        const int64_t first = isNarrow ? i / 2 : i * size;
        for (int64_t at = first; at < first + size; ++at) {
            if (!(from.junk[at] & (isNarrow ? 15 << i % 2 * 4 : ALL_JUNK))) continue;
            if (!from.origin[at] && !ofUnread) ofUnread = originOf(call, from, at, 1);
            to.markJunk(row, column + i, from.origin[at] ? from.origin[at] : ofUnread);
        }
    }
}

void unpackMatrix(const Call& call, Matrix& to, const Bytes& from, const Layout& layout)
{
    const int64_t size = sizeOf(to.type), columns = to.columns;
    if (!from.isClean || bitsOf(to.type) == 4) {
        return forEachRun(layout, to, [&](int64_t offset, int64_t row, int64_t column, int64_t count) {
            readRun(call, to, row, column, from + offset, count);
        });
    }
    forEachRun(layout, to, [=, data = to.data.data()](int64_t offset, int64_t row, int64_t column, int64_t count) {
        copyRun(data + (row * columns + column) * size, from.data + offset, count * size);
    });
}

void packMatrix(const Bytes& to, const Layout& layout, const Matrix& from)
{
    const int64_t size = sizeOf(from.type), columns = from.columns;
    if (!from.junk.empty() || bitsOf(from.type) == 4 || layout.width * size > RESULT_ROW_BYTES) {
        return forEachRun(layout, from, [&](int64_t offset, int64_t row, int64_t column, int64_t count) {
            writeRun(to + offset, from, row, column, count);
        });
    }
    static constexpr uint8_t NO_JUNK[RESULT_ROW_BYTES] = {};
    forEachRun(layout, from, [=, data = from.data.data()](int64_t offset, int64_t row, int64_t column, int64_t count) {
        copyRun(to.data + offset, data + (row * columns + column) * size, count * size);
        copyRun(to.junk + offset, NO_JUNK, count * size);
    });
}

Span spanOf(const Layout& layout, DType type, int64_t rows, int64_t columns)
{
    const int64_t groups = fractalsIn(columns, layout.width), runBytes = packedSize(type, layout.width);
    if (groups == 1) return {layout.offset, packedSize(type, columns), rows, layout.rowStride};
    if (layout.groupStride == FRACTAL_ROWS * runBytes && rows > FRACTAL_ROWS)
        return {layout.offset, groups * layout.groupStride, fractalsIn(rows), layout.bandStride};
    return {layout.offset, rows * runBytes, groups, layout.groupStride};
}

Matrix readMatrix(const Call& call, const Storage& from, const Layout& layout, DType type, int64_t rows,
                  int64_t columns)
{
    Matrix matrix(type, rows, columns);
    if (matrix.data.empty()) return matrix;
    if (from.isGlobal) {
        const Scratch run(packedSize(type, std::min(layout.width, columns)));
        forEachRun(layout, matrix, [&](int64_t offset, int64_t row, int64_t column, int64_t count) {
            load(call, run.bytes(), from.global + layout.offset + offset, packedSize(type, count), 0);
            readRun(call, matrix, row, column, run.bytes(), count);
        });
    } else if (const Bytes bytes = accessMatrix(call, from.local, layout, matrix, Use::READ)) {
        unpackMatrix(call, matrix, bytes, layout);
    } else {
        matrix.junk.assign(rows * columns, paddingOrigin(call));
    }
    return matrix;
}

void writeMatrix(const Call& call, const Storage& to, const Layout& layout, const Matrix& matrix)
{
    if (matrix.data.empty()) return;
    if (to.isGlobal) {
        const Scratch run(packedSize(matrix.type, std::min(layout.width, matrix.columns)));
        forEachRun(layout, matrix, [&](int64_t offset, int64_t row, int64_t column, int64_t count) {
            writeRun(run.bytes(), matrix, row, column, count);
            store(call, to.global + layout.offset + offset, run.bytes(), packedSize(matrix.type, count));
        });
        return;
    }
    PendingOverwrite overwrite;
    const Bytes bytes = accessMatrix(call, to.local, layout, matrix, Use::WRITE);
    if (overwrite.isFound()) {
        Matrix before(matrix.type, matrix.rows, matrix.columns);
        if (bytes) unpackMatrix(call, before, bytes, layout);
        overwrite.report(bytes && before.data == matrix.data);
    }
    if (bytes) packMatrix(bytes, layout, matrix);
}

}  // namespace opsmith::cube
