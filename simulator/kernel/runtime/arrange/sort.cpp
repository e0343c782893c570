// Sort, TopK and CumSum.
#include <numeric>

#include "library/routine.h"
#include "opsmith/abi/arrange.h"
#include "opsmith/arrange_sizes.h"

namespace opsmith::arrange {
namespace {

using namespace library;

struct Order {
    bool isDescending;
    // Radix algorithms order the bits, so -0 is below +0 and a NaN is beyond the infinity of its sign.
    // Merging compares the values, and puts NaN first.
    bool isByBits;
};

// The least key comes first.
uint64_t keyOf(const Array& x, int64_t index, Order order)
{
    uint64_t code = 0;
    memcpy(&code, x.bytes.data + index * x.size(), x.size());
    const uint64_t sign = uint64_t(1) << (bitsOf(x.type) - 1), all = sign | (sign - 1);
    if (kindOf(x.type) == Kind::FLOAT) {
        if (!order.isByBits) {
            float value;
            convert({x.type, DType::float32}, &value, &code, 1);
            if (value != value) return 0;
            if (value == 0) code = 0;
        }
        code ^= code & sign ? all : sign;
    } else if (kindOf(x.type) == Kind::INT) {
        code ^= sign;
    }
    return order.isDescending ? all - code : code;
}

struct Ranked {
    Array values, indices;
};

// The first k of each row. Ties keep their order, and junk anywhere in a row could have changed all of it.
Ranked rank(const Array& x, const Array& indices, int64_t k, Order order)
{
    const Ranked result = {Array(x.call, x.type, x.rows, k), Array(x.call, indices.type, x.rows, k)};
    std::vector<std::pair<uint64_t, int64_t>> keys(x.columns);
    for (int64_t row = 0; row < x.rows; ++row) {
        for (int64_t i = 0; i < x.columns; ++i) keys[i] = {keyOf(x, row * x.columns + i, order), i};
        std::sort(keys.begin(), keys.end());
        for (int64_t i = 0; i < k; ++i) {
            result.values.put(row * k + i, x, row * x.columns + keys[i].second);
            result.indices.put(row * k + i, indices, row % indices.rows * x.columns + keys[i].second);
        }
        if (!hasJunk(x.at(row), x.columns * x.size())) continue;
        const Origin origin = originOf(x.call, x.at(row), 0, x.columns * x.size());
        for (const Array& part : {result.values, result.indices}) {
            memset(part.at(row).junk, ALL_JUNK, k * part.size());
            memset(part.at(row).origin, origin, k * part.size());
        }
    }
    return result;
}

Array counting(const Call& call, int64_t count)
{
    const Array indices(call, DType::int32, 1, count);
    std::iota(indices.bytes.as<int32_t>(), indices.bytes.as<int32_t>() + count, 0);
    return indices;
}

bool expectRanking(const Routine& routine, const Ranking& ranking, DType type, bool isRadix)
{
    return routine &&
           routine.expect(ranking.k >= 1 && ranking.k <= ranking.columns && ranking.columns <= ranking.pitch,
                          "1 <= k <= n <= inner, not %ld, %ld and %ld", ranking.k, ranking.columns, ranking.pitch) &&
           routine.expect(ranking.pitch % 32 == 0, "an inner that is a multiple of 32, not %ld", ranking.pitch) &&
           routine.expect(!ranking.isSmall || ranking.pitch == 32, "an inner of 32 in TOPK_NSMALL") &&
           routine.expect(isRadix || ranking.pitch <= 4096, "an inner of at most 4,096") &&
           routine.expect(isRadix || type == DType::float16 || type == DType::float32,
                          "float16 or float32, except with RADIX_SELECT");
}

}  // namespace

void sort(const Request& request, const Indexed& target, const Indexed& source, int64_t count,
          const AscendC::SortConfig& config)
{
    const DType type = source.values.type;
    Routine routine(request, type, 1, count, "Sort.config");
    const bool isRadix = config.type == AscendC::SortType::RADIX_SORT;
    if (!routine || !routine.expect(isRadix || (count % 32 == 0 && (type == DType::float16 || type == DType::float32)),
                                    "a multiple of 32 elements of float16 or float32 in MERGE_SORT"))
        return;
    const Array x = routine.load(source.values, count);
    const Array indices = source.indices.view ? routine.load(source.indices, count) : counting(routine.call, count);
    const Ranked sorted = rank(x, indices, count, {config.isDescend, isRadix});
    routine.useWork(work::ofSort({1, count, x.size(), request.reusesSource}, config.type,
                                 source.indices.view ? indices.size() : 0, target.indices.view));
    if (!isRadix) routine.overwrite(*target.values.view, {0, count * work::RECORD});
    if (isRadix && request.reusesSource && x.size() > 1) routine.overwrite(*source.values.view, {0, count * x.size()});
    routine.store(*target.values.view, sorted.values, InPlace::REFUSED);
    if (target.indices.view) routine.store(*target.indices.view, sorted.indices, InPlace::REFUSED);
}

void topK(const Request& request, const Indexed& target, const Indexed& source, const Ranking& ranking,
          const AscendC::TopKConfig& config)
{
    const DType type = source.values.type;
    const bool isRadix = config.algo == AscendC::TopKAlgo::RADIX_SELECT;
    Routine routine(request, type, ranking.rows, ranking.pitch);
    if (!expectRanking(routine, ranking, type, isRadix)) return;
    const bool followsCall = !isRadix || config.order == AscendC::TopKOrder::UNSET;
    const bool isLargest = followsCall ? ranking.isLargest : config.order == AscendC::TopKOrder::LARGEST;
    const Array x = routine.load({source.values.view, type, ranking.rows, ranking.columns, ranking.pitch});
    const Matrix given = {source.indices.view, DType::int32, ranking.isSmall ? x.rows : 1, x.columns, ranking.pitch};
    Ranked best =
        rank(x, given.view ? routine.load(given) : counting(routine.call, x.columns), ranking.k, {isLargest, isRadix});
    if (ranking.finished && !isRadix) {
        const Array isFinished = routine.load(ranking.finished, DType::boolean, x.rows).reshaped(x.rows, 1);
        best.indices = map(Primitive::where, {best.indices.constant(x.columns), best.indices, isFinished});
    }

    const work::Source sizes = {x.rows, ranking.pitch, x.size(), request.reusesSource};
    const work::TopKOptions options = {ranking.isSmall, given.view != nullptr, isLargest};
    routine.useWork(isRadix
                        ? work::ofRadixTopK(sizes, options, kindOf(type) == Kind::UINT, config.sorted ? ranking.k : 0)
                        : work::ofMergeTopK(sizes, options, chipArch()));
    auto store = [&](const Operand& to, const Array& rows) {
        const int64_t pitch = ranking.isSmall ? ranking.k : wholeBlocks(ranking.k * rows.size()) / rows.size();
        routine.store(*to.view, rows, InPlace::REFUSED, pitch);
    };
    store(target.values, best.values);
    store(target.indices, best.indices);
}

void cumSum(const Request& request, const View& target, const View* lastRow, const Matrix& source, bool isLastAxis,
            bool isSklansky)
{
    Routine routine(request, source.type, source.rows, source.columns);
    if (!routine || !routine.expectWholeBlocks(source.columns, source.type)) return;
    routine.expect(!isSklansky || worksInRegisters(), "CUMSUM_ALGORITHM_SKLANSKY only on ascend950");
    const Array x = routine.load(source).asFloat(), sums = isLastAxis ? x.transposed() : x;
    auto addRow = [&](int64_t to, int64_t from) {
        const Elements rows[] = {{sums.at(to), sums.type}, {sums.at(from), sums.type}};
        computeLanes(routine.call, {Primitive::add, chipMode()}, rows[0], rows, 2, sums.columns);
    };
    for (int64_t row = 1; !isSklansky && row < sums.rows; ++row) addRow(row, row - 1);
    // The second half of each run gains the total of its first half, and the runs double.
    for (int64_t half = 1; isSklansky && half < sums.rows; half *= 2) {
        for (int64_t row = half; row < sums.rows; ++row) {
            if (row & half) addRow(row, row / half * half - 1);
        }
    }
    const Array y = (isLastAxis ? sums.transposed() : sums).as(source.type).reshaped(1, x.count());
    routine.useWork(work::ofCumSum({source.rows, source.columns, y.size()}, isLastAxis));
    routine.store(target, y, InPlace::ALLOWED);
    if (lastRow) routine.store(*lastRow, y.slice(y.count() - x.columns, x.columns), InPlace::ALLOWED);
}

}  // namespace opsmith::arrange
