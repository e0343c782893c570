// Reducing packed rows of elements, with their junk.
#pragma once
#include "elementwise.h"

namespace opsmith {

// Adds each row in its own dtype, as a tree of adjacent pairs. The sums replace the first `rows` elements.
void sumRows(const Call& call, const Elements& matrix, int64_t rows, int64_t columns);

// The first largest or smallest of the elements for which `isActive`, if that is given, is not 0. A NaN wins.
int64_t findExtreme(Primitive primitive, const Elements& row, int64_t count, const uint8_t* isActive = nullptr);

}  // namespace opsmith
