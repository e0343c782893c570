// Select by a mask of whole elements, DropOut and PhiloxRandom.
#include <array>

#include "library/routine.h"
#include "opsmith/abi/arrange.h"
#include "opsmith/arrange_sizes.h"

namespace opsmith::arrange {
namespace {

using namespace library;

// The lowest bit of a byte comes first.
Array unpackedBits(const Array& packed, int64_t columns)
{
    const Array bits =
        packed.gathered(packed.rows, columns, [&](int64_t row, int64_t bit) { return row * packed.columns + bit / 8; });
    for (int64_t i = 0; i < bits.count(); ++i) {
        const int place = i % columns % 8;
        bits.bytes.data[i] = bits.bytes.data[i] >> place & 1;
        bits.bytes.junk[i] = bits.bytes.junk[i] >> place & 1 ? ALL_JUNK : 0;
    }
    return bits;
}

// Philox4x32, of Salmon, Moraes, Dror and Shaw (2011).
std::array<uint32_t, 4> philoxBlock(const Stream& stream, uint64_t block)
{
    unsigned __int128 counter;
    memcpy(&counter, stream.counter, sizeof counter);
    counter += block;
    std::array<uint32_t, 4> x;
    memcpy(x.data(), &counter, sizeof counter);
    for (uint32_t round = 0; round < uint32_t(stream.rounds); ++round) {
        const uint64_t a = uint64_t(0xD2511F53) * x[0], b = uint64_t(0xCD9E8D57) * x[2];
        x = {uint32_t(b >> 32) ^ x[1] ^ (stream.key[0] + round * 0x9E3779B9), uint32_t(b),
             uint32_t(a >> 32) ^ x[3] ^ (stream.key[1] + round * 0xBB67AE85), uint32_t(a)};
    }
    return x;
}

}  // namespace

void select(const Request& request, const View& target, const Operand& a, const Operand& b, const Matrix& mask,
            bool reusesMask)
{
    Routine routine(request, a.type, mask.rows, mask.columns, "SelectWithBytesMask");
    if (!routine || !routine.expect(mask.columns <= mask.pitch, "a maskLastAxis of at least srcLastAxis") ||
        !routine.expectWholeBlocks(mask.columns, a.type) || !routine.expectWholeBlocks(mask.pitch, mask.type))
        return;
    const int64_t count = mask.rows * mask.columns, maskSize = sizeOf(mask.type);
    const Array isSet = isNonzero(routine.load(mask)).reshaped(1, count);
    const Array y = map(Primitive::where, {routine.load(b, count), routine.load(a, count), isSet});
    const bool trimsMask = mask.columns < mask.pitch && !worksInRegisters();
    routine.useWork(worksInRegisters() ? work::Size{}
                                       : work::ofSelect(count, trimsMask && !reusesMask ? count * maskSize : 0));
    if (trimsMask && reusesMask) routine.overwrite(*mask.view, {0, count * maskSize});
    routine.store(target, y, InPlace::ALLOWED);
}

void dropOut(const Request& request, const View& target, const Matrix& source, const View& mask, int64_t maskPitch,
             uint32_t mode, float keptShare)
{
    enum Mode { BY_SHAPE, PADDED_BYTES, BYTES, BITS, PADDED_BITS };
    Routine routine(request, source.type, source.rows, source.columns);
    if (!routine || !routine.expect(mode <= PADDED_BITS, "a dropOutMode from 0 to 4")) return;
    if (mode == BY_SHAPE) mode = maskPitch >= source.columns ? PADDED_BYTES : PADDED_BITS;
    const bool isPadded = mode == PADDED_BYTES || mode == PADDED_BITS, isBits = mode >= BITS;
    const int64_t rows = isPadded ? source.rows : 1, columns = source.rows * source.columns / rows;
    const int64_t maskBytes = isBits ? work::groupsOf(columns, 8) : columns;
    if (!routine.expect(!isPadded || maskBytes <= maskPitch, "a maskLastAxis of at least %ld", maskBytes)) return;
    const Array x = routine.load(source).reshaped(rows, columns);
    const Array given = routine.load({&mask, DType::uint8, rows, maskBytes, isPadded ? maskPitch : maskBytes});
    const Array isKept = isNonzero(isBits ? unpackedBits(given, columns) : given);
    routine.useWork(worksInRegisters() || isBits ? work::Size{}
                                                 : work::ofLanewise("DropOut", {1, x.count(), x.size()}, chipArch()));
    routine.store(target, map(Primitive::where, {x * (1 / keptShare), x.constant(0), isKept}), InPlace::ALLOWED);
}

void philox(const Request& request, const Operand& target, const Stream& stream)
{
    Routine routine(request, target.type, stream.rows, stream.columns);
    const bool isOneRun = stream.rows == 1 && stream.stride == stream.columns;
    if (!routine || sizeOf(target.type) != 4 ||
        !routine.expect(
            isOneRun || (stream.columns % 4 == 0 && stream.stride % 4 == 0 && stream.stride >= stream.columns),
            "a column and a stride that are multiples of 4, the stride no less than the column"))
        return;
    routine.useWork(work::Size{});
    const Bytes to = routine.write(*target.view, {0, stream.rows * stream.columns * 4}, InPlace::ALLOWED);
    for (int64_t row = 0, done = 0; row < stream.rows; ++row) {
        std::array<uint32_t, 4> block = {};
        for (int64_t column = 0; column < stream.columns; ++column, ++done) {
            if (column % 4 == 0) block = philoxBlock(stream, (row * stream.stride + column) / 4);
            if (target.type == DType::float32)
                to.as<float>()[done] = (block[column % 4] & 0x7FFFFF) * 0x1p-23f;
            else
                to.as<uint32_t>()[done] = block[column % 4];
        }
    }
    markDefined(to, stream.rows * stream.columns * 4);
}

}  // namespace opsmith::arrange
