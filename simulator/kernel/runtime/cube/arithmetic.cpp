#include "arithmetic.h"

#include <float.h>
#include <math.h>

#include "machine/support.h"
#include "unit.h"

namespace opsmith::cube {
namespace {

constexpr int64_t SCALED_ELEMENTS = 32;

// Products are added in float32 this many at a time, and then to the sum. So many products of int8 are still exact.
constexpr int64_t DEPTH_STEP = 128;
// The sums that are kept in the processor's registers.
#ifdef __AVX512F__
constexpr int LANES = 16, TILE_ROWS = 8;
#else
constexpr int LANES = 8, TILE_ROWS = 6;
#endif
constexpr int TILE_COLUMNS = 2 * LANES;
using Lanes = float __attribute__((vector_size(LANES * sizeof(float))));

struct Tile {
    Lanes sums[TILE_ROWS][2];
};

// `panel` holds TILE_COLUMNS of each row of the right factor.
[[gnu::noinline]] void multiplyTile(Tile& tile, const float* const* rows, const Lanes* panel, int64_t depth)
{
    Lanes sums[TILE_ROWS][2] = {};
    for (int64_t k = 0; k < depth; ++k) {
        const Lanes low = panel[2 * k], high = panel[2 * k + 1];
#pragma GCC unroll 8
        for (int i = 0; i < TILE_ROWS; ++i) {
            sums[i][0] += rows[i][k] * low;
            sums[i][1] += rows[i][k] * high;
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; ++i) {
        tile.sums[i][0] = sums[i][0];
        tile.sums[i][1] = sums[i][1];
    }
}

void addTo(float* __restrict sums, const float* __restrict terms, int64_t count)
{
    for (int64_t i = 0; i < count; ++i) sums[i] += terms[i];
}

void addTo(int32_t* __restrict sums, const float* __restrict terms, int64_t count)
{
    for (int64_t i = 0; i < count; ++i)
        sums[i] = std::clamp<int64_t>(int64_t(sums[i]) + int32_t(terms[i]), INT32_MIN, INT32_MAX);
}

template <typename Sum>
void addProduct(Matrix& sums, const Matrix& left, const Matrix& right)
{
    Lanes panel[2 * DEPTH_STEP] = {};
    Tile tile;
    for (int64_t first = 0; first < left.columns; first += DEPTH_STEP) {
        const int64_t depth = std::min(DEPTH_STEP, left.columns - first);
        for (int64_t column = 0; column < sums.columns; column += TILE_COLUMNS) {
            const int64_t width = std::min<int64_t>(TILE_COLUMNS, sums.columns - column);
            for (int64_t k = 0; k < depth; ++k)
                memcpy(&panel[2 * k], right.row<float>(first + k) + column, width * sizeof(float));
            for (int64_t row = 0; row < sums.rows; row += TILE_ROWS) {
                const float* rows[TILE_ROWS];
                for (int i = 0; i < TILE_ROWS; ++i) rows[i] = left.row<float>(std::min(row + i, sums.rows - 1)) + first;
                multiplyTile(tile, rows, panel, depth);
                for (int i = 0; i < TILE_ROWS && row + i < sums.rows; ++i) {
                    Sum* to = sums.row<Sum>(row + i) + column;
                    const float* terms = reinterpret_cast<float*>(tile.sums[i]);
                    if (width == TILE_COLUMNS) {
                        addTo(to, terms, TILE_COLUMNS);
                    } else {
                        addTo(to, terms, width);
                    }
                }
            }
        }
    }
}

// The junk in each row of `factor`. An integer's does no harm if all that it is multiplied by is zero; a float's may
// be NaN. `other` has a row for each column of `factor`.
std::vector<Origin> junkByRow(const Matrix& factor, const Matrix& other, bool isInteger)
{
    std::vector<Origin> found(factor.rows);
    for (int64_t k = 0; k < factor.columns; ++k) {
        bool matters = !isInteger;
        for (int64_t j = 0; j < other.columns && !matters; ++j) matters = other.row<float>(k)[j] || other.junkAt(k, j);
        for (int64_t i = 0; i < factor.rows && matters; ++i) found[i] = found[i] ? found[i] : factor.junkAt(i, k);
    }
    return found;
}

void spreadJunk(Matrix& sums, const Matrix& left, const Matrix& right)
{
    std::vector<Origin> ofRows(sums.rows), ofColumns(sums.columns);
    if (!left.junk.empty()) ofRows = junkByRow(left, right, isInteger(sums.type));
    if (!right.junk.empty()) ofColumns = junkByRow(transposed(right), transposed(left), isInteger(sums.type));
    sums.junk.resize(sums.rows * sums.columns);
    for (int64_t i = 0; i < sums.rows; ++i) {
        Origin* junk = &sums.junk[i * sums.columns];
        for (int64_t j = 0; j < sums.columns; ++j) junk[j] = junk[j] ? junk[j] : ofRows[i] ? ofRows[i] : ofColumns[j];
    }
}

bool floatsSaturate() { return !(core->registers.control & FLOATS_OVERFLOW); }

float roundedToHf32(float value, int droppedBits, bool tiesToZero)
{
    uint32_t bits = __builtin_bit_cast(uint32_t, value);
    bits += (1U << (droppedBits - 1)) - (tiesToZero || !(bits >> droppedBits & 1));
    return isfinite(value) ? __builtin_bit_cast(float, bits >> droppedBits << droppedBits) : value;
}

// The fields of a quantisation word.
struct Quantizer {
    explicit Quantizer(uint64_t word)
        : scale(__builtin_bit_cast(float, uint32_t(word & 0xFFFFE000))),
          shift(word >> 36 & 1 ? (word >> 32 & 15) + 1 : 0),
          offset(int64_t(word << 18) >> 55),
          isSigned(word >> 46 & 1)
    {
    }
    uint8_t toByte(float scaled) const
    {
        const int whole = int(nearbyintf(isnan(scaled) ? 0 : std::clamp(scaled, -256.0f, 255.0f))) + offset;
        return isSigned ? std::clamp(whole, -128, 127) : std::clamp(whole, 0, 255);
    }
    float scale;  // with 10 bits of mantissa
    int shift, offset;
    bool isSigned;
};

Matrix quantized(const Matrix& sums, const Conversion& conversion, const Matrix& words)
{
    const bool isByColumn = conversion.scaling == Conversion::WORD_FOR_EACH_COLUMN;
    const bool toBytes = isInteger(conversion.target);
    const bool shifts = isInteger(sums.type) && hasInstruction("Fixpipe with a shift", sums.type);
    std::vector<Quantizer> quantizers;
    for (int64_t j = 0; j < sums.columns; ++j)
        quantizers.emplace_back(isByColumn ? words.row<uint64_t>(0)[j] : conversion.word);
    Matrix result(toBytes ? conversion.target : DType::float32, sums.rows, sums.columns);
    result.junk = sums.junk;
    for (int64_t i = 0; i < sums.rows; ++i) {
        for (int64_t j = 0; j < sums.columns; ++j) {
            const Quantizer& quantizer = quantizers[j];
            float value = isInteger(sums.type) ? sums.row<int32_t>(i)[j] : sums.row<float>(i)[j];
            if (shifts && quantizer.shift)
                value = std::clamp(sums.row<int32_t>(i)[j] >> quantizer.shift, INT16_MIN, INT16_MAX);
            value *= quantizer.scale;
            if (toBytes) {
                result.row<uint8_t>(i)[j] = quantizer.toByte(value);
            } else {
                result.row<float>(i)[j] = value;
            }
            if (isByColumn) result.markJunk(i, j, words.junkAt(0, j));
        }
    }
    return result;
}

template <typename T>
void rectify(Matrix& matrix)
{
    T* values = matrix.row<T>(0);
    for (int64_t i = 0, count = matrix.rows * matrix.columns; i < count; ++i) values[i] = values[i] < 0 ? 0 : values[i];
}

}  // namespace

DType checkOperandTypes(const Call& call, DType left, DType right, bool isScaled)
{
    const char* entry = isScaled ? "MmadMx" : "Mmad";
    // Only the two float8 dtypes may be mixed, and the two float4 ones.
    auto mixes = [](DType type) { return kindOf(type) == Kind::FLOAT && bitsOf(type) <= 8 && type != DType::hifloat8; };
    if (requireInstruction(call, entry, left) && left != right &&
        !(mixes(left) && mixes(right) && bitsOf(left) == bitsOf(right))) {
        fault("unsupported_dtype", call.site, "%s does not multiply %s by %s; cast one of them first", call.name,
              nameOf(left), nameOf(right));
    }
    return isInteger(left) ? DType::int32 : DType::float32;
}

Matrix asFactor(const Matrix& operand)
{
    Matrix factor = converted(operand, DType::float32);
    if (operand.type != DType::float32 || !registers().roundsToHf32) return factor;
    const int droppedBits = FLT_MANT_DIG - 1 - std::clamp<int>(setupNumber("hf32_mantissa_bits"), 1, FLT_MANT_DIG - 2);
    const bool tiesToZero = registers().roundsTiesToZero;
    float* values = factor.row<float>(0);
    for (int64_t i = 0; i < factor.rows * factor.columns; ++i)
        values[i] = roundedToHf32(values[i], droppedBits, tiesToZero);
    return factor;
}

void applyScales(Matrix& factor, const Matrix& scales)
{
    const Matrix values = converted(scales, DType::float32);
    for (int64_t i = 0; i < factor.rows; ++i) {
        for (int64_t first = 0; first < factor.columns; first += SCALED_ELEMENTS) {
            const float scale = values.row<float>(i)[first / SCALED_ELEMENTS];
            float* run = factor.row<float>(i) + first;
            for (int64_t k = 0, count = std::min(SCALED_ELEMENTS, factor.columns - first); k < count; ++k)
                run[k] *= scale;
            factor.markJunk(i, first, values.junkAt(i, first / SCALED_ELEMENTS));
        }
    }
}

Matrix expandSparse(const Matrix& dense, const Matrix& indices)
{
    Matrix full(DType::float32, dense.rows, 4 * divideUp(dense.columns, 2));
    for (int64_t i = 0; i < dense.rows; ++i) {
        for (int64_t j = 0; j < dense.columns; ++j) {
            // The first of a pair is among places 0 to 2, and the second among 1 to 3.
            const int index = std::min(indices.row<uint8_t>(i)[j / 4] >> j % 4 * 2 & 3, 2);
            const int64_t place = j / 2 * 4 + j % 2 + index;
            full.row<float>(i)[place] += dense.row<int8_t>(i)[j];
            full.markJunk(i, place, std::max(dense.junkAt(i, j), indices.junkAt(i, j / 4)));
        }
    }
    return full;
}

void accumulate(Matrix& sums, const Matrix& left, const Matrix& right)
{
    if (isInteger(sums.type)) {
        addProduct<int32_t>(sums, left, right);
    } else {
        addProduct<float>(sums, left, right);
    }
    if (!left.junk.empty() || !right.junk.empty()) spreadJunk(sums, left, right);
    if (isInteger(sums.type) || !floatsSaturate()) return;
    float* values = sums.row<float>(0);
    for (int64_t i = 0; i < sums.rows * sums.columns; ++i)
        values[i] = isnan(values[i]) ? 0 : std::clamp(values[i], -FLT_MAX, FLT_MAX);
}

Matrix repeatedRow(const Matrix& row, int64_t rows)
{
    Matrix result(row.type, rows, row.columns);
    for (int64_t i = 0; i < rows; ++i) paste(result, i, 0, row);
    return result;
}

Matrix convertResult(const Call& call, const Matrix& sums, const Conversion& conversion, const Matrix& words)
{
    const DType target = conversion.target;
    const bool isScaled = conversion.scaling != Conversion::NONE;
    const char* entry = isInteger(sums.type) ? (isScaled ? "Fixpipe scaling int32" : "Fixpipe from int32")
                                             : (isScaled ? "Fixpipe scaling float32" : "Fixpipe from float32");
    const bool isOffered = requireInstruction(call, entry, target);
    Matrix values = sums;
    if (conversion.hasRelu) {
        if (isInteger(sums.type)) {
            rectify<int32_t>(values);
        } else {
            rectify<float>(values);
        }
    }
    if (isScaled && isOffered) values = quantized(values, conversion, words);
    Rounding rounding = Rounding::RINT;
    if (target == DType::hifloat8) rounding = conversion.isHybrid ? Rounding::HYBRID : Rounding::ROUND;
    return converted(values, target, rounding, {floatsSaturate(), floatsSaturate()});
}

}  // namespace opsmith::cube
