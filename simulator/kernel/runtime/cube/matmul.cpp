// The Matmul object's calls: which blocks of C each computes, and when a vector core may use them.
#include "arithmetic.h"
#include "machine/buffers.h"
#include "machine/elementwise.h"
#include "machine/order.h"
#include "machine/scheduler.h"
#include "matmul_job.h"
#include "timing/calls.h"

namespace opsmith::cube {
namespace {

// An object that is not registered does nothing on a vector core.
bool runsHere(const char* name, Site site) { return core->ownsL1 || runsOnCube(name, site); }

void checkRoom(SiteId site, const char* what, int64_t bytes, Space space)
{
    if (bytes <= setup.capacity[int(space)] || !firstTime("invalid_tiling", site)) return;
    logFault("invalid_tiling", site, reportingCore,
             text("by this TCubeTiling, %s take {n:%ld} B against {n:%ld} B of %s; use smaller ones", what, bytes,
                  setup.capacity[int(space)], SPACE_NAMES[int(space)]));
}

void checkTiling(const MatmulObject& object, SiteId site)
{
    const TCubeTiling& tiling = object.tiling;
    const int64_t m = tiling.baseM, n = tiling.baseN, k = tiling.baseK;
    if (m <= 0 || n <= 0 || k <= 0) {
        fault("invalid_tiling", site,
              "this TCubeTiling has base blocks of %ld by %ld by %ld; check what GetTiling returned", m, n, k);
        stopCore();
    }
    const int64_t left = packedSize(object.a.type, m * k), right = packedSize(object.b.type, k * n);
    checkRoom(site, "A's base blocks", left * std::max(tiling.dbL0A, 1), Space::L0A);
    checkRoom(site, "B's base blocks", right * std::max(tiling.dbL0B, 1) / (object.isSparse ? 2 : 1), Space::L0B);
    checkRoom(site, "C's base blocks", m * n * sizeof(float) * std::max(tiling.dbL0C, 1), Space::L0C);
    if (tiling.isBias) checkRoom(site, "the biases of a base block", n * sizeof(float), Space::BIAS);
    // A batch is loaded as a whole, whatever the depths say.
    if (object.a.layout != LayoutMode::NONE) return;
    checkRoom(site, "depthA1 and depthB1 base blocks",
              (object.a.isInL1 ? 0 : left * tiling.depthA1) +
                  (object.b.isInL1 ? 0 : right * tiling.depthB1) / (object.isSparse ? 2 : 1),
              Space::L1);
}

bool isReadyFor(const char* name, const MatmulObject& object, Site site)
{
    if (!runsHere(name, site)) return false;
    const char* missing = !object.isReady                    ? "REGIST_MATMUL_OBJ with a tiling, or Init"
                          : !object.a.isSet && !object.copyA ? "SetTensorA"
                          : !object.b.isSet && !object.copyB ? "SetTensorB"
                                                             : nullptr;
    if (missing) {
        fault("matmul_not_ready", siteId(site), "%s is called before %s; call that first", name, missing);
        stopCore();
    }
    for (const MatmulOperand* operand : {&object.a, &object.b}) {
        if (!operand->isTransposed || operand->mayBeTransposed) continue;
        // CANN's source only sizes its buffers by ISTRANS, and a 16-bit fractal is square.
        fault(sizeOf(operand->type) == 2 ? "debug_assertion" : "invalid_argument", siteId(site),
              "%s is transposed, but its MatmulType says it never is; set ISTRANS there",
              operand == &object.a ? "A" : "B");
    }
    checkTiling(object, siteId(object.initSite));
    checkOperandTypes({name, CUBE, siteId(site)}, object.a.type, object.b.type, object.scaleA.isSet);
    return object.m > 0 && object.n > 0 && object.k > 0;
}

// The base blocks of the core's share, in the order of Iterate.
class BlockOrder {
public:
    BlockOrder(const MatmulObject& object, bool splitsDepth)
        : object(object),
          step(splitsDepth ? object.tiling.baseK : object.k),
          down(divideUp(object.m, object.tiling.baseM)),
          across(divideUp(object.n, object.tiling.baseN)),
          deep(divideUp(object.k, step))
    {
    }
    int64_t count() const { return down * across * deep; }
    BlockRanges operator[](int64_t index) const
    {
        const int64_t block = index / deep, order = object.tiling.iterateOrder;
        return {range(order ? block / across : block % down, object.tiling.baseM, object.m),
                range(order ? block % across : block / down, object.tiling.baseN, object.n),
                range(index % deep, step, object.k)};
    }
    bool skips(int64_t index) const
    {
        const BlockRanges block = (*this)[index];
        const int64_t below = block.rows.first / object.tiling.baseM - block.columns.first / object.tiling.baseN;
        return (object.policy == MatmulObject::UPPER_TRIANGLE && below > 0) ||
               (object.policy == MatmulObject::LOWER_TRIANGLE && below < 0);
    }

private:
    static Range range(int64_t index, int64_t size, int64_t all)
    {
        return {index * size, std::min(size, all - index * size)};
    }

    const MatmulObject& object;
    int64_t step, down, across, deep;
};

ResultBlock compute(MatmulJob& job, const BlockRanges& block, const BatchPlaces& places = {})
{
    ResultBlock result = {block.rows.first, block.columns.first, job.startOf(block, places)};
    result.computed = job.addProduct(result.sums, block, places);
    return result;
}

// Moves on to the next block. False after the last.
bool advance(MatmulObject& object, const BlockOrder& order)
{
    while (object.iterated < order.count() && order.skips(object.iterated)) ++object.iterated;
    object.iterated = object.iterated < order.count() ? object.iterated + 1 : 0;
    return object.iterated;
}

// A vector core copies an operand out of its own memory before it goes on.
void finish(const MatmulObject& object, bool waits)
{
    if (waits || !object.a.storage.isGlobal || !object.b.storage.isGlobal) awaitResults();
}

// The cube does a shared product once, when both vector cores have asked for it.
void meetOtherClient(Site site)
{
    setCrossCoreFlag(CrossCoreMode::VECTOR_PAIR, EVERY_PIPE, 0, site);
    waitCrossCoreFlag(CrossCoreMode::VECTOR_PAIR, SCALAR, 0, site);
}

// Products that differ only along G are added up, if C has no such axis.
int64_t summedProducts(const MatmulObject& object)
{
    const TCubeTiling& tiling = object.tiling;
    const bool hasGroups = object.a.layout != LayoutMode::NORMAL && tiling.CLayoutInfoG == 1;
    return hasGroups ? std::max({tiling.ALayoutInfoG, tiling.BLayoutInfoG, 1}) : 1;
}

}  // namespace

void becomeClient()
{
    if (!core->role.isCube) useOwnL1();
}

const TCubeTiling* registeredTiling(int place, const TCubeTiling* own)
{
    // By the cube core's slot. That core has ended by the time that a vector core asks.
    static std::map<std::pair<int, int>, TCubeTiling> served;
    static int64_t launch;
    if (std::exchange(launch, launchNumber()) != launchNumber()) served.clear();
    if (own && core->role.isCube) served[{core->slot, place}] = *own;
    if (own || core->role.isCube) return own;
    const auto found = served.find({core->slot - core->role.subBlock - 1, place});
    return found == served.end() ? nullptr : &found->second;
}

void awaitResults()
{
    if (core->role.isCube) return;
    orderAfter(SCALAR, CUBE);
    timing::awaitSignal(SCALAR, timing::signal(FIXPIPE));
}

View stageQuantWords(const MatmulObject& object, int64_t first, int64_t count, Site site)
{
    const int64_t padded = fractalsIn(count) * FRACTAL_ROWS, bytes = padded * sizeof(uint64_t);
    const View staged = viewAt(Space::FIXPIPE, 0, bytes, site);
    if (setup.isTimeOnly) return staged;
    orderAfter(FIXPIPE, FIXPIPE);
    const Call call = beginCall("CopyQuantTensor", FIXPIPE, site);
    const Matrix words = readRow(call, object.quantWords, DType::uint64, first, count);
    writeMatrix(call, staged, byRows(0, padded, 0), part(words, 0, 0, 1, padded));
    orderAfter(FIXPIPE, FIXPIPE);
    return staged;
}

void initMatmul(MatmulObject& object, Site site)
{
    const TCubeTiling& tiling = object.tiling;
    object.m = tiling.singleCoreM;
    object.n = tiling.singleCoreN;
    object.k = tiling.singleCoreK;
    object.orgM = tiling.M ? tiling.M : object.m;
    object.orgN = tiling.N ? tiling.N : object.n;
    object.orgKa = tiling.Ka ? tiling.Ka : object.k;
    object.orgKb = tiling.Kb ? tiling.Kb : object.k;
    object.orgKc = object.iterated = 0;
    object.isReady = true;
    unit().results.erase(&object);
    object.initSite = site;
}

bool iterate(MatmulObject& object, bool waits, bool addsToLast, Site site)
{
    if (!isReadyFor("Iterate", object, site)) return false;
    const BlockOrder order(object, object.splitsDepth);
    const bool isFirst = !object.iterated, runsAhead = !waits && !core->role.isCube;
    if (!advance(object, order)) return false;
    if (runsAhead && !isFirst) return true;

    MatmulJob job("Iterate", object, site);
    if (isFirst) {
        object.taken = 0;
        job.startProduct();
    }
    unit().results[&object].areInWorkspace = runsAhead && object.workspace;
    std::deque<ResultBlock>& results = unit().results[&object].waiting;
    ResultBlock last = std::move(results.empty() ? unit().results[&object].taken : results.back());
    results.clear();
    for (int64_t index = object.iterated - 1, end = runsAhead ? order.count() : object.iterated; index < end; ++index) {
        if (order.skips(index)) continue;
        const BlockRanges block = order[index];
        if (!addsToLast) {
            results.push_back(compute(job, block));
            continue;
        }
        if (last.sums.rows != block.rows.count || last.sums.columns != block.columns.count) {
            fault("matmul_not_ready", siteId(site),
                  "Iterate with enPartialSum has no earlier result of this shape to add to; "
                  "start with Iterate(false), on one base block");
            stopCore();
        }
        ResultBlock& added = results.emplace_back(ResultBlock{block.rows.first, block.columns.first, last.sums});
        added.computed = job.addProduct(added.sums, block);
    }
    finish(object, waits);
    return true;
}

bool iterateInto(MatmulObject& object, const View& result, bool addsToLast, Site site)
{
    if (!isReadyFor("Iterate", object, site)) return false;
    const BlockOrder order(object, false);
    const bool isFirst = !object.iterated;
    if (!advance(object, order)) return false;
    MatmulJob job("Iterate", object, site);
    if (isFirst) job.startProduct();
    const BlockRanges block = order[object.iterated - 1];
    const int64_t height = fractalsIn(block.rows.count) * FRACTAL_ROWS;
    const Layout layout = byGroups(0, FRACTAL_ROWS, height * RESULT_ROW_BYTES, RESULT_ROW_BYTES);
    if (!isIn(job.step(CUBE), result, "localCmatrix", {Space::L0C})) return true;
    Matrix sums = job.startOf(block);
    if (addsToLast) sums = readMatrix(job.step(CUBE), result, layout, sums.type, sums.rows, sums.columns);
    job.addProduct(sums, block);
    writeMatrix(job.step(CUBE), result, layout, part(sums, 0, 0, height, fractalsIn(sums.columns) * FRACTAL_ROWS));
    return true;
}

void takeResult(MatmulObject& object, const MatmulOutput& output, bool again, Site site)
{
    if (!runsHere("GetTensorC", site)) return;
    MatmulResults& results = unit().results[&object];
    if (!again) {
        if (results.waiting.empty()) {
            fault("matmul_not_ready", siteId(site),
                  "GetTensorC waits for ever: no Iterate has left it a block to take");
            stopCore();
        }
        results.taken = std::move(results.waiting.front());
        results.waiting.pop_front();
        ++object.taken;
    }
    const bool isSequential = output.isSequential || (results.areInWorkspace && !output.storage.isGlobal);
    MatmulJob("GetTensorC", object, site).store(results.taken, {output.storage, output.atomic, isSequential});
    awaitResults();
}

void iterateAll(MatmulObject& object, const MatmulOutput& output, bool waits, Site site)
{
    if (!isReadyFor("IterateAll", object, site)) return;
    const bool isForBoth = object.isShared && !core->role.isCube && output.storage.isGlobal;
    if (isForBoth) meetOtherClient(site);
    MatmulJob job("IterateAll", object, site);
    job.startProduct();
    const BlockOrder order(object, false);
    const int64_t blockSize = output.isSequential ? int64_t(object.tiling.baseM) * object.tiling.baseN : 0;
    for (int64_t index = 0; index < order.count() && !(isForBoth && core->role.subBlock); ++index) {
        if (!order.skips(index)) job.store(compute(job, order[index]), output, {index * blockSize});
    }
    object.iterated = 0;
    if (isForBoth) meetOtherClient(site);
    finish(object, waits || !output.storage.isGlobal);
}

void iterateBatches(MatmulObject& object, const MatmulOutput& output, const Batches& batches, bool waits, Site site)
{
    if (!isReadyFor("IterateBatch", object, site)) return;
    const int64_t count = std::max(batches.ofA, batches.ofB), summed = summedProducts(object);
    if (std::min(batches.ofA, batches.ofB) <= 0 || count % batches.ofA || count % batches.ofB || count % summed) {
        return fault("invalid_argument", siteId(site),
                     "IterateBatch is given %ld matrices of A and %ld of B; one count must "
                     "be a multiple of the other, and of the G that is summed",
                     batches.ofA, batches.ofB);
    }
    MatmulJob job("IterateBatch", object, site);
    job.startProduct();
    const BlockOrder order(object, false);
    const int64_t results = count / summed;
    for (int64_t at = 0; at < batches.rounds * results; ++at) {
        const int64_t round = at / results, result = at % results;
        auto placesOf = [&](int64_t product) -> BatchPlaces {
            return {
                placeOfInput(object, Side::LEFT, product / (count / batches.ofA), batches.ofA, round, batches.strideA),
                placeOfInput(object, Side::RIGHT, product / (count / batches.ofB), batches.ofB, round, batches.strideB),
                object.hasBiasForEachBatch ? at * object.n : 0};
        };
        for (int64_t index = 0; index < order.count(); ++index) {
            ResultBlock block = compute(job, order[index], placesOf(result * summed));
            for (int64_t term = 1; term < summed; ++term)
                block.computed = job.addProduct(block.sums, order[index], placesOf(result * summed + term));
            job.store(block, {output.storage, output.atomic},
                      placeOfResult(object, result, results, round, output.isSequential));
        }
    }
    object.taken = 0;
    finish(object, waits || !output.storage.isGlobal);
}

uint8_t* takeBatches(MatmulObject& object, const View& to, const Batches& batches, Site site)
{
    if (!runsHere("GetBatchTensorC", site)) return nullptr;
    const int64_t results = std::max(batches.ofA, batches.ofB) / summedProducts(object), size = sizeOf(object.c.type);
    uint8_t* first = object.workspace + placeOfResult(object, 0, results, object.taken++, false).offset * size;
    if (to.buffer != NO_BUFFER) {
        const Call call = MatmulJob("GetBatchTensorC", object, site).step(MTE2);
        const int64_t count = placeOfResult(object, 0, results, 1, true).offset;
        if (!setup.isTimeOnly)
            writeMatrix(call, to, byRows(0, count, 0), readRow(call, first, object.c.type, 0, count));
        timing::globalCopy({call.name, MTE2, call.site}, first, {0, count * size});
    }
    awaitResults();
    return first;
}

}  // namespace opsmith::cube
