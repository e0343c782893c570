// What the cube computes, for Mmad and for the Matmul object alike.
#pragma once
#include "matrix.h"

namespace opsmith::cube {

// With a fault if the chip's cube does not multiply these. Gives the dtype of the sums.
DType checkOperandTypes(const Call& call, DType left, DType right, bool isScaled);

// An operand as float32, which holds each exactly. With HF32 on, a float32 one is rounded first.
Matrix asFactor(const Matrix& operand);
// Each scale is for 32 neighbours in a row.
void applyScales(Matrix& factor, const Matrix& scales);
// Each row holds two elements of every four. Two bits for each say where it belongs.
Matrix expandSparse(const Matrix& dense, const Matrix& indices);

// sums += left * right, for factors. Junk in a row of `left` or a column of `right` spoils all the sums that use it.
void accumulate(Matrix& sums, const Matrix& left, const Matrix& right);
// One row in each of `rows`.
Matrix repeatedRow(const Matrix& row, int64_t rows);

// `words` is one row, and is only looked at if each column has its own.
Matrix convertResult(const Call& call, const Matrix& sums, const Conversion& conversion, const Matrix& words);

}  // namespace opsmith::cube
