// Packed matrices with their junk, so that a call's meaning can be written as its formula.
#pragma once
#include <initializer_list>

#include "machine/elementwise.h"

namespace opsmith::library {

// Copies share their elements. Operands stretch their axes of size 1, as numpy's do.
class Array {
public:
    Array(const Call& call, DType type, int64_t rows, int64_t columns);

    int64_t count() const { return rows * columns; }
    int size() const { return sizeOf(type); }
    Bytes at(int64_t row, int64_t column = 0) const { return bytes + (row * columns + column) * size(); }

    // One element.
    Array constant(double value) const;
    // Integers saturate, and floats overflow as the chip's do.
    Array as(DType target, Rounding rounding = Rounding::RINT) const;
    Array asFloat() const { return as(DType::float32); }
    Array reshaped(int64_t newRows, int64_t newColumns) const;
    Array stretched(int64_t newRows, int64_t newColumns) const;
    Array transposed() const;
    Array slice(int64_t firstColumn, int64_t count) const;
    Array padded(int64_t left, int64_t right, double value) const;
    // The element at each place is the one that `indexOf(row, column)` counts to.
    template <typename IndexOf>
    Array gathered(int64_t newRows, int64_t newColumns, IndexOf indexOf) const
    {
        const Array result(call, type, newRows, newColumns);
        for (int64_t row = 0; row < newRows; ++row) {
            for (int64_t column = 0; column < newColumns; ++column)
                result.put(row * newColumns + column, *this, indexOf(row, column));
        }
        return result;
    }
    void put(int64_t index, const Array& from, int64_t fromIndex) const;

    // These give a column. A sum adds neighbours first, as the chip does.
    Array sum() const;
    Array mean() const { return sum() / columns; }
    Array fold(Primitive primitive) const;

    Array operator+(const Array& other) const;
    Array operator-(const Array& other) const;
    Array operator*(const Array& other) const;
    Array operator/(const Array& other) const;
    Array operator+(double value) const { return *this + constant(value); }
    Array operator*(double value) const { return *this * constant(value); }
    Array operator/(double value) const { return *this / constant(value); }

    Call call;
    DType type;
    int64_t rows, columns;
    Bytes bytes;

private:
    std::shared_ptr<Scratch> room;
};

// The result has the dtype of the first operand, or is bool.
Array map(Primitive primitive, std::initializer_list<Array> operands);

inline Array exp(const Array& x) { return map(Primitive::exp, {x}); }
inline Array isNonzero(const Array& x) { return map(Primitive::not_equal, {x, x.constant(0)}); }

}  // namespace opsmith::library
