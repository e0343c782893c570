// The high-level calls.
#pragma once
#include <initializer_list>

#include "opsmith/abi/vector.h"
#include "opsmith/reducer.h"

namespace opsmith::library {

// What they all have.
struct Request {
    const char* name;
    const View* work;  // null: the free end of the unified buffer
    bool reusesSource;
    Site site;
};

// Mathematics. `isPrecise` is set by a config that picks the slower algorithm.
void lanewise(const Request& request, const Lanewise& instruction, bool isPrecise = false);

// The calls that are more than one primitive.
enum class Composite : uint8_t {
    FAST_GELU,
    FAST_GELU_V2,
    GELU_GATE,
    RELU_GATE,
    SWISH_GATE,
    AXPY,
    CLAMP,
    WHERE,
    IS_NAN,
    IS_INF,
    IS_FINITE,
    NOT,
    AND,
    OR,
    XOR,
};
void composite(const Request& request, Composite formula, int64_t count, const Operand& target,
               std::initializer_list<Operand> sources);
void sinCos(const Request& request, const Operand& sines, const View& cosines, const View& source, int64_t count);

// `source.pitch` is that of rows that are not padded to whole blocks.
void reducePattern(const Request& request, Reducer reducer, const View& target, const Matrix& source, int axis,
                   bool isPadded);
void sumRows(const Request& request, Reducer reducer, const View& target, const Matrix& source, DType sumType);
void xorSum(const Request& request, const View& target, const Operand& a, const View& b, int64_t count);

constexpr int MAX_BROADCAST_RANK = 9;
void broadcast(const Request& request, const Operand& target, const View& source, int64_t rank,
               const uint32_t* targetShape, const uint32_t* sourceShape);

// For the rules that only compare arguments.
void refuseArgument(const Request& request, const char* takes);

}  // namespace opsmith::library
