// The plain numbers of the compute language. codegen/cpp/helpers.py reads this file.

// An integer under 2^64 in magnitude, or a double. Which of the two may depend on the call: floor(1e30) stays a
// double, and 2 ** -1 becomes one. A long double holds either exactly.
struct Number {
    static_assert(std::numeric_limits<long double>::digits >= 64, "long double must hold every 64-bit integer");
    template <typename T>
    Number(T number) : value(number), isInteger(std::numeric_limits<T>::is_integer)
    {}
    template <typename T>
    explicit operator T() const
    {
        return static_cast<T>(value);
    }
    static bool Fits(long double whole) { return std::fabs(whole) <= UINT64_MAX; }
    static Number Integer(long double whole)
    {
        Check(Fits(whole), "an integer is too large for 64 bits; write it as a float");
        Number result(whole + 0); // an integer has no negative zero
        result.isInteger = true;
        return result;
    }
    Number operator-() const { return isInteger ? Integer(-value) : Number(-value); }
    friend Number operator+(Number a, Number b)
    {
        return a.isInteger && b.isInteger ? Integer(a.value + b.value) : Number(double(a) + double(b));
    }
    friend Number operator-(Number a, Number b)
    {
        return a.isInteger && b.isInteger ? Integer(a.value - b.value) : Number(double(a) - double(b));
    }
    friend Number operator*(Number a, Number b)
    {
        return a.isInteger && b.isInteger ? Integer(a.value * b.value) : Number(double(a) * double(b));
    }
    long double value;
    bool isInteger;
};

int64_t AsInteger(Number number)
{
    Check(number.isInteger && INT64_MIN <= number.value && number.value <= INT64_MAX, "expected a 64-bit integer");
    return static_cast<int64_t>(number);
}

double AsDouble(Number number)
{
    return static_cast<double>(number);
}

// The integer part, modulo 2^64.
uint64_t LowBits(Number number)
{
    const auto bits = static_cast<uint64_t>(std::fmod(std::fabs(number.value), std::ldexp(1.0L, 64)));
    return number.value < 0 ? 0 - bits : bits;
}

// A number beside a tensor of integers: truncated and wrapped. NaN gives 0, and an infinity a limit.
uint64_t WrappedInteger(Number number, Number lowest, Number highest)
{
    if (std::isinf(number.value)) {
        return LowBits(number.value < 0 ? lowest : highest);
    }
    return std::isnan(number.value) ? 0 : LowBits(number);
}

// `whole` is `number` rounded. It becomes an integer wherever one can hold it.
Number WholeNumber(Number number, long double whole)
{
    return std::fabs(number.value) < std::ldexp(1.0L, 63) ? Number::Integer(whole) : number;
}

Number RoundedDown(Number number)
{
    return WholeNumber(number, std::floor(number.value));
}

Number RoundedUp(Number number)
{
    return WholeNumber(number, std::ceil(number.value));
}

Number RoundedToZero(Number number)
{
    return WholeNumber(number, std::trunc(number.value));
}

Number RoundedToEven(Number number)
{
    return WholeNumber(number, std::nearbyint(number.value));
}

Number Magnitude(Number number)
{
    return std::signbit(number.value) ? -number : number;
}

int64_t SignOf(Number number)
{
    return number.value > 0 ? 1 : number.value < 0 ? -1 : 0;
}

// Processors and libraries disagree on the sign that they give NaN, so it counts as positive.
bool HasSign(double number)
{
    return std::signbit(number) && !std::isnan(number);
}

double WithSign(double number, double sign)
{
    return HasSign(sign) ? -std::fabs(number) : std::fabs(number);
}

Number Larger(Number a, Number b)
{
    return b.value > a.value ? b : a;
}

Number Smaller(Number a, Number b)
{
    return b.value < a.value ? b : a;
}

// A power of integers is exact if it is an integer that fits, and a double otherwise.
Number RaisedTo(Number base, Number exponent)
{
    const Number inexact = std::pow(AsDouble(base), AsDouble(exponent));
    if (!base.isInteger || !exponent.isInteger || exponent.value < 0) {
        return inexact;
    }
    long double result = 1;
    for (uint64_t bits = LowBits(exponent); bits != 0; bits >>= 1, base.value *= base.value) {
        result *= (bits & 1) != 0 ? base.value : 1;
    }
    return Number::Fits(result) ? Number::Integer(result) : inexact;
}

// Python's divmod: the quotient is rounded down, and the remainder has the divisor's sign.
template <typename T>
std::pair<T, T> DivideDown(T a, T b)
{
    Check(std::fpclassify(b) != FP_ZERO, "division by zero");
    const T rest = std::fmod(a, b);
    const bool isExact = std::fpclassify(rest) == FP_ZERO;
    const bool overshoots = !isExact && (rest < 0) != (b < 0);
    const T quotient = (a - rest) / b - (overshoots ? 1 : 0);
    const T whole = std::floor(quotient) + (quotient - std::floor(quotient) > 0.5 ? 1 : 0);
    return {std::copysign(whole, a / b), isExact ? std::copysign(rest, b) : overshoots ? rest + b : rest};
}

Number QuotientOf(Number a, Number b)
{
    return a.isInteger && b.isInteger ? Number::Integer(DivideDown(a.value, b.value).first) :
                                        Number(DivideDown(AsDouble(a), AsDouble(b)).first);
}

Number RemainderOf(Number a, Number b)
{
    return a.isInteger && b.isInteger ? Number::Integer(DivideDown(a.value, b.value).second) :
                                        Number(DivideDown(AsDouble(a), AsDouble(b)).second);
}

int ShiftCount(Number number, Number count)
{
    Check(number.isInteger && count.isInteger, "only integers can be shifted");
    Check(count.value >= 0, "a shift count is negative");
    return static_cast<int>(Smaller(count, 65));
}

Number ShiftedLeft(Number number, Number count)
{
    return Number::Integer(std::ldexp(number.value, ShiftCount(number, count)));
}

Number ShiftedRight(Number number, Number count)
{
    return Number::Integer(std::floor(std::ldexp(number.value, -ShiftCount(number, count))));
}

// In two's complement, with the sign as a 65th bit.
template <typename Operation>
Number BitByBit(Number a, Number b)
{
    Check(a.isInteger && b.isInteger, "only integers have bits");
    const bool isNegative = Operation()(a.value < 0, b.value < 0) != 0;
    return Number::Integer(Operation()(LowBits(a), LowBits(b)) - (isNegative ? std::ldexp(1.0L, 64) : 0));
}

Number CommonDivisor(Number a, Number b)
{
    Check(a.isInteger && b.isInteger, "only integers have a common divisor");
    return SignOf(b) == 0 ? Magnitude(a) : CommonDivisor(b, RemainderOf(a, b));
}

template <typename T>
Number ListSum(const std::vector<T>& list)
{
    return std::accumulate(list.begin(), list.end(), Number(0), std::plus<Number>());
}

template <typename T>
Number ListProduct(const std::vector<T>& list)
{
    return std::accumulate(list.begin(), list.end(), Number(1), std::multiplies<Number>());
}

template <typename T>
Number ListMax(const std::vector<T>& list)
{
    return std::accumulate(list.begin(), list.end(), Number(At(list, 0)), Larger);
}

template <typename T>
Number ListMin(const std::vector<T>& list)
{
    return std::accumulate(list.begin(), list.end(), Number(At(list, 0)), Smaller);
}

// Stands for a value that `compute:` calls unsupported.
template <typename T>
T Refused(const char* reason)
{
    throw std::invalid_argument(reason);
}
