// The vector calls on tensors.
#pragma once
#include "opsmith/abi/core.h"
#include "opsmith/abi/primitive.h"

namespace opsmith {

// The lanes that a call works on, as its arguments give them.
struct Extent {
    enum Form : uint8_t {
        COUNT,  // the first `count` elements
        LEADING_LANES,  // the first `count` lanes of each repeat
        MASK_BITS,  // the lanes of each repeat that `bits` has set
        EVERY_LANE,  // whole repeats, whatever the mask register says
    };
    Form form;
    bool setsMask;  // if not, the mask register stands in for `count` and `bits`
    int64_t count;
    int64_t repeats = 0;
    const uint64_t* bits = nullptr;
};

// A tensor, packed or with strides in blocks, or else a scalar.
struct Operand {
    const View* view;
    DType type;
    bool isStrided = false;
    int32_t blockStride = 1;
    int32_t repeatStride = 8;
    uint64_t scalar = 0;
    bool isSingle = false;  // the tensor's first element stands for every lane
};

// An array of structs comes last in all of these. With -ftrivial-auto-var-init, GCC before 12.4 clears any padding
// after such an array at the wrong offset, over the array's data.
struct Lanewise {
    const char* name;
    Primitive primitive;
    Extent extent;
    Operand target;
    int sourceCount;
    Operand sources[3];  // in the primitive's order
};

void lanewise(const Lanewise& instruction, Site site, bool keepsSubnormals = false);
// `mode` is a RoundMode.
void cast(const Operand& target, const Operand& source, int mode, const Extent& extent, Site site);

enum class ResultOrder : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

struct Reduction {
    const char* name;
    Primitive primitive;  // add, maximum or minimum
    ResultOrder order;
    int group;  // the lanes that give one result; 0 for all lanes of all repeats
    int64_t resultStride;  // between repeats, counted in one repeat's results
    const View* work = nullptr;  // of a call that reduces all repeats
    bool widens = false;  // integers of 16 bits, which are added in 32
};

void reduce(const Reduction& reduction, const View& target, const Operand& source, const Extent& extent, Site site);
// What the last ReduceSum left in a register, or else the last search for an extreme: its value, then at 4 B its index.
uint64_t reductionRegister(const char* name, bool isSum, DType type, Site site);

struct Matrix {
    const View* view;
    DType type;
    int64_t rows;
    int64_t columns;
    int64_t pitch;  // in elements
};

void transpose(const View& target, const Matrix& source, Site site);
void broadcastBlocks(const Operand& target, const View& source, int64_t repeats, Site site);
void progression(const char* name, const Operand& target, uint64_t start, uint64_t step, int64_t count, Site site);

// GatherMask keeps the lanes that a fixed pattern, or else a tensor of bits, chooses.
struct LaneChoice {
    int pattern;
    const View* bits;
    int64_t bitsRepeatStride;
    int64_t lanesPerRepeat;
    int64_t repeats;
};
uint64_t gatherMask(const View& target, const Operand& source, const LaneChoice& choice, Site site);

// Sorted records take 8 B: a score, then an index in the last 4 B.
constexpr int RECORD_BYTES = 8, SORTED_IN_A_REPEAT = 32;
void sortRecords(const View& records, const Operand& scores, const View& indices, int64_t count, const View* work,
                 Site site);
void extractRecords(const Operand& scores, const View& indices, const View& records, int64_t count, Site site);

}  // namespace opsmith
