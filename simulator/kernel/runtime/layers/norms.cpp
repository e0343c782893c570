// The norms, computed in float32.
#include "rows.h"

namespace opsmith::layers {
namespace {

Array rsqrt(const Array& x) { return map(Primitive::rsqrt, {x}); }

struct RowMoments {
    Array mean, variance;
};

RowMoments momentsOf(const Array& x)
{
    const Array mean = x.mean(), centred = x - mean;
    return {mean, (centred * centred).mean()};
}

// A norm while it runs, with its source loaded.
class NormRoutine : public Routine {
public:
    NormRoutine(const Request& request, const Norm& norm)
        : Routine(request, norm.source.type, norm.rows.count, norm.rows.pitch),
          norm(norm),
          isValid(expectRows(*this, norm.rows, norm.source.type)),
          sizes(sizesOf(request, norm.rows, norm.source.type))
    {
    }

    Array rowsOf(const View& view) { return loadRows(*this, view, norm.source.type, norm.rows); }
    Array source() { return rowsOf(*norm.source.view); }
    Array unpadded(const Array& x) const { return x.slice(0, norm.rows.columns); }
    Array column(const View& view, DType type, int64_t count, int alignment = BLOCK_BYTES)
    {
        return load({&view, type, 1, count, count}, alignment).asFloat().reshaped(count, 1);
    }

    // Gamma or beta, as long as a padded row. What lies past its last block is not read.
    Array weights(const Operand& operand)
    {
        const int64_t count = std::min(norm.rows.pitch, work::roundUp(norm.rows.columns, sizes.perBlock()));
        const int64_t held = std::max(norm.rows.columns, std::min(count, roomIn(*operand.view) / sizeOf(operand.type)));
        return load(operand.view, operand.type, held).asFloat().padded(0, norm.rows.pitch - held, 0);
    }
    Array affine(Array y)
    {
        if (norm.gamma.view) y = y * weights(norm.gamma);
        return norm.beta.view ? y + weights(norm.beta) : y;
    }

    // On ascend950 most norms keep their intermediate results in registers.
    void useOlderWork(const work::Size& size) { useWork(worksInRegisters() ? work::Size{} : size); }
    void giveUpSource()
    {
        if (!request.reusesSource || !sizes.isFloat() || worksInRegisters()) return;
        overwrite(*norm.source.view, {0, sizes.bytes()});
    }
    void storeResult(const Array& y, InPlace inPlace) { storeRows(*this, norm.target, norm.rows, y, inPlace); }
    void storeColumn(const Operand& to, const Array& values, int alignment = BLOCK_BYTES)
    {
        store(*to.view, values.as(to.type).reshaped(1, values.count()), InPlace::REFUSED, 0, alignment);
    }
    void storeMoments(const Array& mean, const Array& spread)
    {
        storeColumn(norm.mean, mean);
        storeColumn(norm.spread, spread);
    }

    const Norm& norm;
    const bool isValid;
    const work::Source sizes;
};

void normalizeRows(NormRoutine& routine, const Array& x, InPlace inPlace)
{
    const auto [mean, variance] = momentsOf(routine.unpadded(x));
    const Array y = routine.affine((x - mean) * rsqrt(variance + routine.norm.epsilon));
    routine.useOlderWork(work::ofMoments(routine.sizes));
    routine.giveUpSource();
    routine.storeResult(y, inPlace);
    routine.storeMoments(mean, variance);
}

}  // namespace

void layerNorm(const Request& request, const Norm& call)
{
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    routine.expect(call.source.type != DType::bfloat16, "bfloat16 only in its form for [A, R]");
    normalizeRows(routine, routine.source(), InPlace::ALLOWED);
}

// The reference calls the third result a reciprocal standard deviation. The vendor's example expects the variance.
void deepNorm(const Request& request, const Norm& call, const View& sublayer, float alpha)
{
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    const Array x = routine.source() * alpha + routine.rowsOf(sublayer);
    normalizeRows(routine, x, request.reusesSource ? InPlace::ALLOWED : InPlace::REFUSED);
}

void rowNorm(const Request& request, const Norm& call, bool givesRstd)
{
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    routine.expect(givesRstd || worksInRegisters(), "isOutputRstd = false only on ascend950");
    const Array x = routine.source();
    const auto [mean, variance] = momentsOf(routine.unpadded(x));
    const Array rstd = rsqrt(variance + call.epsilon), y = routine.affine((x - mean) * rstd);
    routine.useWork(
        work::ofRowNorm({call.rows.count, call.rows.columns, routine.sizes.typeSize}, givesRstd, chipArch()));
    routine.storeResult(y, InPlace::REFUSED);
    routine.storeMoments(mean, givesRstd ? rstd : variance);
}

void normalize(const Request& request, const Norm& given, const View& variance, bool isOneRow)
{
    Norm call = given;
    // In registers the padding only says where the next row starts.
    if (worksInRegisters() && call.rows.count == 1)
        call.rows.pitch = work::roundUp(call.rows.pitch, BLOCK_BYTES / sizeOf(call.source.type));
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    const int alignment = isOneRow && worksInRegisters() ? sizeof(float) : BLOCK_BYTES;
    const Array mean = routine.column(*call.mean.view, DType::float32, call.rows.count, alignment);
    const Array rstd = rsqrt(routine.column(variance, DType::float32, call.rows.count, alignment) + call.epsilon);
    const Array y = routine.affine((routine.source() - mean) * rstd);
    const int gammaSize = call.gamma.view ? sizeOf(call.gamma.type) : sizeof(float);
    routine.useWork(work::ofNormalize(routine.sizes, gammaSize, chipArch()));
    routine.storeResult(y, InPlace::REFUSED);
    routine.storeColumn(call.spread, rstd, alignment);
}

void rmsNorm(const Request& request, const Norm& call)
{
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    const Array x = routine.source();
    const Array y = routine.affine(x * rsqrt(routine.unpadded(x * x).mean() + call.epsilon));
    routine.useOlderWork(work::ofRmsNorm(routine.sizes));
    routine.storeResult(y, InPlace::ALLOWED);
}

// Unlike a framework's, its gamma and beta have one element for each sample.
void batchNorm(const Request& request, const Norm& call, bool isBasicBlock)
{
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    const Array x = routine.source().transposed();
    const auto [mean, variance] = momentsOf(x);
    const Array gamma = routine.column(*call.gamma.view, call.gamma.type, call.rows.count);
    const Array beta = routine.column(*call.beta.view, call.beta.type, call.rows.count);
    routine.useOlderWork(work::ofBatchNorm(routine.sizes, isBasicBlock));
    routine.storeResult(((x - mean) * rsqrt(variance + call.epsilon)).transposed() * gamma + beta, InPlace::ALLOWED);
    routine.storeMoments(mean, variance);
}

void groupNorm(const Request& request, const Norm& call, int64_t channels, int64_t groups)
{
    NormRoutine routine(request, call);
    if (!routine.isValid || !routine.expect(groups && channels % groups == 0, "groups that divide the channels"))
        return;
    const int64_t rows = call.rows.count, perGroup = channels / groups, allGroups = rows / perGroup;
    const Array x = routine.source();
    const auto [mean, variance] = momentsOf(routine.unpadded(x).reshaped(allGroups, perGroup * call.rows.columns));
    const Array grouped = x.reshaped(allGroups, perGroup * call.rows.pitch);
    const Array y = ((grouped - mean) * rsqrt(variance + call.epsilon)).reshaped(rows, call.rows.pitch);
    const Array gamma = routine.column(*call.gamma.view, call.gamma.type, channels).stretched(rows, 1);
    const Array beta = routine.column(*call.beta.view, call.beta.type, channels).stretched(rows, 1);
    routine.useOlderWork(work::ofMoments({allGroups, grouped.columns, routine.sizes.typeSize, request.reusesSource}));
    routine.giveUpSource();
    routine.storeResult(y * gamma + beta, InPlace::ALLOWED);
    routine.storeMoments(mean, variance);
}

void layerNormGrad(const Request& request, const Norm& call, const View& gradient, const View& normalized)
{
    NormRoutine routine(request, call);
    if (!routine.isValid) return;
    auto meanOf = [&](const Array& x) { return routine.unpadded(x).mean(); };
    const DType type = call.source.type;
    const Array centred = routine.source() - routine.column(*call.mean.view, type, call.rows.count);
    const Array rstd = rsqrt(routine.column(*call.spread.view, type, call.rows.count) + call.epsilon);
    const Array scaled = routine.rowsOf(gradient) * routine.weights(call.gamma), unit = centred * rstd;
    // The mean of `unit` is zero only if the mean that was given is the source's.
    const Array dx = (scaled - meanOf(scaled) - (unit - meanOf(unit)) * meanOf(scaled * unit)) * rstd;
    routine.useWork(work::ofNormGrad(routine.sizes, chipArch()));
    routine.giveUpSource();
    routine.storeResult(dx, InPlace::ALLOWED);
    routine.store(normalized, unit.as(type), InPlace::ALLOWED);
}

void layerNormGradBeta(const Request& request, const Rows& rows, const Operand& gamma, const View& beta,
                       const View& normalized, const View& gradient)
{
    const DType type = gamma.type;
    Routine routine(request, type, rows.count, rows.pitch);
    if (!expectRows(routine, rows, type)) return;
    const Array dy = loadRows(routine, gradient, type, rows), unit = loadRows(routine, normalized, type, rows);
    routine.useWork(worksInRegisters() ? work::Size{} : work::ofNormGradBeta(sizesOf(request, rows, type)));
    routine.store(*gamma.view, (dy * unit).transposed().sum().as(type), InPlace::ALLOWED);
    routine.store(beta, dy.transposed().sum().as(type), InPlace::ALLOWED);
}

void welfordUpdate(const Request& request, const Moments& target, const Moments& old, const Operand& source,
                   int64_t lanes, int64_t count, float weight, bool copiesRest)
{
    Routine routine(request, source.type, 1, lanes);
    if (!expectRows(routine, {1, lanes, count}, source.type)) return;
    const int64_t written = copiesRest ? lanes : count;
    const Array mean = routine.load(&old.mean, DType::float32, written);
    const Array squares = routine.load(&old.squares, DType::float32, written);
    const Array x = routine.load(source, count).asFloat(), step = x - mean.slice(0, count);
    const Array moved = mean.slice(0, count) + step * weight, grown = squares.slice(0, count) + step * (x - moved);
    move(routine.call, mean.bytes, moved.bytes, count * sizeof(float));
    move(routine.call, squares.bytes, grown.bytes, count * sizeof(float));
    routine.useWork(work::ofWelfordUpdate({1, lanes, sizeOf(source.type), request.reusesSource}, chipArch()));
    routine.store(target.mean, mean, InPlace::ALLOWED);
    routine.store(target.squares, squares, InPlace::ALLOWED);
}

void welfordFinalize(const Request& request, const Moments& target, const Moments& lanes, const LaneCounts& seen)
{
    Routine routine(request, DType::float32, 1, seen.lanes);
    if (!routine || !routine.expectWholeBlocks(seen.lanes, DType::float32) ||
        !routine.expect(seen.counts || seen.headLanes <= seen.lanes, "a headCountLength of at most abLength"))
        return;
    const Array means = routine.load(&lanes.mean, DType::float32, seen.lanes);
    const Array squares = routine.load(&lanes.squares, DType::float32, seen.lanes);
    const Array counts =
        seen.counts
            ? routine.load(seen.counts, DType::int32, seen.lanes).asFloat()
            : means.slice(0, 0).padded(0, seen.headLanes, seen.head).padded(0, seen.lanes - seen.headLanes, seen.tail);
    const Array mean = (means * counts * seen.meanScale).sum(), distance = means - mean;
    const Array variance = ((squares + distance * distance * counts) * seen.varianceScale).sum();
    routine.useWork(work::ofWelfordFinalize(seen.lanes, chipArch()));
    // The older chips fill the rest of the block with zeros.
    const int64_t zeros = worksInRegisters() ? 0 : work::FLOATS_IN_BLOCK - 1;
    const int alignment = worksInRegisters() ? sizeof(float) : BLOCK_BYTES;
    routine.store(target.mean, mean.padded(0, zeros, 0), InPlace::REFUSED, 0, alignment);
    routine.store(target.squares, variance.padded(0, zeros, 0), InPlace::REFUSED, 0, alignment);
}

}  // namespace opsmith::layers
