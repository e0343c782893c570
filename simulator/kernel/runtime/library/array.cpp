#include "array.h"

#include "machine/reduce.h"
#include "machine/setup.h"

namespace opsmith::library {

Array::Array(const Call& call, DType type, int64_t rows, int64_t columns)
    : call(call), type(type), rows(rows), columns(columns), room(new Scratch(rows * columns * sizeOf(type)))
{
    bytes = room->bytes();
}

Array Array::constant(double value) const
{
    const Array result(call, type, 1, 1);
    convert({DType::float64, type}, result.bytes.data, &value, 1);
    return result;
}

Array Array::as(DType target, Rounding rounding) const
{
    if (target == type) return *this;
    const bool clamps = setup.saturates && kindOf(target) == Kind::FLOAT && bitsOf(target) < 32;
    const Array result(call, target, rows, columns);
    const Elements source = {bytes, type};
    computeLanes(call, {Primitive::cast, {}, rounding, {clamps || isInteger(target), clamps}}, {result.bytes, target},
                 &source, 1, count());
    return result;
}

Array Array::reshaped(int64_t newRows, int64_t newColumns) const
{
    Array result = *this;
    result.rows = newRows;
    result.columns = newColumns;
    return result;
}

Array Array::stretched(int64_t newRows, int64_t newColumns) const
{
    if (rows == newRows && columns == newColumns) return *this;
    const Array result(call, type, newRows, newColumns);
    for (int64_t row = 0; row < newRows; ++row) {
        move(call, result.at(row), at(row % rows), columns * size());
        for (int64_t done = columns; done < newColumns; done *= 2)
            move(call, result.at(row, done), result.at(row), std::min(done, newColumns - done) * size());
    }
    return result;
}

Array Array::transposed() const
{
    return gathered(columns, rows, [&](int64_t row, int64_t column) { return column * columns + row; });
}

Array Array::slice(int64_t firstColumn, int64_t count) const
{
    const Array result(call, type, rows, count);
    for (int64_t row = 0; row < rows; ++row) move(call, result.at(row), at(row, firstColumn), count * size());
    return result;
}

Array Array::padded(int64_t left, int64_t right, double value) const
{
    if (!left && !right) return *this;
    const Array result = constant(value).stretched(rows, left + columns + right);
    for (int64_t row = 0; row < rows; ++row) move(call, result.at(row, left), at(row), columns * size());
    return result;
}

void Array::put(int64_t index, const Array& from, int64_t fromIndex) const
{
    const int64_t first = index * size(), fromFirst = fromIndex * size();
    for (int i = 0; i < size(); ++i) {
        bytes.data[first + i] = from.bytes.data[fromFirst + i];
        bytes.junk[first + i] = from.bytes.junk[fromFirst + i];
        bytes.origin[first + i] = from.bytes.origin[fromFirst + i];
    }
}

Array Array::sum() const
{
    const Array result = slice(0, columns);
    opsmith::sumRows(call, {result.bytes, type}, rows, columns);
    return result.reshaped(rows, 1);
}

Array Array::fold(Primitive primitive) const
{
    Array rest = *this;
    while (rest.columns > 1) {
        const int64_t pairs = rest.columns / 2, kept = rest.columns - pairs;
        const Array joined = map(primitive, {rest.slice(0, pairs), rest.slice(kept, pairs)});
        rest = rest.slice(0, kept);
        for (int64_t row = 0; row < rows; ++row) move(call, rest.at(row), joined.at(row), pairs * size());
    }
    return rest;
}

Array Array::operator+(const Array& other) const { return map(Primitive::add, {*this, other}); }
Array Array::operator-(const Array& other) const { return map(Primitive::subtract, {*this, other}); }
Array Array::operator*(const Array& other) const { return map(Primitive::multiply, {*this, other}); }
Array Array::operator/(const Array& other) const { return map(Primitive::divide, {*this, other}); }

Array map(Primitive primitive, std::initializer_list<Array> operands)
{
    int64_t rows = 1, columns = 1;
    for (const Array& operand : operands) {
        rows = std::max(rows, operand.rows);
        columns = std::max(columns, operand.columns);
    }
    const Array& first = *operands.begin();
    std::vector<Array> whole;
    Elements sources[3];
    for (const Array& operand : operands) {
        const bool isScalar = operand.count() == 1;
        whole.push_back(isScalar ? operand : operand.stretched(rows, columns));
        sources[whole.size() - 1] = {whole.back().bytes, operand.type, isScalar};
    }
    const Array result(first.call, givesBool(primitive) ? DType::boolean : first.type, rows, columns);
    computeLanes(first.call, {primitive, chipMode()}, {result.bytes, result.type}, sources, whole.size(),
                 result.count());
    return result;
}

}  // namespace opsmith::library
