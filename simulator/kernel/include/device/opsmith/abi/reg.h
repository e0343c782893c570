// The register API: vector functions, and the calls inside them.
#pragma once
#include "opsmith/abi/core.h"
#include "opsmith/abi/primitive.h"

namespace opsmith::reg {

constexpr int VECTOR_BYTES = 256;

// The latest load and store, by their numbers, that are over once a register has its value.
struct Progress {
    uint32_t load = 0, store = 0;
};

// A register's bytes, and beside each its junk bits and their origin.
struct alignas(16) Vector {
    uint8_t data[VECTOR_BYTES], junk[VECTOR_BYTES], origin[VECTOR_BYTES];
    Progress after;
    uint64_t readyAt = 0;  // in the estimated time of vector functions
    bool isWritten = false;
    bool isClean = false;  // `junk` is known to be zeros
    // If not 0, this is a mask with every lane of that many bytes active. Its bytes are written when they are needed.
    uint8_t fullPitch = 0;
    uint16_t declaredAt = 0;  // the line, which tells apart two functions' registers at one address of the stack
};

// Each bit of a mask is the lowest of a byte here, so masks are combined and rearranged as registers of uint8 are.
struct Mask : Vector {
    OPSMITH_HOT Mask() {}
    Mask(const Mask& other);
    Mask& operator=(const Mask& other);
};

// What the calls that load or store at any address pass on to the next.
struct Unaligned {
    uintptr_t loadedBlock = 0;
    uint32_t tail = 0;  // the number of its store whose last partial block is held back
};

struct Offset {
    uint32_t bytes = 0;
};

// One register, or a pair that holds the low and the high halves of its elements. Without any, it is the scalar.
struct Operand {
    Vector* vectors;
    DType type;
    uint8_t count = 1;
};

// `entry` is the call's name in the chip's profile, or null if it takes every dtype.
struct Name {
    const char *spelling, *entry = nullptr;
};

struct Argument {
    uint64_t bits;
    bool isPointer;
};

// It lives for as long as a vector function runs.
struct VectorFunction {
    explicit VectorFunction(OPSMITH_SITE);
    ~VectorFunction();

    // Whether the function need not run, because its time is known and nothing else counts. It is its first argument.
    bool isKnown(const Argument* arguments, int count) const;
    bool isOnlyTimed = false;
};

// The order is that of MemType.
enum Side : uint8_t { VECTOR_STORE, VECTOR_LOAD, SCALAR_STORE, SCALAR_LOAD, SIDES };
void orderSides(Side first, Side second);

// Masks, of `lanes` lanes.

// Every `step`th of the first `count` lanes.
void fillMask(Mask& mask, int lanes, uint32_t count, int step = 1);
void maskFromBits(Mask& mask, int lanes, const uint64_t* bits);
void maskFromRegister(Mask& mask, int lanes, Vector& source, int part, Site site);

// Loads and stores.

// A load reads `count` elements of `size` bytes, `pitch` bytes apart. Each fills `width` bytes of the register: as
// copies of itself or, if it is not `repeated`, followed by zeros. A store writes the low `size` of each `width`.
struct Distribution {
    uint8_t size;
    int16_t width, pitch;
    bool isRepeated = false;
};
// A whole register, whose mask has a bit for each `size` bytes.
constexpr Distribution contiguous(uint8_t size) { return {size, size, size}; }

void load(const char* name, Operand target, const void* address, Distribution distribution, Site site);
// A store of only the first element ignores its mask.
void store(const char* name, void* address, Operand source, Distribution distribution, Mask& mask, Site site);
void loadDeinterleaved(const char* name, Vector& even, Vector& odd, const void* address, int size, Site site);
void storeInterleaved(const char* name, void* address, Vector& even, Vector& odd, int size, Site site);
// `stride` is in blocks.
void loadBlocks(const char* name, Vector& target, const void* address, int stride, Mask& mask, Site site);
void storeBlocks(const char* name, void* address, Operand source, int stride, Mask& mask, Site site);

void gather(const char* name, Operand target, const void* base, int size, Operand indices, Mask& mask, Site site);
void gatherBlocks(const char* name, Vector& target, const void* base, Vector& offsets, Mask& mask, Site site);
void scatter(const char* name, void* base, Operand source, Operand indices, Mask& mask, Site site);

// Memory holds `bits` bits, which are spread over the mask or thinned out to fit it.
void loadMask(const char* name, Mask& mask, const void* address, int bits, Site site);
void storeMask(const char* name, void* address, Mask& mask, int bits, Unaligned* unaligned, Site site);

void prepareLoad(Unaligned& unaligned, const void* address);
// `advance` is how far on the next load may start. Without `unaligned`, the call prepares itself.
void loadUnaligned(const char* name, Operand target, Unaligned* unaligned, const void* address, int64_t advance,
                   Site site);
// Without `unaligned`, the call finishes itself.
void storeUnaligned(const char* name, void* address, Operand source, Unaligned* unaligned, int64_t bytes, Site site);
// It stores what the latest Squeeze kept, as far past `base` as the register AR says.
void storeSqueezed(const char* name, void* base, Operand source, Unaligned& unaligned, bool advances, Site site);
void finishStore(const char* name, Unaligned& unaligned, const void* address, Site site);

// Arithmetic.

struct Modes {
    bool merges = false;  // lanes that the mask leaves out keep their value; otherwise they become 0
    bool keepsSubnormals = false;
};

struct Lanewise {
    Name name;
    Primitive primitive;
    Modes modes;
    Operand target;
    Mask* mask;  // null for every lane
    int sourceCount;
    Operand sources[3];  // in the primitive's order
    uint64_t scalar = 0;
};

// A comparison's target is a mask.
void lanewise(const Lanewise& instruction, Site site);
void select(const char* name, Operand target, Operand chosen, Operand other, Mask& mask, Site site);
void magnitude(Operand target, Operand source, Mask& mask, Site site);
void multiplyLong(Operand low, Operand high, Operand a, Operand b, Mask& mask, Site site);
// Subtraction adds the complement. Without `carryIn`, a sum has no carry and a difference no borrow.
void addWithCarry(Name name, bool subtracts, Mask& carry, Operand target, Operand a, Operand b, Mask* carryIn,
                  Mask& mask, Site site);
void arange(Operand target, uint64_t start, bool decreases, Site site);

// Casts.

struct Conversion {
    int8_t slot;  // of the narrow element in each wide lane; negative if the trait gives none
    uint8_t mode;  // a RoundMode
    bool saturates = false;
    bool merges = false;
};

void cast(const char* name, Operand target, Operand source, Conversion conversion, Mask& mask, Site site);
void roundToWhole(Operand target, Operand source, int mode, Mask& mask, Site site);
void expOfDifference(Name name, Operand target, Operand a, Operand b, int slot, Mask& mask, Site site);

// Across lanes.

// Each group of `groupBytes` gives one result.
void reduce(Name name, Primitive primitive, int groupBytes, Operand target, Operand source, Mask& mask, Site site);
void histogram(Vector& counts, Vector& source, int firstBin, bool accumulates, Mask& mask, Site site);
void broadcast(Operand target, Operand source, bool isHighest, bool merges, Mask& mask, Site site);
void interleave(const char* name, Operand low, Operand high, Operand even, Operand odd, Site site);
void deinterleave(const char* name, Operand even, Operand odd, Operand low, Operand high, Site site);
void pack(const char* name, Operand target, Operand source, bool isHigh, Site site);
void unpack(const char* name, Operand target, Operand source, bool isHigh, Site site);
void permute(Operand target, Operand source, Operand indices, Site site);
void squeeze(Name name, Operand target, Operand source, Mask& mask, bool storesCount, Site site);
void countActiveBefore(Name name, Operand target, Mask& mask, Site site);

}  // namespace opsmith::reg
