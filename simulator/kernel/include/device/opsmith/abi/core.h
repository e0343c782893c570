// What every call shares with the runtime: source lines, pipes, views, and the core that runs.
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "opsmith/dtypes.h"

namespace opsmith {

// A line of the user's code. As a default argument it is evaluated where the call is written.
class Site {
public:
    [[gnu::always_inline]] static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return Site(file, line);
    }
    // For operators and variadic functions, which take no default argument: the function that calls this one.
    [[gnu::always_inline]] static Site ofCaller()
    {
        return Site(static_cast<const char*>(__builtin_return_address(0)), 0);
    }

    const char* file;  // with a line of 0, a return address
    int64_t line;  // wide, so that a kernel has no padding to clear at each call

private:
    [[gnu::always_inline]] constexpr Site(const char* file, int line) : file(file), line(line) {}
};
#define OPSMITH_SITE opsmith::Site site = opsmith::Site::here()

// For a call that only packs its arguments. A kernel is compiled without optimisation and with a hook on each load and
// store, which would cost more than the call's own work.
#define OPSMITH_HOT \
    [[gnu::optimize("O1", "store-merging", "trivial-auto-var-init=uninitialized"), gnu::no_sanitize("thread")]]

constexpr int BLOCK_BYTES = 32;
constexpr int REPEAT_BYTES = 256;

enum Pipe : uint8_t { SCALAR, VECTOR, MTE1, MTE2, MTE3, CUBE, FIXPIPE, EVERY_PIPE };

// The memories inside a core.
enum class Space : uint8_t { UB, L1, L0A, L0B, L0C, BIAS, FIXPIPE };

constexpr int NO_BUFFER = -1;

// A LocalTensor: where it starts, its size, and the buffer that bounds it.
struct View {
    uint8_t* address = nullptr;
    uint32_t bytes = 0;
    int32_t buffer = NO_BUFFER;
};

// The unified buffer, for a tensor with no memory.
Space spaceOf(const View& view);

enum class Atomic : uint8_t { NONE, ADD, MAX, MIN };

// The bits of the control register that decide what becomes of a result that does not fit.
enum ControlBit : uint64_t {
    FLOATS_OVERFLOW = 1ULL << 48,
    FLOAT8_KEEPS_NAN = 1ULL << 50,
    INTEGERS_SATURATE = 1ULL << 53,
    INTEGER_CASTS_WRAP = 1ULL << 59,
    OVERRIDES_CASTS = 1ULL << 60,  // if not, each Cast has a saturation mode of its own
};
constexpr uint64_t DEFAULT_CONTROL = OVERRIDES_CASTS;

// Loop mode repeats each copy in two nested loops, the inner one first. Strides count bytes.
struct CopyLoops {
    int64_t count[2] = {1, 1}, toStride[2] = {}, fromStride[2] = {};
    Site site = Site::here();
    bool isOn = false;
};

// The state that one call sets and later calls obey.
struct SpecialRegisters {
    uint64_t mask[2] = {~0ULL, ~0ULL};
    bool maskCounts = false;  // counter mode: mask[0] is a number of elements
    Site maskModeSite = Site::here();
    Atomic atomic = Atomic::NONE;
    DType atomicType = DType::float32;
    Site atomicSite = Site::here();
    bool hasPadValue = false;
    uint64_t padValue = 0;
    CopyLoops loadLoops, storeLoops;
    float dequantScale = 1;
    uint64_t control = DEFAULT_CONTROL;
    int64_t squeezedBytes = 0;  // the register AR
    int32_t openVectorFunctions = 0;
    uint64_t requantization = 0;  // CastDequant's scale, offset and sign, packed as on the chip
    View requantizations;  // or sixteen such words
    int64_t keptLanes = 0;  // by the last GatherMask
    uint16_t mergedCounts[4] = {};  // from each list, by the last MrgSort
    void* pipe = nullptr;  // the live TPipe
};

// How many cores of each kind run one block. Both are 0 where a kernel does not say.
struct BlockCores {
    int cubes, vectors;
};

struct CoreRole {
    bool isCube;
    int32_t block, subBlock;
    int32_t subBlocks;  // the block's cores of this kind
};

// A kernel, as it was compiled for one kind of core.
using KernelCode = void (*)(const void* arguments);
// The copy for cube cores gives its name as the program starts.
bool offerToCubes(const char* name, KernelCode code);

const CoreRole& coreRole();
SpecialRegisters& specialRegisters();
int64_t blockIndex();
int64_t blockCount();
uint8_t* userWorkspace();
uint8_t* systemWorkspace();
// With a fault if the chip's profile has no such entry for the dtype.
bool requireCall(const char* entry, DType type, Site site);
[[noreturn]] void trap(const char* message, Site site);

// Defined by the entry file that is written for each build.
void runKernel(const void* arguments);
extern const BlockCores statedCores;

}  // namespace opsmith
