// The softmax family, computed in float32.
#include "rows.h"

namespace opsmith::layers {
namespace {

Array maximum(const Array& a, const Array& b) { return map(Primitive::maximum, {a, b}); }

// One value for each row, which fills a block unless it is compact.
struct Statistics {
    Routine& routine;
    int64_t rows;
    bool isCompact;

    int64_t width(const Operand& operand) const { return isCompact ? 1 : BLOCK_BYTES / sizeOf(operand.type); }
    Array load(const Operand& operand) const
    {
        return routine.load({operand.view, operand.type, rows, 1, width(operand)}).asFloat();
    }
    void store(const Operand& operand, const Array& values) const
    {
        if (operand.view)
            routine.store(*operand.view, values.as(operand.type).stretched(rows, width(operand)), InPlace::ALLOWED);
    }
};

// Kernels size one buffer for an update, and use it for the first tile too. For that tile ascend950's host
// asks for far more than the call uses.
work::Size flashV2Size(const work::Source& x, const Softmax& call)
{
    auto least = [&](bool isUpdate) {
        return work::ofFlashV2(x, {sizeOf(call.sum.type), isUpdate, call.isBasicBlock, call.isCompact}, chipArch())
            .least;
    };
    return work::exactly(std::min(least(call.isUpdate), least(true)));
}

work::Size workSize(const Request& request, const Softmax& call)
{
    const work::Source x = sizesOf(request, call.rows, call.source.type);
    switch (call.form) {
        case Softmax::FLASH: return work::ofFlash(x, call.isUpdate, chipArch());
        case Softmax::FLASH_V2: return flashV2Size(x, call);
        case Softmax::SIMPLE: return worksInRegisters() ? work::Size{} : work::ofSoftmax(x, chipArch());
        default: return work::ofSoftmax(x, chipArch());
    }
}

void simpleSoftmax(Routine& routine, const Softmax& call, const Array& x)
{
    const Statistics statistics = {routine, call.rows.count, false};
    const Array max = statistics.load(call.max), sum = statistics.load(call.sum);
    routine.useWork(workSize(routine.request, call));
    storeRows(routine, call.target, call.rows, exp(x - max) / sum, InPlace::ALLOWED);
}

// The means of a row's parts. The first 512 columns are split in order; the rest are dealt out eight at a time.
Array partMeans(const Array& x)
{
    const Array dealt = x.gathered(x.rows * 8, x.columns / 8, [&](int64_t part, int64_t i) {
        return part / 8 * x.columns + (i < 64 ? part % 8 * 64 + i : i / 8 * 64 + part % 8 * 8 + i % 8);
    });
    return dealt.mean().reshaped(x.rows, 8);
}

}  // namespace

void softmax(const Request& request, const Softmax& call)
{
    const Rows& rows = call.rows;
    const DType type = call.source.type;
    Routine routine(request, type, rows.count, rows.pitch);
    if (!expectRows(routine, rows, type)) return;
    if (call.sum.view && !routine.expect(call.sum.type == type || call.sum.type == DType::float32,
                                         "sums and maxima of its source's dtype, or of float32"))
        return;
    if (!routine.expect(!call.ownMax.view || call.isCompact, "SOFTMAX_OUTPUT_WITHOUT_BRC to give a tile's own maxima"))
        return;
    const Array x = loadRows(routine, *call.source.view, type, rows);
    if (call.form == Softmax::SIMPLE) return simpleSoftmax(routine, call, x);

    const Statistics statistics = {routine, rows.count, call.isCompact};
    const Array ownMax = x.slice(0, rows.columns).fold(Primitive::maximum);
    const Array oldMax = call.isUpdate ? statistics.load(call.oldMax) : ownMax, max = maximum(ownMax, oldMax);
    const Array powers = exp(x - max), correction = exp(oldMax - max);
    const Array carried = call.isUpdate ? correction * statistics.load(call.oldSum) : x.constant(0);
    const Array sum = powers.slice(0, rows.columns).sum() + carried;
    Array y = call.form == Softmax::FLASH_V2 ? powers : powers / sum;
    // The reference says that this logarithm is to base 10, and the vendor's source agrees.
    if (call.form == Softmax::LOGARITHM) y = map(Primitive::log10, {y});

    routine.useWork(workSize(request, call));
    storeRows(routine, call.target, rows, y, call.form == Softmax::LOGARITHM ? InPlace::REFUSED : InPlace::ALLOWED);
    statistics.store(call.sum, sum);
    statistics.store(call.max, max);
    if (!call.isUpdate) return;
    statistics.store(call.correction, call.form == Softmax::FLASH ? carried / sum : correction);
    statistics.store(call.ownMax, ownMax);
}

void shiftedSoftmax(const Request& request, const Softmax& call, const MeanShift& shift)
{
    const Rows& rows = call.rows;
    Routine routine(request, call.source.type, rows.count, rows.pitch);
    if (!expectRows(routine, rows, call.source.type) ||
        !routine.expect(rows.columns == rows.pitch && rows.pitch >= 512 && rows.pitch % 64 == 0,
                        "unpadded rows of a multiple of 64 elements, from 512 on") ||
        !routine.expect(shift.parts == 8 && shift.tiles >= 1, "a splitMeanCnt of 8, and a loopCnt from 1 on"))
        return;
    const Statistics statistics = {routine, rows.count, false};
    const double factor = shift.alpha / (1 - shift.alpha);
    const Array given = loadRows(routine, *call.source.view, call.source.type, rows);
    const Array parts = partMeans(given), ownMean = parts.mean();
    const Array shifts = ((ownMean - parts) * factor).reshaped(rows.count * 8, 1);
    const Array x = (given.reshaped(rows.count * 8, rows.pitch / 8) - shifts).reshaped(rows.count, rows.pitch);

    const Array oldMean = call.isUpdate ? statistics.load(shift.oldMean) : ownMean;
    const Array mean = call.isUpdate ? (ownMean + oldMean * (shift.tiles - 1)) / shift.tiles : ownMean;
    const Array ownShift = (ownMean - mean) * factor, ownMax = x.fold(Primitive::maximum) + ownShift;
    const Array oldMax = call.isUpdate ? statistics.load(call.oldMax) + (oldMean - mean) * factor : ownMax;
    const Array max = maximum(ownMax, oldMax), powers = exp(x - (max - ownShift)), correction = exp(oldMax - max);
    const Array sum = call.isUpdate ? powers.sum() + correction * statistics.load(call.oldSum) : powers.sum();

    routine.useWork(work::ofFlashV3(sizesOf(request, rows, call.source.type), call.isUpdate, chipArch()));
    storeRows(routine, call.target, rows, powers, InPlace::ALLOWED);
    statistics.store(shift.mean, mean);
    statistics.store(call.sum, sum);
    statistics.store(call.max, max);
    if (call.isUpdate) statistics.store(call.correction, correction);
}

void softmaxGrad(const Request& request, const Rows& rows, const Operand& target, const View& gradient,
                 const View& source, bool isFront)
{
    Routine routine(request, target.type, rows.count, rows.pitch);
    if (!expectRows(routine, rows, target.type)) return;
    const Array dy = loadRows(routine, gradient, target.type, rows), y = loadRows(routine, source, target.type, rows);
    const Array sum = (dy * y).slice(0, rows.columns).sum();
    routine.useWork(work::ofSoftmaxGrad(sizesOf(request, rows, target.type), isFront, chipArch()));
    if (isFront) return Statistics{routine, rows.count, false}.store(target, sum);
    storeRows(routine, target, rows, (dy - sum) * y, InPlace::ALLOWED);
}

bool adjustSoftmax(const Request& request, const Rows& rows, const Operand& target, const Operand& max, bool isCompact,
                   uint32_t from, const Operand& to)
{
    Routine routine(request, target.type, rows.count, rows.pitch);
    if (!expectRows(routine, rows, target.type)) return false;
    const Array wanted = routine.load(Operand{nullptr, max.type, false, 1, 8, from}, 1).asFloat();
    const Array hits = map(Primitive::equal, {Statistics{routine, rows.count, isCompact}.load(max), wanted});
    const Array y = loadRows(routine, *target.view, target.type, rows);
    if (hasJunk(hits.bytes, rows.count)) noteScalarJunk(routine.call, hits.bytes, 0);
    routine.useWork(work::Size{});
    storeRows(routine, target, rows, map(Primitive::where, {routine.load(to, 1).asFloat(), y, hits}), InPlace::ALLOWED);
    return std::count(hits.bytes.data, hits.bytes.data + rows.count, 1);
}

}  // namespace opsmith::layers
