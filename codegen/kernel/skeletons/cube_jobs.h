// The dtype of a bias, or of the sums once they leave the cube.
enum class Element : uint8_t { NONE, SUM, HALF, BFLOAT16 };

// What strides cannot say of a factor. Distances count elements.
struct Factor {
    int64_t run;  // if not 0, its rows come in runs of so many, such as the lines of an image
    int64_t runStride;
    int64_t groupStride;  // if not 0, it is stored as FRACTAL_NZ, with its groups of columns this far apart
};

// The cube's part of a job. The job's axes end with the depth, the rows and the columns, and its accesses with the
// two factors.
struct CubeJob {
    Factor left;
    Factor right;
    uint16_t stage;  // 0 if the cube has no part
    uint16_t blockRows;  // of the sums that L0C holds
    uint16_t blockColumns;
    uint16_t l1Bytes;  // of the depth, that a buffer of L1 holds for each row or column
    uint16_t l0Bytes;
    uint16_t valueColumns;  // in attention, those of the result that a core sums at once
    uint16_t mixedRows;  // and the rows of them that a vector core takes at once
    Element narrowed;  // the dtype to which the vector cores convert the sums, if they do nothing else
    bool usesUnitFlag;  // L0C has room for only one block, so each fractal leaves as soon as it is summed
    bool isSwapped;  // it sums the transposed product, so that the rows which it stores are dense
    Element result;  // NONE if the vector cores store the results
    Element bias;
};
