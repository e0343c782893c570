#include "functions.h"

#include <math.h>

namespace opsmith {

static double digamma(double x)
{
    if (x == 0) return copysign(INFINITY, -x);
    if (x < 0) return x == floor(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * (x - round(x)));
    // The recurrence takes x to where the asymptotic series is exact to the last bit.
    long double y = x, steps = 0;
    for (; y < 16; ++y) steps += 1 / y;
    constexpr long double TERMS[] = {1.0L / 12,  -691.0L / 32760, 1.0L / 132, -1.0L / 240,
                                     1.0L / 252, -1.0L / 120,     1.0L / 12};
    long double series = 0;
    for (long double term : TERMS) series = (series + term) / (y * y);
    return logl(y) - 0.5L / y - series - steps;
}

static double swish(double x, double beta) { return x / (1 + exp(-beta * x)); }

UnaryFunction unaryFunction(Primitive primitive)
{
    switch (primitive) {
        case Primitive::exp: return exp;
        case Primitive::log: return log;
        case Primitive::log2: return log2;
        case Primitive::log10: return log10;
        case Primitive::sin: return sin;
        case Primitive::cos: return cos;
        case Primitive::tan: return tan;
        case Primitive::sinh: return sinh;
        case Primitive::cosh: return cosh;
        case Primitive::tanh: return tanh;
        case Primitive::arcsin: return asin;
        case Primitive::arccos: return acos;
        case Primitive::arctan: return atan;
        case Primitive::arcsinh: return asinh;
        case Primitive::arccosh: return acosh;
        case Primitive::arctanh: return atanh;
        case Primitive::erf: return erf;
        case Primitive::erfc: return erfc;
        case Primitive::gammaln: return [](double x) { return isinf(x) ? x : lgamma(x); };
        case Primitive::digamma: return digamma;
        case Primitive::sigmoid: return [](double x) { return 1 / (1 + exp(-x)); };
        case Primitive::silu: return [](double x) { return swish(x, 1); };
        case Primitive::gelu:
            return [](double x) { return x / (1 + exp(-sqrt(8 / M_PI) * (x + 0.044715 * x * x * x))); };
        default: return nullptr;
    }
}

BinaryFunction binaryFunction(Primitive primitive)
{
    switch (primitive) {
        case Primitive::power: return pow;
        case Primitive::fmod: return fmod;
        case Primitive::hypot: return hypot;
        case Primitive::swish: return swish;
        default: return nullptr;
    }
}

}  // namespace opsmith
