// SIMT: a block of threads on one vector core, and what its threads do together.
#pragma once
#include "opsmith/abi/core.h"
#include "opsmith/abi/primitive.h"
#include "opsmith/round.h"

namespace opsmith::simt {

constexpr int WARP_LANES = 32;

struct Dim3 {
    constexpr Dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
    uint32_t x, y, z;
};

// Of the thread that is running. Its rank is its place in the block, with x counting fastest.
extern Dim3 threadIdx, blockDim, blockIdx, gridDim;
extern uint32_t threadRank;

// What each thread does.
struct Task {
    void (*run)(const void* closure);
    const void* closure;
};

// One call on the vector pipe, from a kernel that is otherwise SIMD.
void runThreads(Dim3 threads, Task task, Site site);
// This core's block of a kernel that is all SIMT. The launch has one core for each block of `grid`.
void runBlockOfGrid(Dim3 grid, Dim3 threads, int64_t dynamicBytes, Task task, Site site);
// The __launch_bounds__ of the function that the threads run.
void stateBound(int64_t threads);

// The block's copy of an array in the unified buffer. Without a size, it is the launch's dynamic memory.
void* sharedArray(const void* declaration, const char* name, int64_t bytes, Site site);

void syncThreads(const char* name, Site site);
void fence();

// What the lanes of a warp that reached a call together gave it.
struct Gathering {
    uint32_t active, nonzero;  // a bit for each lane
    uint64_t values[WARP_LANES];
};
// `frame` is the caller's, from which the runtime tells one branch from another.
const Gathering& gather(const char* name, uint64_t value, const void* frame, Site site);
// The value of a lane, which is junk if it is not active.
uint64_t valueOfLane(const char* name, const Gathering& gathering, int lane, Site site);
// Neighbours are combined first, as in a binary tree.
uint64_t reduceLanes(const Gathering& gathering, Primitive primitive, DType type);
// The width of a shuffle's groups, or after a fault that of the warp.
int checkedWidth(const char* name, int width, Site site);

// A plain load may watch what a SWAP changes, as in a compare-and-swap loop. It races with an UPDATE.
enum class AccessKind : uint8_t { LOAD, STORE, UPDATE, SWAP };

// Checks an access, and gives what is there now. Any but a load is then made by `finishAccess`.
void startAccess(const char* name, AccessKind kind, const void* address, void* old, int size, Site site);
void finishAccess(void* address, const void* value, int size);

enum class AddressSpace : uint8_t { GLOBAL, UNIFIED_BUFFER, PRIVATE };
AddressSpace spaceOf(const void* address);

// One lane of the vector calls' loops, on codes.
uint64_t computeLane(Primitive primitive, DType type, uint64_t a, uint64_t b = 0, uint64_t c = 0);
// An integer result always saturates. A float that keeps its dtype is rounded to a whole number.
uint64_t convertLane(DType source, DType target, Rounding rounding, bool saturates, uint64_t code);

// What neither the lane loops nor standard C have.
double inverseErf(double y);
double inverseErfc(double y);
double scaledErfc(double x);
double bessel(int order, double x);
double besselOfSecondKind(int order, double x);
double modifiedBessel(int order, double x);
double sinOfHalfTurns(double x);
double cosOfHalfTurns(double x);

}  // namespace opsmith::simt
