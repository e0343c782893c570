// The basic calls that few kernels use. They are a part of their own, so that the others do not wait for its build.
#pragma once
#include "opsmith/abi/vector.h"

namespace opsmith::basic {

void refuseArgument(const char* message, Site site);
float toFloat(DType type, uint8_t code);

// Copies.

constexpr int MAX_COPY_AXES = 8;

// One axis of NDDMA, the innermost first. Everything counts elements.
struct CopyAxis {
    int64_t size, toStride, fromStride, before, after;
};
struct StridedCopy {
    DType type;
    int rank;
    bool padsWithNearest;
    uint64_t padValue;
    CopyAxis axes[MAX_COPY_AXES];
};
void loadStrided(const View& to, const uint8_t* from, const StridedCopy& copy, Site site);

// One axis of a slice, as SliceInfo has it.
struct SliceAxis {
    int64_t first, last, gap, burstBlocks, size;
};
struct Slices {
    DType type;
    int64_t rank;
    SliceAxis local[MAX_COPY_AXES], global[MAX_COPY_AXES];
};
void copySlices(const View& local, uint8_t* global, const Slices& slices, bool isLoad, Site site);

// Matrices that lie row by row in global memory, and cut into columns in the unified buffer. All sizes count bytes.
struct Columns {
    int64_t matrices, rows, rowBytes, columnBytes;
    int64_t localMatrixStride, localRowStride, localColumnStride;
    int64_t globalMatrixStride, globalRowStride;
};
// A load fills up the last column with zeros.
void copyColumns(const View& local, uint8_t* global, const Columns& columns, bool isLoad, Site site);

// A copy of some bytes that lasts as long as the process. Equal ones share it.
const void* intern(const void* bytes, size_t size);

// Moving elements. Offsets and bases count bytes.

void gather(const Operand& target, const View& source, const View& offsets, int64_t base, const Extent& extent,
            Site site);
void scatter(const View& target, const Operand& source, const View& offsets, int64_t base, const Extent& extent,
             Site site);
void gatherBlocks(const Operand& target, const View& source, const View& offsets, int64_t repeats, Site site);

struct Interpolation {
    const View *blocks, *offsets, *weights;
    int64_t terms;  // that are added for each repeat
    bool weighsEachBlock;
};
void interpolate(const Operand& target, const Interpolation& sources, const Extent& extent, Site site);

// Two tensors, taken as one.
struct Halves {
    const View *low, *high;
    int64_t lowCount, highCount;
};
void interleave(bool undo, DType type, const View& low, const View& high, const Halves& sources, Site site);

constexpr int TRANSPOSED_BLOCKS = 16;
struct BlockList {
    int64_t repeatStride;  // in blocks
    bool isHighHalf;
    View blocks[TRANSPOSED_BLOCKS];
};
void transposeBlocks(DType type, const BlockList& targets, const BlockList& sources, int64_t repeats, Site site);
// The blocks that a tensor of sixteen addresses lists.
void readAddresses(BlockList& list, const View& addresses, Site site);

struct Matrices {
    DType type;
    int64_t count, rows, columns;
    int64_t workBytes;
};
void transposeMatrices(const View& target, const View& source, const View& work, const Matrices& matrices, Site site);

void mirrorBlocks(const Operand& target, const Operand& source, int mode, bool isRight, const Extent& extent,
                  Site site);
void countLanes(const Operand& target, uint64_t start, const Extent& extent, Site site);
// The bits whose address the compare register holds.
View bitsAtCompareRegister(Site site);

// Sorting, largest first. A record starts with its score, except for a region proposal, which has eight elements.

constexpr int MERGED_LISTS = 4;
struct Merge {
    DType type;
    bool ofProposals;
    const View* lists[MERGED_LISTS];
    const uint16_t* lengths;
    int validBits;
    bool stopsWhenExhausted;
    int64_t repeats;
};
void merge(const View& target, const Merge& merge, Site site);
void sortProposals(const View& target, const Operand& source, int64_t repeats, Site site);
void moveProposalField(bool isExtract, const View& proposals, const Operand& values, int64_t repeats, int field,
                       Site site);

// Several steps in one call.

enum class Fused : uint8_t {
    AddReluCast,
    SubReluCast,
    MulCast,
    MulsCast,
    AddDeqRelu,
    MulAddRelu,
    AbsSub,
    ExpSub,
    ComplexAbs,
    RoundedShift,
    Truncate,  // its second operand is a RoundMode
};
void fused(Fused kind, const Operand& target, const Operand& a, const Operand& b, const Extent& extent, Site site);
void multiplyWide(const View& low, const View& high, const Operand& a, const Operand& b, int64_t count, Site site);
// From int16 to half a block of bytes.
void requantize(const Operand& target, const Operand& source, bool byLane, bool toHighHalf, const Extent& extent,
                Site site);

// Between cores.

enum class Update : uint8_t { ADD, MAX, MIN, EXCHANGE, COMPARE_EXCHANGE };
// Gives the value that was there.
uint64_t updateAtomically(Update update, DType type, uint8_t* address, uint64_t value, uint64_t expected, Site site);
void raiseCoreFlag(const char* name, const uint8_t* word, Site site);
void awaitCoreFlag(const char* name, const uint8_t* word, Site site);
// SyncAll through a block of global memory for each core.
void syncThroughMemory(const uint8_t* flags, const View& work, int usedCores, Site site);
void awaitTurn(Site site);
void passTurn(Site site);

// The calls that the core has issued, which stand in for its clock.
int64_t issuedCalls();

}  // namespace opsmith::basic
