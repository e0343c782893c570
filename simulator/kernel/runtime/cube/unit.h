// The state of one core's cube, and what each of its calls starts with.
#pragma once
#include <deque>
#include <optional>

#include "matmul_time.h"
#include "matrix.h"

namespace opsmith::cube {

// One fractal of L0C. With unitFlag, Mmad waits until it is empty and Fixpipe until it is full.
struct UnitFlag {
    bool isFull = false;
    SiteId site = NO_SITE;  // of the call that last changed it
    std::shared_ptr<const Clock> clock;
};

// A base block of a Matmul object's result.
struct ResultBlock {
    int64_t row = 0, column = 0;  // of its first element, within the core's share
    Matrix sums;
    Moment computed = 0;
};

// A part of A or B that a Matmul object has loaded into L1.
struct HeldFactor {
    int64_t batchOffset, firstLine, firstDepth;
    Matrix factor;
};

struct MatmulResults {
    std::deque<ResultBlock> waiting;
    ResultBlock taken;  // the latest, which enPartialSum may still add to
    bool areInWorkspace = false;  // Iterate<false> has left them there, block after block
    std::deque<HeldFactor> held[2];  // of A and of B, the oldest first
    MatmulPipeline pipeline;
};

struct Unit {
    Registers registers;
    std::vector<UnitFlag> unitFlags;
    // What lies beside an operand, at a fixed fraction of its address. Whatever orders the operand orders this too.
    std::optional<Scratch> leftScales, rightScales, sparseIndices;
    std::map<const void*, MatmulResults> results;  // by Matmul object
};
Unit& unit();

constexpr int64_t BYTES_FOR_EACH_SCALE = 16, BYTES_FOR_EACH_INDEX = 4;
// The `size` bytes in a side buffer that belong to an operand. Null, after a fault, if they do not fit.
Bytes scalesOf(const Call& call, const View& operand, int64_t size);
Bytes sparseIndicesOf(const Call& call, const View& operand, int64_t size);

// A vector core skips the cube's calls, as on the chip.
bool runsOnCube(const char* name, Site site);
// With a fault if not. `role` is the operand's name in the reference.
bool isIn(const Call& call, const View& view, const char* role, std::initializer_list<Space> spaces);
bool isAtMost(const Call& call, const char* name, int64_t value, int64_t limit);

// Waits for the unit flags of `groups` runs of `bytes` in L0C. Call `pass` once the access has been made.
class UnitFlagWait {
public:
    UnitFlagWait(const Call& call, int mode, const View& view, const Span& span);
    void pass();

private:
    Call call;
    bool flips;
    std::vector<UnitFlag*> flags;
};

}  // namespace opsmith::cube
