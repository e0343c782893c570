// Conversions between dtypes, on arrays. An element narrower than a byte takes a whole one here.
#pragma once
#include "opsmith/round.h"

namespace opsmith {

// The most elements that one call of convert or compute takes.
constexpr int CHUNK_LANES = 512;

// Between integers, a step that does not saturate keeps the low bits.
struct CastStep {
    DType source, target;
    Rounding rounding = Rounding::RINT;
    Overflow overflow = {};
};

constexpr int bitsOf(DType type) { return DTYPES[int(type)].bits; }
constexpr int sizeOf(DType type) { return (bitsOf(type) + 7) / 8; }
constexpr Kind kindOf(DType type) { return DTYPES[int(type)].kind; }
constexpr const char* nameOf(DType type) { return DTYPES[int(type)].name; }
constexpr bool isInteger(DType type) { return kindOf(type) == Kind::INT || kindOf(type) == Kind::UINT; }
// The dtype of each half of a complex number; any other dtype is its own part.
constexpr DType partOf(DType type)
{
    return type == DType::complex32 ? DType::float16 : type == DType::complex64 ? DType::float32 : type;
}

// Calls `visit` with an unsigned integer of 1, 2, 4 or 8 bytes.
template <typename Visit>
void withSize(int size, Visit visit)
{
    switch (size) {
        case 1: return visit(uint8_t());
        case 2: return visit(uint16_t());
        case 4: return visit(uint32_t());
        default: return visit(uint64_t());
    }
}

// `out` may be `in`, or start before it if the elements do not grow.
void convert(const CastStep& step, void* out, const void* in, int count);
// For the dtypes whose every value a float holds. Unlike convert, it keeps the payload of a NaN.
void decodeFloats(DType type, float* out, const void* in, int count);
void roundToWhole(Rounding rounding, float* values, int count);
// ascend950 converts from float64 by moving bit fields, which mishandles the bottom of the range.
void convertEmulated(const CastStep& step, void* out, const double* in, int count);

}  // namespace opsmith
