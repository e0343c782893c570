#include "elementwise.h"

#include <algorithm>

namespace opsmith {
namespace {

constexpr int MAX_ELEMENT_BYTES = 8;
using Chunk = Staging<CHUNK_LANES * MAX_ELEMENT_BYTES>;

// One chunk of an operand, with a whole number of bytes to each lane.
struct Lanes {
    Bytes bytes;
    DType type;
    int size;
    bool hasJunk;
};

void unpackPlane(uint8_t* to, const uint8_t* from, int bits, int count)
{
    if (bits == 1) {
        for (int i = 0; i < count; i += 8) {
            // The product has a copy of the byte in each lane, of which the mask keeps that lane's bit.
            const uint64_t kept = from[i / 8] * 0x0101010101010101ULL & 0x8040201008040201ULL;
            const uint64_t lanes = (kept + 0x7F7F7F7F7F7F7F7FULL) >> 7 & 0x0101010101010101ULL;
            memcpy(to + i, &lanes, sizeof lanes);
        }
    } else {
        for (int i = 0; i < (count + 1) / 2; ++i) {
            to[2 * i] = from[i] & 15;
            to[2 * i + 1] = from[i] >> 4;
        }
    }
}

// The rest of a last, partial byte stays as it is.
void packPlane(uint8_t* to, const uint8_t* from, int bits, int count)
{
    const int perByte = 8 / bits, mask = (1 << bits) - 1, whole = count / perByte;
    for (int i = 0; bits == 1 && i < whole; ++i) {
        uint64_t lanes;
        memcpy(&lanes, from + 8 * i, sizeof lanes);
        to[i] = (lanes & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56;
    }
    for (int i = 0; bits == 4 && i < whole; ++i) to[i] = (from[2 * i] & 15) | from[2 * i + 1] << 4;
    for (int i = whole * perByte; i < count; ++i) {
        const int shift = i % perByte * bits;
        to[whole] = (to[whole] & ~(mask << shift)) | (from[i] & mask) << shift;
    }
}

Lanes lanesOf(const Elements& source, int64_t first, int count, Chunk& room)
{
    const int bits = bitsOf(source.type), size = sizeOf(source.type);
    const Bytes from = source.isScalar ? source.bytes : source.bytes + first * bits / 8;
    const bool isJunky = hasJunk(from, packedSize(source.type, source.isScalar ? 1 : count));
    if (!source.isScalar && bits >= 8) return {from, source.type, size, isJunky};
    Bytes to = room.bytes();
    to.place = from.place;
    if (source.isScalar && first == 0) {
        fillLanes(to.data, from.data, size, count);
        if (isJunky) {
            fillLanes(to.junk, from.junk, size, count);
            fillLanes(to.origin, from.origin, size, count);
        }
    } else if (!source.isScalar) {
        unpackPlane(to.data, from.data, bits, count);
        if (isJunky) unpackPlane(to.junk, from.junk, bits, count);
        for (int i = 0; isJunky && i < count; ++i) to.origin[i] = from.origin[i * bits / 8];
    }
    return {to, source.type, size, isJunky};
}

uint64_t load(const uint8_t* plane, int lane, int size)
{
    uint64_t value = 0;
    withSize(size, [&](auto code) {
        memcpy(&code, plane + lane * sizeof code, sizeof code);
        value = code;
    });
    return value;
}

// The junk bits of one lane of the result. Masks and small integers are handled several to a lane, so the calls
// that work on bits keep junk by the bit.
uint64_t junkOfLane(Primitive primitive, const Lanes* sources, const uint64_t* junk, int lane)
{
    auto value = [&](int source) { return load(sources[source].bytes.data, lane, sources[source].size); };
    const uint64_t any = junk[0] | junk[1] | junk[2];
    switch (primitive) {
        case Primitive::copy:
        case Primitive::invert:
        case Primitive::bitwise_xor: return any;
        // A defined 0 settles a bit of And, and a defined 1 a bit of Or.
        case Primitive::bitwise_and: return (junk[0] & (junk[1] | value(1))) | (junk[1] & value(0));
        case Primitive::bitwise_or: return (junk[0] & (junk[1] | ~value(1))) | (junk[1] & ~value(0));
        case Primitive::where: return junk[2] ? ~0ULL : junk[value(2) ? 0 : 1];
        case Primitive::left_shift:
        case Primitive::right_shift: {
            uint64_t shifted = ~0ULL, by = value(1);
            const void* const operands[] = {&junk[0], &by, nullptr};
            if (!junk[1]) compute(primitive, sources[0].type, {}, &shifted, operands, 1);
            return shifted;
        }
        default: return any ? ~0ULL : 0;
    }
}

void followJunk(const Call& call, Primitive primitive, const Lanes& target, const Lanes* sources, int sourceCount,
                int count)
{
    Origin firstRead[3] = {};
    withSize(target.size, [&](auto code) {
        using Code = decltype(code);
        for (int lane = 0; lane < count; ++lane) {
            uint64_t junk[3] = {};
            int culprit = -1;
            for (int i = sourceCount; i-- > 0;) {
                if (sources[i].hasJunk && (junk[i] = load(sources[i].bytes.junk, lane, sources[i].size))) culprit = i;
            }
            if (primitive == Primitive::where && culprit >= 0)
                culprit = junk[2] ? 2 : sources[2].bytes.data[lane] ? 0 : 1;
            code = culprit < 0 ? 0 : junkOfLane(primitive, sources, junk, lane);
            reinterpret_cast<Code*>(target.bytes.junk)[lane] = code;
            if (!code) continue;
            const Lanes& source = sources[culprit];
            Origin origin = source.bytes.origin[lane * source.size + __builtin_ctzll(junk[culprit]) / 8];
            if (!origin && !firstRead[culprit])
                firstRead[culprit] = originOf(call, source.bytes, lane * source.size, source.size);
            reinterpret_cast<Code*>(target.bytes.origin)[lane] =
                Code(~0ULL) / 0xFF * (origin ? origin : firstRead[culprit]);
        }
    });
}

void castValues(const Formula& formula, DType target, void* out, DType source, const void* in, int count)
{
    const CastStep step = {source, target, formula.rounding, formula.overflow};
    switch (formula.method) {
        case Formula::CONVERT: return convert(step, out, in, count);
        case Formula::EMULATED: return convertEmulated(step, out, static_cast<const double*>(in), count);
        case Formula::TO_WHOLE: {
            const DType wide = kindOf(source) == Kind::COMPLEX ? DType::complex64 : DType::float32;
            const int parts = count * sizeOf(wide) / sizeof(float);
            float values[2 * CHUNK_LANES];
            convert({source, wide}, values, in, count);
            roundToWhole(formula.rounding, values, parts);
            for (int i = 0; i < parts; ++i) values[i] += 0.0f;  // turns -0 into +0
            return convert({wide, target, Rounding::RINT, formula.overflow}, out, values, count);
        }
        case Formula::SCALED: {
            double values[CHUNK_LANES];
            convert({source, DType::float64}, values, in, count);
            for (int i = 0; i < count; ++i) values[i] *= formula.scale;
            return convert({DType::float64, target, Rounding::RINT, formula.overflow}, out, values, count);
        }
    }
}

void computeValues(const Formula& formula, const Lanes& target, const Lanes* sources, int sourceCount, int count)
{
    DType types[3];
    const void* in[3] = {};
    for (int i = 0; i < sourceCount; ++i) {
        types[i] = sources[i].type;
        in[i] = sources[i].bytes.data;
    }
    opsmith::computeValues(formula, target.type, target.bytes.data, types, in, count);
}

}  // namespace

void fillLanes(uint8_t* to, const uint8_t* element, int size, int count)
{
    withSize(size, [&](auto code) {
        memcpy(&code, element, sizeof code);
        std::fill_n(reinterpret_cast<decltype(code)*>(to), count, code);
    });
}

void computeValues(const Formula& formula, DType target, void* out, const DType* types, const void** in, int count)
{
    if (formula.primitive == Primitive::cast) return castValues(formula, target, out, types[0], in[0], count);
    const DType type = givesBool(formula.primitive) ? types[0] : target;
    uint64_t widened[3][CHUNK_LANES];
    for (int i = 0; i < 3 && in[i]; ++i) {
        if (types[i] == type || sizeOf(types[i]) == sizeOf(type) || (formula.primitive == Primitive::where && i == 2))
            continue;
        convert({types[i], type}, widened[i], in[i], count);
        in[i] = widened[i];
    }
    compute(formula.primitive, type, formula.mode, out, in, count);
}

void computeLanes(const Call& call, const Formula& formula, const Elements& target, const Elements* sources,
                  int sourceCount, int64_t count)
{
    Chunk rooms[3], result;
    const int bits = bitsOf(target.type), size = sizeOf(target.type);
    for (int64_t first = 0; first < count; first += CHUNK_LANES) {
        const int lanes = std::min<int64_t>(count - first, CHUNK_LANES);
        Lanes from[3];
        bool isJunky = false;
        for (int i = 0; i < sourceCount; ++i) {
            from[i] = lanesOf(sources[i], first, lanes, rooms[i]);
            isJunky |= from[i].hasJunk;
        }
        const Bytes to = target.bytes + first * bits / 8;
        if (!isJunky && bits >= 8) {
            computeValues(formula, {to, target.type, size}, from, sourceCount, lanes);
            markDefined(to, lanes * size);
            continue;
        }
        const Lanes staged = {result.bytes(), target.type, size};
        computeValues(formula, staged, from, sourceCount, lanes);
        if (isJunky) {
            followJunk(call, formula.primitive, staged, from, sourceCount, lanes);
        } else {
            markDefined(staged.bytes, lanes);
        }
        if (bits >= 8) {
            memcpy(to.data, result.data, lanes * size);
            memcpy(to.junk, result.junk, lanes * size);
            memcpy(to.origin, result.origin, lanes * size);
            continue;
        }
        packPlane(to.data, result.data, bits, lanes);
        packPlane(to.junk, result.junk, bits, lanes);
        for (int lane = 0; isJunky && lane < lanes; ++lane) {
            if (result.junk[lane]) to.origin[lane * bits / 8] = result.origin[lane];
        }
    }
}

}  // namespace opsmith
