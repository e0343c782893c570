// The work buffers of the high-level calls, in bytes, as CANN sizes them.
// Tiling functions are told these figures, and the runtime holds kernels to them.
#pragma once
#include <stdint.h>
#include <string.h>

#include "opsmith/reducer.h"

// A kernel may work out a tiling at compile time, and a host file may be C++11.
#if __cplusplus >= 201402L
#define OPSMITH_CONSTEXPR constexpr
#else
#define OPSMITH_CONSTEXPR inline
#endif

namespace opsmith {
namespace work {

// By __NPU_ARCH__. The last is the first whose calls keep their values in registers.
constexpr int ASCEND310P = 2002, ASCEND910B = 2201, ASCEND950 = 3510;
constexpr int64_t BLOCK = 32, REPEAT = 256, FLOAT = 4, FLOATS_IN_BLOCK = 8, FLOATS_IN_REPEAT = 64;

// A call works in pieces with `least`, and gains nothing from more than `most`.
struct Size {
    int64_t least, most;
};
inline Size exactly(int64_t bytes) { return {bytes, bytes}; }

inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
inline int64_t groupsOf(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }
inline int64_t roundUp(int64_t count, int64_t unit) { return groupsOf(count, unit) * unit; }
inline int64_t floorPowerOfTwo(int64_t count) { return int64_t(1) << (63 - __builtin_clzll(count | 1)); }
// What is left after the first fold of a sum or maximum.
inline int64_t folded(int64_t count) { return floorPowerOfTwo(larger(count - 1, 1)); }

struct Source {
    int64_t rows, columns, typeSize;
    bool isReused;  // the call may overwrite it

    constexpr int64_t count() const { return rows * columns; }
    constexpr int64_t bytes() const { return count() * typeSize; }
    constexpr int64_t perBlock() const { return BLOCK / typeSize; }
    constexpr bool isFloat() const { return typeSize == FLOAT; }
};

// Calls that work lane by lane keep some copies of their source. Those not listed keep none.
struct Copies {
    const char* call;
    int ofHalf, ofFloat, ofReusedFloat;
    bool areFloat;  // each is float32, whatever the source is
};
// clang-format off
constexpr Copies COPIES[] = {
    {"Acos", 6, 2, 2, false},    {"Acosh", 2, 1, 1, false},  {"Asin", 6, 2, 2, false},     {"Asinh", 3, 3, 3, false},
    {"Atan", 12, 5, 5, false},   {"Atanh", 4, 1, 1, false},  {"Axpy", 4, 0, 0, false},     {"Ceil", 2, 1, 1, false},
    {"Cos", 8, 3, 2, false},     {"Cosh", 6, 2, 2, false},   {"Digamma", 16, 7, 6, false}, {"Erf", 8, 3, 3, false},
    {"Erfc", 16, 7, 7, false},   {"Floor", 2, 0, 0, false},  {"Fmod", 8, 1, 1, false},     {"Frac", 4, 0, 0, false},
    {"GeGLU", 4, 0, 0, false},   {"Lgamma", 26, 8, 7, false}, {"ReGlu", 6, 0, 0, false},   {"Sigmoid", 1, 1, 1, false},
    {"Sign", 3, 3, 3, false},    {"Sin", 8, 3, 2, false},    {"Sinh", 4, 1, 1, false},     {"SwiGLU", 6, 0, 0, false},
    {"Tan", 10, 4, 4, false},    {"Tanh", 4, 1, 1, false},   {"Trunc", 2, 1, 1, false},    {"Xor", 1, 1, 1, false},
    {"DropOut", 2, 2, 2, true},  {"Exp", 4, 3, 2, true},     {"Gelu", 3, 3, 3, true},      {"Log2", 1, 0, 0, true},
    {"FasterGelu", 3, 3, 3, true}, {"FasterGeluV2", 3, 3, 3, true},
};
// clang-format on

inline bool isCalled(const char* call, const char* name) { return strcmp(call, name) == 0; }

inline Copies copiesOf(const char* call, int arch)
{
    if (isCalled(call, "Round") && arch == ASCEND310P) return {call, 2, 1, 1, false};
    if (isCalled(call, "Round") && arch == ASCEND910B) return {call, 1, 0, 0, false};
    if (isCalled(call, "Digamma") && arch == ASCEND950) return {call, 4, 0, 0, false};
    for (const Copies& copies : COPIES) {
        if (isCalled(call, copies.call)) return copies;
    }
    return {call, 0, 0, 0, false};
}

inline int countOf(const Copies& copies, const Source& source)
{
    return !source.isFloat() ? copies.ofHalf : source.isReused ? copies.ofReusedFloat : copies.ofFloat;
}

inline Size ofLanewise(const char* call, const Source& source, int arch)
{
    const int64_t lanes = REPEAT / source.typeSize;
    if (strncmp(call, "Clamp", strlen("Clamp")) == 0) return {lanes, larger(source.count(), lanes)};
    if (isCalled(call, "ReGlu") && source.isFloat()) return exactly(REPEAT);
    if (isCalled(call, "Lgamma") && arch == ASCEND950) return exactly(source.count() * FLOAT);
    const Copies copies = copiesOf(call, arch);
    const int64_t count = countOf(copies, source);
    const int64_t most = count * larger(copies.areFloat ? source.count() * FLOAT : source.bytes(), REPEAT);
    if (isCalled(call, "Digamma") && arch == ASCEND950) return exactly(most);
    if (isCalled(call, "Acosh")) return {count * REPEAT, larger(count * source.count(), REPEAT) * source.typeSize};
    return {count * REPEAT, most};
}

// SinCos, and Sin and Cos with RADIAN_REDUCTION.
inline Size ofRadianReduction(const Source& source) { return exactly(2 * FLOAT * roundUp(source.count(), 32) + BLOCK); }

inline int copiesOfPower(int64_t typeSize, bool isInteger, bool hasScalar, int arch)
{
    if (arch == ASCEND950) return isInteger ? 0 : 3 * FLOAT / typeSize;
    if (arch != ASCEND910B && arch != ASCEND310P) return 0;
    if (!isInteger && typeSize != FLOAT) return arch == ASCEND310P ? 16 : 14;
    return (isInteger ? 6 : 4) + (hasScalar ? 1 : 0) + (arch == ASCEND310P ? 1 : 0);
}

inline Size ofPower(const Source& source, bool isInteger, bool hasScalar, int arch)
{
    const int64_t copies = copiesOfPower(source.typeSize, isInteger, hasScalar, arch);
    if (arch == ASCEND950) return exactly(copies * source.bytes());
    const int64_t piece = FLOATS_IN_REPEAT * source.typeSize, extra = isInteger ? 0 : REPEAT;
    return {copies * piece + extra, copies * larger(source.bytes(), piece) + extra};
}

// Reductions.

inline Size ofRowReduction(Reducer reducer, const Source& source)
{
    const int64_t rows = source.rows, columns = source.columns;
    const int64_t kept = rows > 1 ? folded(columns) : floorPowerOfTwo(columns);
    if (reducer >= Reducer::ANY && source.typeSize == 1) return exactly(2 * roundUp(columns, BLOCK) + rows * BLOCK);
    if (source.isReused) return exactly(reducer == Reducer::PRODUCT ? REPEAT : 0);
    switch (reducer) {
        case Reducer::SUM:
        case Reducer::MEAN: return exactly(columns > FLOATS_IN_REPEAT ? rows * kept * FLOAT : 0);
        case Reducer::PRODUCT: return exactly(larger(kept, FLOATS_IN_BLOCK) * FLOAT + rows * BLOCK + REPEAT);
        default: break;
    }
    const int64_t rowBytes = columns * source.typeSize;
    return exactly(rowBytes <= BLOCK ? 0 : rows * (rowBytes < REPEAT ? BLOCK : REPEAT));
}

inline Size ofColumnReduction(Reducer reducer, const Source& source)
{
    const int64_t typeSize = reducer <= Reducer::MEAN ? FLOAT : source.typeSize;
    return exactly(source.isReused ? 0 : folded(source.rows) * roundUp(source.columns * typeSize, BLOCK));
}

inline Size ofSum(int64_t columns, int64_t typeSize)
{
    return exactly(roundUp(groupsOf(columns * typeSize, REPEAT) * typeSize, BLOCK));
}

inline Size ofMean(int64_t columns, int64_t typeSize, int64_t sumSize)
{
    const int64_t widened = sumSize > typeSize ? roundUp(columns, BLOCK / typeSize) * sumSize : 0;
    return exactly(roundUp(groupsOf(columns * sumSize, REPEAT), BLOCK) + widened);
}

inline Size ofXorSum(const Source& source)
{
    return exactly((source.isReused ? 2 : 3) * larger(source.bytes(), REPEAT));
}

inline Size ofBroadcast(const Source& source, int64_t rows, int64_t columns, int arch)
{
    // Single bytes go by way of float16.
    const int64_t typeSize = larger(source.typeSize, 2), perBlock = BLOCK / typeSize;
    const int64_t casts = source.typeSize == 1 ? 2 * (roundUp(source.count(), 16) + roundUp(rows * columns, 16)) : 0;
    if (source.count() == rows * columns || source.count() == 1) return exactly(casts ? casts + BLOCK : 0);
    if (arch != ASCEND910B && arch != ASCEND310P) return exactly(0);
    if (source.columns != 1) return exactly(casts + BLOCK);
    if (arch == ASCEND310P)
        return {casts + BLOCK + groupsOf(columns, 8) * BLOCK, casts + BLOCK + rows * columns * typeSize};
    const int64_t paddedRow = columns % perBlock ? roundUp(columns * typeSize, BLOCK) : 0;
    return {casts + perBlock * (BLOCK + paddedRow), casts + roundUp(rows, 8) * BLOCK + rows * paddedRow};
}

}  // namespace work
}  // namespace opsmith
