// Loading and storing the padded rows that the layers work on, as float32.
#pragma once
#include "library/routine.h"
#include "opsmith/abi/layers.h"
#include "opsmith/layer_sizes.h"

namespace opsmith::layers {

using namespace library;

constexpr int64_t NZ_WIDTH = 16;

inline bool expectRows(const Routine& routine, const Rows& rows, DType type)
{
    return routine && routine.expectWholeBlocks(rows.pitch, type) &&
           routine.expect(rows.columns > 0 && rows.columns <= rows.pitch,
                          "rows of 1 to %ld elements in that padding, not %ld", rows.pitch, rows.columns) &&
           routine.expect(!rows.isNz || rows.pitch % NZ_WIDTH == 0, "NZ rows of a multiple of 16 elements");
}

inline work::Source sizesOf(const Request& request, const Rows& rows, DType type)
{
    return {rows.count, rows.pitch, sizeOf(type), request.reusesSource};
}

// The padding comes too, and goes through the same formula, as it does on a chip.
inline Array loadRows(Routine& routine, const View& view, DType type, const Rows& rows)
{
    const Array x = routine.load({&view, type, rows.count, rows.pitch, rows.pitch}).asFloat();
    if (!rows.isNz) return x;
    return x.gathered(rows.count, rows.pitch, [&](int64_t row, int64_t column) {
        return (column / NZ_WIDTH * rows.count + row) * NZ_WIDTH + column % NZ_WIDTH;
    });
}

inline void storeRows(Routine& routine, const Operand& target, const Rows& rows, Array values, InPlace inPlace)
{
    if (rows.isNz) {
        values = values.gathered(values.count() / NZ_WIDTH, NZ_WIDTH, [&](int64_t piece, int64_t column) {
            return piece % rows.count * rows.pitch + piece / rows.count * NZ_WIDTH + column;
        });
    }
    routine.store(*target.view, values.as(target.type), inPlace);
}

}  // namespace opsmith::layers
