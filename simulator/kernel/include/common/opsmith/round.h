// Rounding to a float format: the twin of numerics/exact.py, to which a test holds it equal.
#pragma once
#include <stdint.h>

#include "opsmith/dtypes.h"

namespace opsmith {

enum class Rounding : uint8_t { RINT, FLOOR, CEIL, ROUND, TRUNC, ODD, HYBRID };

// What becomes of a value that the format has no room for.
struct Overflow {
    bool saturates = false;
    bool nanToZero = false;
};

template <typename Real>
struct Binary;
template <>
struct Binary<float> {
    using Bits = uint32_t;
    static constexpr int MANTISSA_BITS = 23, BIAS = 127;
};
template <>
struct Binary<double> {
    using Bits = uint64_t;
    static constexpr int MANTISSA_BITS = 52, BIAS = 1023;
};

// Whether a magnitude moves up to the next value, given the bits that are dropped and half a step.
template <Rounding rounding, typename Bits>
constexpr bool roundsAway(Bits dropped, Bits half, bool isOdd, bool negative)
{
    switch (rounding) {
        case Rounding::RINT: return (dropped > half) | ((dropped == half) & isOdd);
        case Rounding::ROUND: return dropped >= half;
        case Rounding::FLOOR: return (dropped != 0) & negative;
        case Rounding::CEIL: return (dropped != 0) & !negative;
        case Rounding::ODD: return (dropped != 0) & !isOdd;
        default: return false;
    }
}

// hifloat8's rounding: to nearest around 1, elsewhere against the source's own low bits.
constexpr bool hybridRoundsAway(double fraction, float magnitude, bool fromHalf)
{
    uint32_t bits = __builtin_bit_cast(uint32_t, magnitude);
    bool halfIsOdd = magnitude < 0x1p-14f ? uint32_t(magnitude * 0x1p24f) & 1 : bits >> 13 & 1;
    double threshold = fromHalf ? (halfIsOdd ? 0.75 : 0.25) : (bits & 0x3FFF) / double(0x4000);
    if (magnitude >= 0x1p-3f && magnitude < 0x1p4f) threshold = 0.5;
    return fraction > 0 && fraction >= threshold && magnitude >= 0x1p-23f;
}

// The code of a value in a format with fewer mantissa bits than Real. It has no branch, so that loops vectorise.
template <Rounding rounding, bool isTapered, typename Real, typename Bits = typename Binary<Real>::Bits>
constexpr Bits encodeFloat(Real value, const FloatFormat& format, Overflow overflow, bool fromHalf = false)
{
    constexpr Bits MANTISSA_BITS = Binary<Real>::MANTISSA_BITS, UNIT = Bits(1) << MANTISSA_BITS;
    constexpr Bits SIGN = ~(~Bits(0) >> 1), INFINITE = SIGN - UNIT;
    const Bits bits = __builtin_bit_cast(Bits, value), magnitude = bits & ~SIGN;
    const Bits largest = format.largestRank, lowest = format.lowestExponent + Binary<Real>::BIAS;
    bool negative = bits >= SIGN;

    const Bits exponent = magnitude < UNIT ? 1 : magnitude >> MANTISSA_BITS;
    const Bits significand = magnitude < UNIT ? magnitude : (magnitude & (UNIT - 1)) | UNIT;
    const Bits binade = exponent > lowest ? exponent - lowest : 0, below = exponent < lowest ? lowest - exponent : 0;
    const Bits listed = binade < Bits(format.binades) ? binade : format.binades;
    const Bits kept = isTapered ? format.taperedBits[listed] : format.mantissaBits;
    const Bits shift = below > kept + 2 ? MANTISSA_BITS + 2 : MANTISSA_BITS - kept + below;
    const Bits whole = significand >> shift, dropped = significand - (whole << shift), half = Bits(1) << (shift - 1);

    auto codeOf = [&](Bits rank) -> Bits {
        rank = rank < largest ? rank : largest;
        return isTapered ? format.codes[rank] : rank;
    };
    Bits rank = whole + (isTapered ? format.rankOffsets[listed] : binade << kept);
    if constexpr (rounding == Rounding::HYBRID) {
        rank += hybridRoundsAway(0.5 * dropped / half, negative ? -value : value, fromHalf);
    } else {
        rank += roundsAway<rounding>(dropped, half, codeOf(rank) & 1, negative);
    }

    // As in IEEE 754, a rounding that points back toward zero stops at the largest value.
    const bool goesOn = rounding == Rounding::FLOOR  ? negative
                        : rounding == Rounding::CEIL ? !negative
                                                     : rounding != Rounding::TRUNC && rounding != Rounding::ODD;
    const bool stops = overflow.saturates | (format.infinity == NO_CODE && format.nan == NO_CODE);
    const Bits beyond = stops ? codeOf(largest) : format.infinity == NO_CODE ? format.nan : format.infinity;
    Bits code = ((rank > largest) & goesOn) | (magnitude == INFINITE) ? beyond : codeOf(rank);

    const bool isNan = (magnitude > INFINITE) | (!format.signBit & negative & (magnitude != 0)) |
                       (!format.hasZero & !overflow.saturates & (magnitude == 0));
    const bool dropsNan = overflow.nanToZero | (format.nan == NO_CODE);
    code = isNan ? (dropsNan ? 0 : Bits(format.nan)) : code;
    negative &= !(isNan & dropsNan) & (format.hasNegativeZero | (code != 0));
    return negative ? code | Bits(format.signBit) : code;
}

}  // namespace opsmith
