// One thread's arithmetic: a single lane of the vector calls' loops, and the functions that those lack.
#include <math.h>

#include "machine/core.h"
#include "machine/elementwise.h"
#include "opsmith/abi/simt.h"

namespace opsmith::simt {

// A thread's functions keep subnormals, and its integers wrap.
uint64_t computeLane(Primitive primitive, DType type, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t result = 0;
    const void* const in[] = {&a, &b, &c};
    compute(primitive, type, {sizeOf(type) == 2 && core && chipMode().saturates}, &result, in, 1);
    return result;
}

uint64_t convertLane(DType source, DType target, Rounding rounding, bool saturates, uint64_t code)
{
    uint64_t result = 0;
    if (source == target && kindOf(source) == Kind::FLOAT) {
        float value;
        convert({source, DType::float32}, &value, &code, 1);
        roundToWhole(rounding, &value, 1);
        convert({DType::float32, target}, &result, &value, 1);
    } else {
        convert({source, target, rounding, {saturates || isInteger(target), saturates}}, &result, &code, 1);
    }
    return result;
}

// Newton's method. It comes from one side, since erf is concave from 0 on.
double inverseErf(double y)
{
    if (!(fabs(y) < 0.5)) return copysign(inverseErfc(1 - fabs(y)), y);
    double x = y / M_2_SQRTPI;
    for (int i = 0; i < 5; ++i) x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
    return copysign(x, y);
}

// The same on the logarithm of erfc, which is concave too.
double inverseErfc(double y)
{
    if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    if (y > 0.5) return y < 1.5 ? inverseErf(1 - y) : -inverseErfc(2 - y);
    double x = sqrt(-log(y));
    for (int i = 0; i < 6; ++i) x += log(erfc(x) / y) * scaledErfc(x) / M_2_SQRTPI;
    return x;
}

double scaledErfc(double x)
{
    if (!(x > 25)) return exp(x * x) * erfc(x);
    double sum = 0, term = 1;
    for (int k = 1; k < 16; k += 2) {
        sum += term;
        term *= -k / (2 * x * x);
    }
    return sum * M_2_SQRTPI / (2 * x);
}

double bessel(int order, double x) { return jn(order, x); }
double besselOfSecondKind(int order, double x) { return yn(order, x); }

// Its power series. Past 100 it is far beyond float32.
double modifiedBessel(int order, double x)
{
    if (!(fabs(x) < 100)) return (order ? x : fabs(x)) * INFINITY;
    double sum = 0, term = order ? x / 2 : 1;
    for (int k = 1; sum + term != sum; ++k) {
        sum += term;
        term *= x * x / (4 * k * (k + order));
    }
    return order ? copysign(sum, x) : sum;
}

// The argument is reduced exactly, so whole and half turns give exact zeros.
double sinOfHalfTurns(double x)
{
    const double rest = remainder(x, 2), folded = fabs(rest) > 0.5 ? copysign(1, rest) - rest : rest;
    return folded == 0 ? copysign(0, x) : sin(M_PI * folded);
}

double cosOfHalfTurns(double x) { return sin(M_PI * (0.5 - fabs(remainder(x, 2)))); }

}  // namespace opsmith::simt
