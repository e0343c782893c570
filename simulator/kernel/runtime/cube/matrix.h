// A matrix outside any memory. Every call of the cube reads its operands into these, and writes its result from one.
#pragma once
#include <vector>

#include "machine/convert.h"
#include "machine/memory.h"
#include "opsmith/abi/cube.h"

namespace opsmith::cube {

// Row after row. An element narrower than a byte takes a whole one. It starts as zeros.
struct Matrix {
    Matrix() = default;
    Matrix(DType type, int64_t rows, int64_t columns)
        : type(type), rows(rows), columns(columns), data(rows * columns * sizeOf(type))
    {
    }

    template <typename T>
    T* row(int64_t index)
    {
        return reinterpret_cast<T*>(data.data()) + index * columns;
    }
    template <typename T>
    const T* row(int64_t index) const
    {
        return reinterpret_cast<const T*>(data.data()) + index * columns;
    }
    Origin junkAt(int64_t row, int64_t column) const { return junk.empty() ? 0 : junk[row * columns + column]; }
    void markJunk(int64_t row, int64_t column, Origin origin)
    {
        if (!origin) return;
        junk.resize(rows * columns);
        junk[row * columns + column] = origin;
    }

    DType type = DType::float32;
    int64_t rows = 0, columns = 0;
    std::vector<uint8_t> data;
    std::vector<Origin> junk;  // for each element, 0 if it is none; empty if there is none
};

Matrix transposed(const Matrix& matrix);
// Each element as another dtype, rounded to nearest.
Matrix converted(const Matrix& matrix, DType type, Rounding rounding = Rounding::RINT, Overflow overflow = {});
// Copies as much of `from`, from its element (fromRow, fromColumn) on, as fits into `to` from (row, column) on.
void paste(Matrix& to, int64_t row, int64_t column, const Matrix& from, int64_t fromRow = 0, int64_t fromColumn = 0);
// What lies outside the matrix is zero.
Matrix part(const Matrix& matrix, int64_t row, int64_t column, int64_t rows, int64_t columns);
// The origin of junk that a call makes up, as when it fills a fractal that it was given no data for.
Origin paddingOrigin(const Call& call);

// The runs of bytes that a matrix has in global memory.
Span spanOf(const Layout& layout, DType type, int64_t rows, int64_t columns);

// These check their accesses. What could not be read is junk.
Matrix readMatrix(const Call& call, const Storage& from, const Layout& layout, DType type, int64_t rows,
                  int64_t columns);
void writeMatrix(const Call& call, const Storage& to, const Layout& layout, const Matrix& matrix);

// The same on bytes that have been checked.
void readRun(const Call& call, Matrix& to, int64_t row, int64_t column, const Bytes& from, int64_t count);
void unpackMatrix(const Call& call, Matrix& to, const Bytes& from, const Layout& layout);
void packMatrix(const Bytes& to, const Layout& layout, const Matrix& from);

}  // namespace opsmith::cube
