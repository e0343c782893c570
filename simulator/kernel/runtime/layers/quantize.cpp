// Quantising, and the two ways back.
#include "rows.h"

namespace opsmith::layers {
namespace {

bool isFloat8(DType type) { return type == DType::float8_e4m3fn || type == DType::float8_e5m2; }

DType arithmeticOf(const Scaling& call)
{
    const DType target = call.target.type;
    const bool isHalf = call.direction == Scaling::QUANTIZE
                            ? !isFloat8(target)
                            : call.direction == Scaling::ANTIQUANTIZE && call.scale.type == DType::float16;
    return call.isOlderForm && isHalf ? DType::float16 : DType::float32;
}

// A mode that the dtype lacks falls back to its usual one.
Rounding roundingOf(const Scaling& call)
{
    const Rounding asked = Rounding(call.roundMode - 1);
    if (call.target.type == DType::hifloat8) return asked == Rounding::HYBRID ? asked : Rounding::ROUND;
    return isFloat8(call.target.type) || !call.roundMode || asked > Rounding::TRUNC ? Rounding::RINT : asked;
}

// A scale or an offset, in a shape that stretches to the source's.
Array loadFactors(Routine& routine, const Scaling& call, const Operand& operand)
{
    if (!operand.view) return routine.load(operand, 1).asFloat();
    const Groups& groups = call.groups;
    const int64_t rows = work::groupsOf(call.rows.count, groups.rows);
    const int64_t columns = work::groupsOf(call.rows.columns, groups.columns);
    // A uint64 scale is a float32 in its low half.
    const Array given = operand.type == DType::uint64
                            ? routine.load({operand.view, DType::float32, rows * columns, 1, 2})
                            : routine.load(operand, rows * columns).asFloat();
    return given.gathered(
        rows == 1 ? 1 : call.rows.count, columns == 1 ? 1 : call.rows.columns,
        [&](int64_t row, int64_t column) { return row / groups.rows * columns + column / groups.columns; });
}

work::Size workSize(const Scaling& call)
{
    const work::Source x = {call.rows.count, call.rows.pitch, 1};
    if (worksInRegisters()) return {};
    if (call.direction == Scaling::QUANTIZE) return work::ofQuant(x.count());
    if (call.direction == Scaling::DEQUANTIZE) return work::ofDequant({x.rows, call.rows.columns, 1});
    const bool isTransposed = call.groups.rows == 1 && call.groups.columns > 1;
    const int64_t scales = !call.scale.view ? 1 : isTransposed ? x.rows : x.columns;
    return call.target.type == DType::float16 ? work::Size{} : work::ofAntiQuant(x, scales, isTransposed);
}

}  // namespace

void scale(const Request& request, const Scaling& call)
{
    const Rows& rows = call.rows;
    const DType from = call.source.type, to = call.target.type;
    // A profile lists the dtypes on the side that is not quantised.
    Routine routine(request, call.direction == Scaling::QUANTIZE ? from : to, rows.count, rows.columns);
    if (!routine || !routine.expect(rows.columns <= rows.pitch, "a calCount of at most n, %ld", rows.pitch) ||
        !routine.expect(call.groups.rows > 0 && call.groups.columns > 0, "groups of at least one element") ||
        (rows.count > 1 && !routine.expectWholeBlocks(rows.pitch, from)))
        return;
    const DType arithmetic = arithmeticOf(call);
    Array y = routine.load({call.source.view, from, rows.count, rows.columns, rows.pitch}).as(arithmetic);
    const bool hasOffset = call.hasOffset && (call.isOlderForm || (bitsOf(from) >= 8 && bitsOf(to) >= 8));
    auto factors = [&](const Operand& operand) { return loadFactors(routine, call, operand).as(arithmetic); };
    if (hasOffset && call.direction == Scaling::ANTIQUANTIZE) y = y + factors(call.offset);
    y = y * factors(call.scale);
    if (hasOffset && call.direction == Scaling::QUANTIZE) y = y + factors(call.offset);

    routine.useWork(workSize(call));
    if (call.direction != Scaling::QUANTIZE) {
        const int64_t pitch = call.isOlderForm ? wholeBlocks(rows.pitch * sizeOf(to)) / sizeOf(to) : rows.pitch;
        return routine.store(*call.target.view, y.as(to), InPlace::REFUSED, pitch);
    }
    const InPlace inPlace = work::isCalled(request.name, "AscendQuant") ? InPlace::ALLOWED : InPlace::REFUSED;
    const Elements values = {y.bytes, arithmetic};
    computeLanes(routine.call, {Primitive::cast, {}, roundingOf(call), {true, true}},
                 {routine.write(*call.target.view, {0, packedSize(to, y.count())}, inPlace), to}, &values, 1,
                 y.count());
}

}  // namespace opsmith::layers
