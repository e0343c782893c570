// The high-level reductions, and Broadcast, which undoes their shapes.
#include "machine/support.h"
#include "routine.h"

namespace opsmith::library {
namespace {

const char* profileEntry(Reducer reducer)
{
    constexpr const char* ENTRIES[] = {"ReduceSum.axis", "ReduceMean", "ReduceProd", "ReduceMax.axis",
                                       "ReduceMin.axis", "ReduceAny",  "ReduceAll"};
    const char* entry = ENTRIES[int(reducer)];
    // A profile may list Sum and Mean for the first two.
    if (reducer > Reducer::MEAN || hasInstruction(entry, DType::float32)) return entry;
    return reducer == Reducer::SUM ? "Sum" : "Mean";
}

Array reduced(Reducer reducer, const Array& x)
{
    switch (reducer) {
        case Reducer::SUM: return x.sum();
        case Reducer::MEAN: return x.mean();
        case Reducer::PRODUCT: return x.fold(Primitive::multiply);
        case Reducer::MAX:
        case Reducer::ANY: return x.fold(Primitive::maximum);
        default: return x.fold(Primitive::minimum);
    }
}

work::Size patternSize(Reducer reducer, const Matrix& source, int axis, bool isReused)
{
    const work::Source sizes = {source.rows, source.columns, sizeOf(source.type), isReused};
    // Short rows, and a few rows, are folded in registers.
    if (worksInRegisters() && (axis ? source.columns * sizes.typeSize <= 2 * REPEAT_BYTES : source.rows <= 8))
        return {};
    return (axis ? work::ofRowReduction : work::ofColumnReduction)(reducer, sizes);
}

}  // namespace

void reducePattern(const Request& request, Reducer reducer, const View& target, const Matrix& given, int axis,
                   bool isPadded)
{
    Routine routine(request, given.type, given.rows, given.columns, profileEntry(reducer));
    if (!routine) return;
    const int size = sizeOf(given.type);
    Matrix source = given;
    // The other chips know only padded rows.
    if (isPadded || !worksInRegisters()) source.pitch = wholeBlocks(source.columns * size) / size;
    if (!isPadded && !worksInRegisters()) routine.expectWholeBlocks(source.columns, source.type);
    const Array x = routine.load(source);
    routine.useWork(patternSize(reducer, source, axis, request.reusesSource));
    if (request.reusesSource && !worksInRegisters() && patternSize(reducer, source, axis, false).least) {
        // The first fold, which would go to the work buffer, lands on the leading half.
        const int64_t columns = axis ? source.columns / 2 : source.columns;
        routine.overwrite(*source.view, {0, columns * size, axis ? source.rows : source.rows / 2, source.pitch * size});
    }
    routine.store(target, reduced(reducer, axis ? x : x.transposed()), InPlace::REFUSED);
}

void sumRows(const Request& request, Reducer reducer, const View& target, const Matrix& source, DType sumType)
{
    Routine routine(request, source.type, source.rows, source.columns);
    if (!routine || !routine.expect(source.columns <= source.pitch, "an n of at most inner, %ld", source.pitch)) return;
    routine.expectWholeBlocks(source.pitch, source.type);
    const Array x = routine.load(source);
    const work::Size size = reducer == Reducer::SUM ? work::ofSum(source.columns, x.size())
                                                    : work::ofMean(source.columns, x.size(), sizeOf(sumType));
    routine.useWork(size);
    routine.store(target, reduced(reducer, x.as(sumType)).as(source.type), InPlace::REFUSED);
}

void xorSum(const Request& request, const View& target, const Operand& a, const View& b, int64_t count)
{
    Routine routine(request, a.type, 1, count);
    if (!routine) return;
    const Array bits = map(Primitive::bitwise_xor, {routine.load(a, count), routine.load(&b, a.type, count)});
    routine.useWork(worksInRegisters() ? work::Size{} : work::ofXorSum({1, count, bits.size(), request.reusesSource}));
    routine.store(target, bits.as(DType::int64).sum().as(a.type), InPlace::REFUSED);
}

void broadcast(const Request& request, const Operand& target, const View& source, int64_t rank,
               const uint32_t* targetShape, const uint32_t* sourceShape)
{
    if (rank < 1 || rank > MAX_BROADCAST_RANK) return refuseArgument(request, "1 to 9 axes");
    double rows = 1, sourceRows = 1;
    for (int axis = 0; axis + 1 < rank; ++axis) {
        rows *= targetShape[axis];
        sourceRows *= sourceShape[axis];
    }
    const int64_t columns = targetShape[rank - 1], sourceColumns = sourceShape[rank - 1];
    Routine routine(request, target.type, std::min<double>(rows, UINT32_MAX), columns,
                    strchr(request.name, '.') ? request.name : "Broadcast");
    for (int axis = 0; axis < rank; ++axis) {
        const uint32_t from = sourceShape[axis], to = targetShape[axis];
        if (!routine || !routine.expect(from == to || from == 1, "axes of size 1 to stretch, not %u to %u", from, to))
            return;
    }
    const int size = sizeOf(target.type);
    const work::Source sizes = {int64_t(sourceRows), sourceColumns, size, false};
    if (!worksInRegisters() && sizes.count() != 1 && sizes.count() != rows * columns) {
        // Single bytes go by way of float16.
        if (sourceColumns != 1) routine.expectWholeBlocks(columns, size == 1 ? DType::float16 : target.type);
        if (sourceColumns == 1 && chipArch() == work::ASCEND310P) routine.expectWholeBlocks(rows, target.type);
    }
    // From the last axis outward, each row is what one index of the axes before it holds.
    Array x = routine.load(&source, target.type, sizes.count());
    int64_t inner = 1;
    for (int axis = rank; axis-- > 0; inner *= targetShape[axis]) {
        const int64_t outer = x.count() / inner;
        if (sourceShape[axis] == 1) x = x.reshaped(outer, inner).stretched(outer, inner * targetShape[axis]);
    }
    routine.useWork(worksInRegisters() ? work::Size{} : work::ofBroadcast(sizes, rows, columns, chipArch()));
    routine.store(*target.view, x.reshaped(1, x.count()), InPlace::REFUSED);
}

}  // namespace opsmith::library
