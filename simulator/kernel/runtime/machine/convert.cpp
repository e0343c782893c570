#include "convert.h"

#include <string.h>

#ifdef __F16C__
#include <immintrin.h>
#endif

namespace opsmith {
namespace {

template <typename Real, typename Bits = typename Binary<Real>::Bits>
Real quietened(Real value)
{
    constexpr Bits SIGN = ~(~Bits(0) >> 1), NAN_CODE = __builtin_bit_cast(Bits, Real(__builtin_nan("")));
    return value == value ? value : __builtin_bit_cast(Real, (__builtin_bit_cast(Bits, value) & SIGN) | NAN_CODE);
}

template <typename To, typename From>
void castEach(To* out, const void* in, int count)
{
#pragma GCC ivdep
    for (int i = 0; i < count; ++i) out[i] = To(static_cast<const From*>(in)[i]);
}

template <typename To>
void loadIntegers(DType type, To* out, const void* in, int count)
{
    switch (type) {
        case DType::int4:
            for (int i = 0; i < count; ++i) out[i] = int8_t(static_cast<const uint8_t*>(in)[i] << 4) >> 4;
            return;
        case DType::int8: return castEach<To, int8_t>(out, in, count);
        case DType::int16: return castEach<To, int16_t>(out, in, count);
        case DType::uint16: return castEach<To, uint16_t>(out, in, count);
        case DType::int32: return castEach<To, int32_t>(out, in, count);
        case DType::uint32: return castEach<To, uint32_t>(out, in, count);
        case DType::int64: return castEach<To, int64_t>(out, in, count);
        case DType::uint64: return castEach<To, uint64_t>(out, in, count);
        default: return castEach<To, uint8_t>(out, in, count);
    }
}

template <typename Code>
void storeCodes(DType type, void* out, const Code* codes, int count)
{
    switch (sizeOf(type)) {
        case 8: return castEach<uint64_t, Code>(static_cast<uint64_t*>(out), codes, count);
        case 4: return castEach<uint32_t, Code>(static_cast<uint32_t*>(out), codes, count);
        case 2: return castEach<uint16_t, Code>(static_cast<uint16_t*>(out), codes, count);
    }
    const uint8_t mask = (1 << bitsOf(type)) - 1;
    for (int i = 0; i < count; ++i) static_cast<uint8_t*>(out)[i] = codes[i] & mask;
}

// The value of each code of a narrow float.
const float* valueTable(DType type)
{
    static float* tables[DTYPE_CODES];
    float*& table = tables[int(type)];
    if (table) return table;
    const FloatFormat& format = formatOf(type);
    const int codes = 1 << (8 * sizeOf(type)), positives = format.signBit ? format.signBit : codes;
    table = new float[codes];
    for (int code = 0; code < codes; ++code) table[code] = __builtin_nanf("");
    int binade = 0;
    for (uint32_t rank = format.hasZero ? 0 : 1; rank <= format.largestRank; ++rank) {
        auto kept = [&](int at) { return format.codes ? format.taperedBits[at] : format.mantissaBits; };
        auto offset = [&](int at) { return format.codes ? format.rankOffsets[at] : at << format.mantissaBits; };
        if (binade + 1 < format.binades && rank >= offset(binade + 1) + (1U << kept(binade + 1))) ++binade;
        const int stepExponent = format.lowestExponent + binade - int(kept(binade));
        table[format.codes ? format.codes[rank] : rank] = __builtin_ldexp(rank - offset(binade), stepExponent);
    }
    if (format.infinity != NO_CODE) table[format.infinity] = __builtin_inff();
    for (int code = 0; format.signBit && code < positives; ++code) table[positives + code] = -table[code];
    if (format.nan != NO_CODE) table[format.nan] = __builtin_nanf("");
    return table;
}

template <typename Visit>
void withRounding(Rounding rounding, Visit visit)
{
    switch (rounding) {
        case Rounding::FLOOR: return visit.template operator()<Rounding::FLOOR>();
        case Rounding::CEIL: return visit.template operator()<Rounding::CEIL>();
        case Rounding::ROUND: return visit.template operator()<Rounding::ROUND>();
        case Rounding::TRUNC: return visit.template operator()<Rounding::TRUNC>();
        case Rounding::ODD: return visit.template operator()<Rounding::ODD>();
        default: return visit.template operator()<Rounding::RINT>();
    }
}

// A 64-bit integer may have more bits than a double.
double toDouble(int64_t code, bool isSigned, Rounding rounding)
{
    const bool negative = isSigned && code < 0;
    const uint64_t magnitude = negative ? -uint64_t(code) : code;
    const int excess = 64 - __builtin_clzll(magnitude | 1) - (Binary<double>::MANTISSA_BITS + 1);
    double value = magnitude;
    if (excess > 0) {
        withRounding(rounding, [&]<Rounding mode>() {
            const uint64_t whole = magnitude >> excess, dropped = magnitude - (whole << excess), step = 1 << excess;
            value = double(whole + roundsAway<mode>(dropped, step / 2, whole & 1, negative)) * step;
        });
    }
    return negative ? -value : value;
}

template <typename Real>
void toWhole(Rounding rounding, Real* values, int count)
{
    auto each = [&](auto function) {
        for (int i = 0; i < count; ++i) values[i] = function(values[i]);
    };
    // From here up every value is whole, so adding it rounds to the nearest whole number.
    constexpr Real WHOLE = typename Binary<Real>::Bits(1) << Binary<Real>::MANTISSA_BITS;
    withRounding(rounding, [&]<Rounding mode>() {
        each([](Real value) {
            const bool negative = value < 0;
            const Real magnitude = negative ? -value : value, nearest = magnitude + WHOLE - WHOLE;
            const Real whole = nearest > magnitude ? nearest - 1 : nearest;
            const bool isOdd = whole / 2 + WHOLE - WHOLE != whole / 2;
            const Real rounded = roundsAway<mode>(magnitude - whole, Real(0.5), isOdd, negative) ? whole + 1 : whole;
            return magnitude < WHOLE && magnitude > 0 ? (negative ? -rounded : rounded) : value;
        });
    });
}

struct Range {
    int64_t min;
    uint64_t max;
};

Range rangeOf(DType type)
{
    const uint64_t all = ~0ULL >> (64 - bitsOf(type));
    return kindOf(type) == Kind::INT ? Range{-int64_t(all >> 1) - 1, all >> 1} : Range{0, all};
}

template <typename Real>
void toInteger(const CastStep& step, void* out, Real* values, int count)
{
    toWhole(step.rounding, values, count);
    const Range range = rangeOf(step.target);
    // Unlike the largest value, the one after it is a power of two, which Real holds exactly.
    const Real low = range.min, past = 2 * Real(range.max / 2 + 1);
    if (step.overflow.saturates && range.max <= INT32_MAX) {
        int32_t codes[CHUNK_LANES];
        const int32_t max = range.max;
        for (int i = 0; i < count; ++i) {
            const Real value = values[i] < low ? low : values[i];
            const int32_t inRange = value < past ? value : 0;
            codes[i] = value >= past ? max : inRange;
        }
        return storeCodes(step.target, out, codes, count);
    }
    uint64_t codes[CHUNK_LANES];
    for (int i = 0; i < count; ++i) {
        const double value = values[i], magnitude = __builtin_fabs(value);
        const bool clamps = step.overflow.saturates || magnitude == __builtin_inf();
        if (value != value || (clamps && (value < low || value >= past))) {
            codes[i] = value != value ? 0 : value < low ? range.min : range.max;
        } else {
            const uint64_t wrapped = magnitude < 0x1p64 ? magnitude : __builtin_fmod(magnitude, 0x1p64);
            codes[i] = value < 0 ? -wrapped : wrapped;
        }
    }
    storeCodes(step.target, out, codes, count);
}

// To a format that holds every value of Real.
template <typename To, typename Real>
void widen(const CastStep& step, To* out, const Real* values, int count)
{
    constexpr To INFINITE = __builtin_inf(), LARGEST = sizeof(To) == sizeof(float) ? __FLT_MAX__ : __DBL_MAX__;
    for (int i = 0; i < count; ++i) out[i] = quietened(To(values[i]));
    for (int i = 0; (step.overflow.saturates || step.overflow.nanToZero) && i < count; ++i) {
        if (out[i] != out[i] && step.overflow.nanToZero) out[i] = 0;
        if (__builtin_fabs(out[i]) == INFINITE && step.overflow.saturates) out[i] = out[i] < 0 ? -LARGEST : LARGEST;
    }
}

// The two conversions that every float16 and bfloat16 call ends with. Returns how many elements it has done.
int narrowQuickly(const CastStep& step, uint16_t* out, const float* values, int count)
{
    if (step.rounding != Rounding::RINT || step.overflow.saturates || step.overflow.nanToZero) return 0;
    if (step.target == DType::bfloat16) {
#pragma GCC ivdep
        for (int i = 0; i < count; ++i) {
            const uint32_t bits = __builtin_bit_cast(uint32_t, quietened(values[i]));
            out[i] = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
        }
        return count;
    }
    int done = 0;
#ifdef __F16C__
    for (; step.target == DType::float16 && done + 8 <= count; done += 8) {
        __m256 given = _mm256_loadu_ps(values + done);
        const __m256 payload = _mm256_castsi256_ps(_mm256_set1_epi32(0x7FFFFF)),
                     nan = _mm256_set1_ps(__builtin_nanf(""));
        const __m256 quiet = _mm256_or_ps(_mm256_andnot_ps(payload, given), nan);
        given = _mm256_blendv_ps(given, quiet, _mm256_cmp_ps(given, given, _CMP_UNORD_Q));
        _mm_storeu_si128((__m128i*)(out + done), _mm256_cvtps_ph(given, _MM_FROUND_TO_NEAREST_INT));
    }
#endif
    return done;
}

template <typename Real>
void toFloat(const CastStep& step, void* out, const Real* values, int count)
{
    const FloatFormat format = formatOf(step.target);
    const Overflow overflow = step.overflow;
    typename Binary<Real>::Bits codes[CHUNK_LANES];
    if (step.rounding == Rounding::HYBRID && format.codes) {
        const bool fromHalf = step.source == DType::float16;
        for (int i = 0; i < count; ++i)
            codes[i] = encodeFloat<Rounding::HYBRID, true>(values[i], format, overflow, fromHalf);
    } else {
        withRounding(step.rounding, [&]<Rounding mode>() {
            if (format.codes) {
                for (int i = 0; i < count; ++i) codes[i] = encodeFloat<mode, true>(values[i], format, overflow);
            } else {
                for (int i = 0; i < count; ++i) codes[i] = encodeFloat<mode, false>(values[i], format, overflow);
            }
        });
    }
    storeCodes(step.target, out, codes, count);
}

void narrow(const CastStep& step, void* out, const float* values, int count)
{
    const int done = narrowQuickly(step, static_cast<uint16_t*>(out), values, count);
    if (done < count) toFloat(step, static_cast<uint16_t*>(out) + done, values + done, count - done);
}

template <typename Real>
void encode(const CastStep& step, void* out, Real* values, int count)
{
    if (step.target == DType::boolean) {
        for (int i = 0; i < count; ++i) static_cast<uint8_t*>(out)[i] = values[i] != 0;
    } else if (isInteger(step.target)) {
        toInteger(step, out, values, count);
    } else if (step.target == DType::float64) {
        widen(step, static_cast<double*>(out), values, count);
    } else if constexpr (sizeof(Real) == sizeof(double)) {
        toFloat(step, out, values, count);
    } else if (step.target == DType::float32) {
        widen(step, static_cast<float*>(out), values, count);
    } else {
        narrow(step, out, values, count);
    }
}

void betweenIntegers(const CastStep& step, void* out, const void* in, int count)
{
    int64_t values[CHUNK_LANES];
    loadIntegers(step.source, values, in, count);
    const Range range = rangeOf(step.target);
    if (step.overflow.saturates && step.source == DType::uint64) {
        for (int i = 0; i < count; ++i) values[i] = uint64_t(values[i]) > range.max ? range.max : values[i];
    } else if (step.overflow.saturates) {
        const int64_t min = range.min, max = range.max < INT64_MAX ? range.max : INT64_MAX;
        for (int i = 0; i < count; ++i) values[i] = values[i] < min ? min : values[i] > max ? max : values[i];
    }
    storeCodes(step.target, out, values, count);
}

}  // namespace

void decodeFloats(DType type, float* out, const void* in, int count)
{
    const auto* halves = static_cast<const uint16_t*>(in);
    int done = 0;
    switch (type) {
        case DType::float32: memcpy(out, in, count * sizeof(float)); return;
        case DType::bfloat16:
            for (int i = 0; i < count; ++i) out[i] = __builtin_bit_cast(float, uint32_t(halves[i]) << 16);
            return;
        case DType::float16:
#ifdef __F16C__
            for (; done + 8 <= count; done += 8) {
                _mm256_storeu_ps(out + done, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i*)(halves + done))));
            }
            for (; done < count; ++done) out[done] = _cvtsh_ss(halves[done]);
#else
            for (const float* table = valueTable(type); done < count; ++done) out[done] = table[halves[done]];
#endif
            return;
        default:
            if (kindOf(type) != Kind::FLOAT) return loadIntegers(type, out, in, count);
            for (const float* table = valueTable(type); done < count; ++done) {
                out[done] = table[static_cast<const uint8_t*>(in)[done]];
            }
    }
}

void roundToWhole(Rounding rounding, float* values, int count) { toWhole(rounding, values, count); }

void convert(const CastStep& step, void* out, const void* in, int count)
{
    const DType source = step.source, target = step.target;
    if (source == DType::float32 && (target == DType::float16 || target == DType::bfloat16))
        return narrow(step, out, static_cast<const float*>(in), count);
    if (partOf(source) != source || partOf(target) != target) {
        const CastStep parts = {partOf(source), partOf(target), step.rounding, step.overflow};
        if (kindOf(source) != kindOf(target)) {
            memset(out, 0, count * sizeOf(target));
            return;
        }
        convert(parts, out, in, count);
        return convert(parts, (char*)out + count * sizeOf(parts.target), (const char*)in + count * sizeOf(parts.source),
                       count);
    }
    const bool fromInteger = kindOf(source) != Kind::FLOAT;
    if (fromInteger && isInteger(target)) return betweenIntegers(step, out, in, count);

    // The processor's own conversion of an integer rounds to nearest.
    const bool isNative = fromInteger && target == DType::float32 && step.rounding == Rounding::RINT;
    // float8_e8m0 starts one binade below float.
    if ((isNative || bitsOf(source) <= (fromInteger ? 16 : 32)) && target != DType::float8_e8m0) {
        float values[CHUNK_LANES];
        decodeFloats(source, values, in, count);
        return encode(step, out, values, count);
    }
    double values[CHUNK_LANES];
    if (source == DType::float64) {
        memcpy(values, in, count * sizeof(double));
    } else if (fromInteger && bitsOf(source) == 64) {
        // Rounding to odd leaves a second, coarser rounding with the result of a single one.
        const Rounding first = target == DType::float64 ? step.rounding : Rounding::ODD;
        for (int i = 0; i < count; ++i)
            values[i] = toDouble(static_cast<const int64_t*>(in)[i], source == DType::int64, first);
    } else if (fromInteger) {
        loadIntegers(source, values, in, count);
    } else {
        float floats[CHUNK_LANES];
        decodeFloats(source, floats, in, count);
        castEach<double, float>(values, floats, count);
    }
    encode(step, out, values, count);
}

void convertEmulated(const CastStep& step, void* out, const double* in, int count)
{
    const FloatFormat& format = formatOf(step.target);
    const double normal = __builtin_ldexp(1, format.lowestExponent);
    double read[CHUNK_LANES];
    for (int i = 0; i < count; ++i) {
        const double magnitude = __builtin_fabs(in[i]);
        // The binade below the normal range keeps its mantissa but loses its leading 1.
        read[i] = magnitude < normal / 2 ? 0
                  : magnitude < normal   ? __builtin_copysign(2 * magnitude - normal, in[i])
                                         : in[i];
        // Only the top of a NaN's payload is looked at; with none there, it passes for infinity.
        if (in[i] != in[i] && step.target == DType::float32) {
            read[i] = __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, in[i]) >> 29 << 29);
        }
    }
    toFloat(step, out, read, count);
    const uint64_t nan = format.infinity + 1;
    for (int i = 0; !step.overflow.nanToZero && i < count; ++i) {
        if (read[i] != read[i]) storeCodes(step.target, (char*)out + i * sizeOf(step.target), &nan, 1);
    }
}

}  // namespace opsmith
