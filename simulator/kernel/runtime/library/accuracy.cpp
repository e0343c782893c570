#include "accuracy.h"

#include <math.h>

#include <array>

#include "machine/functions.h"
#include "routine.h"

namespace opsmith::library {
namespace {

// The sizes that the reference allows an argument.
struct Range {
    const char* text = nullptr;  // null: any
    float least = 0, most = INFINITY;
    bool takesNegative = true;
    int argument = 0;
};

Range rangeOf(Primitive primitive, bool isPrecise)
{
    const bool roundsThroughInt32 = chipArch() == work::ASCEND310P;
    switch (primitive) {
        case Primitive::sin:
        case Primitive::cos:
        case Primitive::tan:
        case Primitive::arcsinh: return isPrecise ? Range{} : Range{"from -65,504 to 65,504", 0, 65504};
        case Primitive::arcsin:
        case Primitive::arccos: return {"from -1 to 1", 0, 1};
        case Primitive::arccosh: return {"from 1 to 65,504", 1, 65504, false};
        case Primitive::arctanh: return {"between 0.001 and 0.99 in size", 0.001f, 0.99f};
        case Primitive::floor:
        case Primitive::ceil:
        case Primitive::trunc:
        case Primitive::frac:
        case Primitive::fmod: return roundsThroughInt32 ? Range{"up to 2^31 in size", 0, 0x1p31f} : Range{};
        case Primitive::power:
            return roundsThroughInt32 ? Range{"up to 2^31 in size as exponents", 0, 0x1p31f, true, 1} : Range{};
        default: return {};
    }
}

// The usual algorithm in float32, for the functions where it cancels.
struct Algorithm {
    const char* text = nullptr;
    float (*compute)(float, float);
};

float roundedExp(float x) { return ::exp(double(x)); }
float roundedLog(float x) { return log(double(x)); }

float chipFmod(float x, float y)
{
    const float quotient = truncf(x / y);
    if (worksInRegisters()) return isfinite(x) && isinf(y) ? x : fmaf(quotient, -y, x);
    const volatile float product = quotient * y;  // rounded before the subtraction
    return x - product;
}

float chipTanh(float x, float)
{
    const float power = roundedExp(2 * std::clamp(x, -8.8f, 8.8f));
    return (power - 1) / (power + 1);
}

float chipSinh(float x, float) { return roundedExp(x - float(M_LN2)) - roundedExp(-x - float(M_LN2)); }
float chipAsinh(float x, float) { return copysignf(roundedLog(fabsf(x) + sqrtf(x * x + 1)), x); }

Algorithm algorithmOf(Primitive primitive)
{
    switch (primitive) {
        case Primitive::fmod: return {"x - trunc(x / y) * y", chipFmod};
        case Primitive::tanh: return {"(e^2x - 1) / (e^2x + 1)", chipTanh};
        case Primitive::sinh: return {"(e^x - e^-x) / 2", chipSinh};
        case Primitive::arcsinh: return {"ln(x + sqrt(x^2 + 1))", chipAsinh};
        default: return {};
    }
}

using Arguments = std::array<float, 2>;

// Lanes with junk or a NaN say nothing about the kernel's data.
std::vector<Arguments> argumentsOf(const Elements* sources, int sourceCount, int64_t count)
{
    std::vector<Arguments> lanes(count);
    for (int argument = 0; argument < sourceCount; ++argument) {
        const Elements& source = sources[argument];
        const int size = sizeOf(source.type), step = source.isScalar ? 0 : 1;
        for (int64_t first = 0; first < count; first += CHUNK_LANES) {
            const int chunk = std::min<int64_t>(count - first, CHUNK_LANES);
            const Bytes from = source.bytes + first * step * size;
            float values[CHUNK_LANES];
            convert({source.type, DType::float32}, values, from.data, step ? chunk : 1);
            const bool isJunky = step && hasJunk(from, chunk * size);
            for (int i = 0; i < chunk; ++i)
                lanes[first + i][argument] = isJunky && hasJunk(from + i * size, size) ? NAN : values[i * step];
        }
    }
    auto isUnknown = [](const Arguments& lane) { return isnan(lane[0]) || isnan(lane[1]); };
    lanes.erase(std::remove_if(lanes.begin(), lanes.end(), isUnknown), lanes.end());
    return lanes;
}

bool checkRange(const Call& call, const Range& range, const std::vector<Arguments>& lanes)
{
    for (const Arguments& lane : lanes) {
        const float x = lane[range.argument], size = range.takesNegative ? fabsf(x) : x;
        if (size >= range.least && size <= range.most) continue;
        fault("outside_range", call.site,
              "%s is given %g, but on %s it is right only for values %s; the simulator gives the true function. "
              "Bring the values into that range, or Select another result for them",
              call.name, x, setup.family.c_str(), range.text);
        return false;
    }
    return true;
}

// As compare.py in simulator/testing, with the call's results for an output.
struct Tolerance {
    double relative, absolute, cap;
};
constexpr double ORDINARY_SCALE = 0.25, SHARE_THAT_MAY_MISS = 0.01;

Tolerance toleranceFor(DType type, const std::vector<double>& expected)
{
    double squares = 0;
    int64_t finite = 0;
    for (double value : expected) {
        if (isfinite(value)) {
            squares += value * value;
            ++finite;
        }
    }
    const double scale = squares ? std::min(sqrt(squares / finite) / ORDINARY_SCALE, 1.0) : 1;
    if (type == DType::float32) return {0x1p-10, 0x1p-16 * scale, 0.01 * scale};
    return {0x1p-9, std::max(0x1p-9 * scale, 0x1p-24), std::max(0.1 * scale, 0x1p-24)};
}

void checkAlgorithm(const Call& call, Primitive primitive, DType type, const std::vector<Arguments>& lanes)
{
    // The others cancel only near 0, and from here on they are within the relative tolerance.
    constexpr float SMALL = 0x1p-12f;
    auto isSuspect = [&](const Arguments& lane) { return primitive == Primitive::fmod || fabsf(lane[0]) < SMALL; };
    if (std::none_of(lanes.begin(), lanes.end(), isSuspect)) return;

    const Algorithm algorithm = algorithmOf(primitive);
    const UnaryFunction unary = unaryFunction(primitive);
    std::vector<double> expected;
    for (const auto& [x, y] : lanes) expected.push_back(unary ? unary(x) : binaryFunction(primitive)(x, y));
    const Tolerance tolerance = toleranceFor(type, expected);
    size_t misses = 0, worst = 0;
    double worstError = 0;
    for (size_t i = 0; i < lanes.size(); ++i) {
        if (!isSuspect(lanes[i])) continue;
        const double given = algorithm.compute(lanes[i][0], lanes[i][1]);
        const double error = isnan(given) != isnan(expected[i]) ? INFINITY : fabs(given - expected[i]);
        if (!(error > tolerance.absolute + tolerance.relative * fmax(fabs(expected[i]), 0))) continue;
        ++misses;
        if (error > worstError) {
            worstError = error;
            worst = i;
        }
    }
    if (misses <= SHARE_THAT_MAY_MISS * lanes.size() && worstError <= tolerance.cap) return;
    const auto [x, y] = lanes[worst];
    fault("inexact_algorithm", call.site,
          "on %s, %s is %s in float32, which gives %g for %s, not the true %g that the simulator gives; "
          "{n:%zu} of these {n:%zu} results would miss the tolerance of opsmith test",
          setup.family.c_str(), call.name, algorithm.text, algorithm.compute(x, y),
          (unary ? text("%g", x) : text("%g and %g", x, y)).c_str(), expected[worst], misses, lanes.size());
}

}  // namespace

void checkAccuracy(const Call& call, Primitive primitive, bool isPrecise, const Elements* sources, int sourceCount,
                   int64_t count)
{
    const DType type = sources[0].type;
    const Range range = rangeOf(primitive, isPrecise);
    const bool cancels = !isPrecise && algorithmOf(primitive).text;
    if (kindOf(type) != Kind::FLOAT || (!range.text && !cancels)) return;
    const std::vector<Arguments> lanes = argumentsOf(sources, sourceCount, count);
    if (range.text && !checkRange(call, range, lanes)) return;
    if (cancels) checkAlgorithm(call, primitive, type, lanes);
}

}  // namespace opsmith::library
