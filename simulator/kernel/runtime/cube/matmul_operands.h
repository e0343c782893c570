// Where a Matmul object's matrices are, by their format, their position and the shapes that have been set.
#pragma once
#include "matrix.h"
#include "opsmith/abi/matmul.h"

namespace opsmith::cube {

// A stretch of one axis, within the core's share.
struct Range {
    int64_t first, count;
};

// One matrix of a batch. Both count elements, and a pitch of 0 is that of a single matrix.
struct BatchPlace {
    int64_t offset = 0, pitch = 0;
};

enum class Side : uint8_t { LEFT, RIGHT };

// As a factor, with its scales applied: `lines` by `depth` for A, and `depth` by `lines` for B.
Matrix readFactor(const Call& call, const MatmulObject& object, Side side, Range lines, Range depth, BatchPlace place);
// Where such a part is, in an operand in global memory.
Span spanOfFactor(const MatmulObject& object, Side side, Range lines, Range depth, BatchPlace place);
// One row, from element `first` on.
Matrix readRow(const Call& call, const Storage& from, DType type, int64_t first, int64_t count);

// Before ascend950 the only way between a unified buffer and the cube is through the workspace.
bool goesThroughWorkspace(const Storage& storage);
// How many strips of an operand stay in L1. A strip is one base block wide and as deep as the product.
int64_t stripsInL1(const MatmulObject& object, Side side);

// For a block of C that starts at (row, column). It pads `block` to what the format stores.
Layout resultLayout(const MatmulObject& object, Matrix& block, int64_t row, int64_t column, bool isSequential,
                    BatchPlace place);

// Matrix `index` of a call, in `round` of IterateNBatch. A call takes `count`.
BatchPlace placeOfInput(const MatmulObject& object, Side side, int64_t index, int64_t count, int64_t round,
                        int64_t stride);
BatchPlace placeOfResult(const MatmulObject& object, int64_t index, int64_t count, int64_t round, bool isPacked);

}  // namespace opsmith::cube
