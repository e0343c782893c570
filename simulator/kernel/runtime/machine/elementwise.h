// A primitive on packed lanes, with their junk. Tensor calls, register calls and high-level calls all end here.
#pragma once
#include "core.h"
#include "junk.h"
#include "lanes.h"

namespace opsmith {

// Packed elements; those narrower than a byte fill it from its lowest bit. A scalar is one element for every lane.
struct Elements {
    Bytes bytes;
    DType type;
    bool isScalar = false;
};

struct Formula {
    // How Primitive::cast converts. TO_WHOLE keeps the dtype, and SCALED multiplies by `scale` first.
    enum Method : uint8_t { CONVERT, TO_WHOLE, EMULATED, SCALED };

    Primitive primitive;
    FloatMode mode;
    Rounding rounding = Rounding::RINT;
    Overflow overflow = {};
    Method method = CONVERT;
    float scale = 1;
};

constexpr int64_t packedSize(DType type, int64_t count) { return (count * bitsOf(type) + 7) / 8; }

// The mode that the chip and the core's control register give.
inline FloatMode chipMode()
{
    const uint64_t control = core->registers.control;
    return {!(control & FLOATS_OVERFLOW), setup.flushesSubnormals, bool(control & INTEGERS_SATURATE)};
}

// The values alone, of at most CHUNK_LANES lanes of whole bytes. `in` has three entries, null past the last.
void computeValues(const Formula& formula, DType type, void* out, const DType* types, const void** in, int count);
void fillLanes(uint8_t* to, const uint8_t* element, int size, int count);

// Sources that are narrower than the target, as Axpy's may be, are widened first.
void computeLanes(const Call& call, const Formula& formula, const Elements& target, const Elements* sources,
                  int sourceCount, int64_t count);

}  // namespace opsmith
