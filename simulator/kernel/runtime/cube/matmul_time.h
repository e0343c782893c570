// The time of a Matmul object: the copies and products that the vendor's makes for a base block, and how they overlap.
#pragma once
#include "matmul_operands.h"

namespace opsmith::cube {

// A base block of C, and the part of the depth that goes into it.
struct BlockRanges {
    Range rows, columns, depth;
};

// Where one product of a batch has its matrices. That of the bias counts elements.
struct BatchPlaces {
    BatchPlace a, b;
    int64_t bias = 0;
};

// A vector core sends a call to the cube core, which has it done.
void askCube(const MatmulObject& object);

class MatmulPipeline {
public:
    static constexpr int MAX_LOADS = 4;

    void startProduct();
    // Gives when the block is in L0C.
    Moment multiply(const Call& call, const MatmulObject& object, const BlockRanges& block, const BatchPlaces& places);
    void store(const Call& call, const MatmulObject& object, Moment computed, const Storage& to, const Span& span);

private:
    // An operand's share of L1.
    struct Operand {
        std::vector<std::pair<int64_t, int64_t>>
            held;  // its strips, oldest first: the batch's offset and the first line
        Moment used[MAX_LOADS] = {};  // when the products of its last loads were over, the latest first
    };
    bool isHeld(const MatmulObject& object, Side side, const BlockRanges& block, BatchPlace place);

    Operand operands[2];
    Moment emptied[2] = {};  // the same for the last two blocks in L0C
};

}  // namespace opsmith::cube
