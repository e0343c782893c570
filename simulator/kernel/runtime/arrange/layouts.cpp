// Pad, UnPad, Transpose with a tiling, and TransData.
#include <array>
#include <functional>

#include "library/routine.h"
#include "opsmith/abi/arrange.h"
#include "opsmith/arrange_sizes.h"

namespace opsmith::arrange {
namespace {

using namespace library;
using Type = AscendC::TransposeType;
using work::FRACTAL;

// A tensor's axes, or one place in it.
using Index = std::array<int64_t, 4>;

// Where a layout keeps each element, and how many it holds with its padding.
struct Placement {
    double size;
    std::function<int64_t(const Index&)> offsetOf;
};

// `order` lists the axes from the outermost in memory.
Placement rowMajor(const Index& shape, const Index& order)
{
    return {double(shape[0]) * shape[1] * shape[2] * shape[3], [=](const Index& at) {
                int64_t offset = 0;
                for (int64_t axis : order) offset = offset * shape[axis] + at[axis];
                return offset;
            }};
}

// The same, but the last two axes are a matrix in NZ: strips of 16 columns, one after another.
Placement inStrips(const Index& shape, const Index& order)
{
    const int64_t rows = shape[order[2]], strips = work::groupsOf(shape[3], FRACTAL);
    return {double(shape[0]) * shape[1] * shape[2] * strips * FRACTAL, [=](const Index& at) {
                const int64_t matrix = at[order[0]] * shape[order[1]] + at[order[1]];
                return ((matrix * strips + at[3] / FRACTAL) * rows + at[order[2]]) * FRACTAL + at[3] % FRACTAL;
            }};
}

// [B, N, S, D], kept as [B, S, N * D].
Placement withJoinedHeads(const Index& shape, bool isNz)
{
    const Index joined = {shape[0], 1, shape[2], work::roundUp(shape[1] * shape[3], FRACTAL)};
    const Placement whole = (isNz ? inStrips : rowMajor)(joined, {0, 1, 2, 3});
    return {whole.size, [=](const Index& at) { return whole.offsetOf({at[0], 0, at[2], at[1] * shape[3] + at[3]}); }};
}

struct Move {
    Index shape;
    Placement from, to;
};

// The words are where GetTransposeTilingInfo puts them.
Move moveOf(Type type, const uint32_t* words)
{
    constexpr Index AS_IS = {0, 1, 2, 3}, SWAPPED = {0, 2, 1, 3};
    if (type >= Type::TRANSPOSE_ND2ND_ONLY) {
        const Index shape = {1, type == Type::TRANSPOSE_ND2ND_ONLY ? 1 : words[0], words[1], words[2]};
        const Index order = type == Type::TRANSPOSE_ND2ND_102   ? SWAPPED
                            : type == Type::TRANSPOSE_ND2ND_210 ? Index{0, 3, 2, 1}
                                                                : Index{0, 1, 3, 2};
        return {shape, rowMajor(shape, AS_IS), rowMajor(shape, order)};
    }
    const int64_t sequence = type <= Type::TRANSPOSE_NZ2NZ_0213
                                 ? words[4]
                                 : FRACTAL * words[type == Type::TRANSPOSE_NZ2NZ_012_WITH_N ? 7 : 6];
    const Index shape = {words[1], words[2], sequence, words[3]};
    const Index padded = {words[1], words[2], sequence, work::roundUp(words[3], FRACTAL)};
    const Placement heads = inStrips(shape, AS_IS);
    switch (type) {
        case Type::TRANSPOSE_NZ2ND_0213: return {shape, heads, rowMajor(padded, SWAPPED)};
        case Type::TRANSPOSE_NZ2NZ_0213: return {shape, heads, inStrips(shape, SWAPPED)};
        case Type::TRANSPOSE_NZ2NZ_012_WITH_N: return {shape, withJoinedHeads(shape, true), heads};
        case Type::TRANSPOSE_NZ2ND_012_WITH_N: return {shape, withJoinedHeads(shape, true), rowMajor(padded, AS_IS)};
        default: return {shape, heads, withJoinedHeads(shape, type == Type::TRANSPOSE_NZ2NZ_012_WITHOUT_N)};
    }
}

// The reference does not say what the target's padding holds, unless it is zeros.
void carryOut(const Request& request, const char* entry, const View& target, const Operand& source, const Move& move,
              const work::Size& workSize, bool padsWithZeros)
{
    Routine routine(request, source.type, 1, std::min(std::max(move.from.size, move.to.size), 0x1p40), entry);
    if (!routine) return;
    const Array x = routine.load(source, move.from.size), y(routine.call, source.type, 1, move.to.size);
    if (!padsWithZeros) markUndefined(y.bytes, y.count() * y.size());
    Index at;
    for (at[0] = 0; at[0] < move.shape[0]; ++at[0]) {
        for (at[1] = 0; at[1] < move.shape[1]; ++at[1]) {
            for (at[2] = 0; at[2] < move.shape[2]; ++at[2]) {
                for (at[3] = 0; at[3] < move.shape[3]; ++at[3]) y.put(move.to.offsetOf(at), x, move.from.offsetOf(at));
            }
        }
    }
    routine.useWork(workSize);
    routine.store(target, y, InPlace::REFUSED);
}

}  // namespace

void pad(const Request& request, const View& target, const Matrix& source, int64_t left, int64_t right, int32_t value)
{
    Routine routine(request, source.type, source.rows, source.pitch);
    const int size = sizeOf(source.type);
    // Rows that are whole blocks already have their last columns replaced. Others grow to whole blocks.
    const int64_t width = wholeBlocks(source.pitch * size) / size;
    const bool grows = width > source.pitch;
    const int64_t kept = grows ? source.pitch : source.columns;
    if (!routine || !routine.expect(grows || !left, "no leftPad for rows that are whole blocks") ||
        !routine.expect(left + kept + right <= width, "padding up to the next 32 B, which is %ld elements",
                        width - kept))
        return;
    const Array x = routine.load({source.view, source.type, source.rows, kept, source.pitch});
    routine.useWork(grows && !worksInRegisters() ? work::ofPad(x.count()) : work::Size{});
    routine.store(target, x.padded(left, right, value), grows ? InPlace::REFUSED : InPlace::ALLOWED, width);
}

void unPad(const Request& request, const View& target, const Matrix& source, int64_t right)
{
    Routine routine(request, source.type, source.rows, source.columns);
    if (!routine || !routine.expectWholeBlocks(source.pitch, source.type) ||
        !routine.expect(right * sizeOf(source.type) < BLOCK_BYTES, "a rightPad of less than 32 B"))
        return;
    const Array x = routine.load({source.view, source.type, source.rows, source.columns - right, source.pitch});
    routine.useWork(work::ofUnPad(x.count(), chipArch()));
    routine.store(target, x, InPlace::ALLOWED);
}

void transpose(const Request& request, const View& target, const Operand& source, Type type, const uint32_t* words)
{
    if (type == Type::TRANSPOSE_ND2NZ_WITH_INTLV)
        return fault("not_modelled", siteId(request.site), "TRANSPOSE_ND2NZ_WITH_INTLV is not modelled");
    const bool isPermutation = type >= Type::TRANSPOSE_ND2ND_021;
    if (isPermutation ? !worksInRegisters() : type == Type::TRANSPOSE_TYPE_NONE || type > Type::TRANSPOSE_ND2ND_ONLY)
        return refuseArgument(request, "a TransposeType from 1 to 7, or on ascend950 from 13 on");
    if (type == Type::TRANSPOSE_ND2ND_ONLY && (words[1] % FRACTAL || words[2] % FRACTAL))
        return refuseArgument(request, "a height and a width that are multiples of 16");
    const Move move = moveOf(type, words);
    carryOut(request, "ConfusionTranspose", target, source, move,
             work::ofTranspose(type, move.shape[2], sizeOf(source.type)), false);
}

void transData(const Request& request, const View& target, const Operand& source,
               const AscendC::TransDataConfig& config, const int64_t (&sizes)[5])
{
    using AscendC::DataFormat;
    const bool packs = config.srcFormat == DataFormat::NCDHW;
    const DataFormat other = packs ? config.dstFormat : config.srcFormat;
    if ((!packs && config.dstFormat != DataFormat::NCDHW) || other < DataFormat::NDC1HWC0)
        return refuseArgument(request, "NCDHW on one side, and NDC1HWC0 or FRACTAL_Z_3D on the other");
    const work::Volume x = {sizes[0], sizes[1], sizes[2], sizes[3] * sizes[4]};
    const Index shape = {x.batch, x.channels, x.depth, x.area};
    const Placement plain = rowMajor({x.batch, x.channels, x.depth, work::roundUp(x.area, FRACTAL)}, {0, 1, 2, 3});

    // With the axes N, C1, D and HW, each place holds 16 channels.
    const bool isFractal = other == DataFormat::FRACTAL_Z_3D;
    const Placement places = rowMajor(
        {isFractal ? work::roundUp(x.batch, FRACTAL) : x.batch, work::groupsOf(x.channels, FRACTAL), x.depth, x.area},
        isFractal ? Index{2, 1, 3, 0} : Index{0, 2, 1, 3});
    const Placement packed = {places.size * FRACTAL, [&](const Index& at) {
                                  return places.offsetOf({at[0], at[1] / FRACTAL, at[2], at[3]}) * FRACTAL +
                                         at[1] % FRACTAL;
                              }};
    carryOut(request, "TransData", target, source, {shape, packs ? plain : packed, packs ? packed : plain},
             work::ofTransData(config, x), packs);
}

}  // namespace opsmith::arrange
