#include "matmul_job.h"

#include "arithmetic.h"
#include "machine/buffers.h"
#include "machine/elementwise.h"
#include "machine/order.h"
#include "machine/scheduler.h"
#include "machine/support.h"
#include "timing/calls.h"

namespace opsmith::cube {
namespace {

// A deep product is taken in parts, so that its factors stay in the processor's cache.
int64_t depthAtOnce(const MatmulObject& object)
{
    return object.splitsDepth ? object.tiling.baseK : object.copyA || object.copyB ? object.k : 512;
}

// A vector core's own atomic mode does not reach the cube core.
class AtomicMode {
public:
    AtomicMode(int atomic, DType type) : before(core->registers.atomic), typeBefore(core->registers.atomicType)
    {
        if (atomic || !core->role.isCube) {
            core->registers.atomic = Atomic(atomic & 3);
            core->registers.atomicType = type;
        }
    }
    ~AtomicMode()
    {
        core->registers.atomic = before;
        core->registers.atomicType = typeBefore;
    }

private:
    Atomic before;
    DType typeBefore;
};

// What one vector core gets of a result that goes to both.
ResultBlock halfOf(const ResultBlock& block, int subBlock, const MatmulObject& object)
{
    const bool halvesColumns = object.policy == MatmulObject::HALF_OF_COLUMNS;
    const Matrix& sums = block.sums;
    const int64_t all = halvesColumns ? sums.columns : sums.rows, half = divideUp(all, 2);
    const int64_t first = subBlock * half, count = std::min(half, all - first);
    if (halvesColumns) return {block.row, block.column / 2, part(sums, 0, first, sums.rows, count)};
    return {block.row / 2, block.column, part(sums, first, 0, count, sums.columns)};
}

}  // namespace

MatmulJob::MatmulJob(const char* name, const MatmulObject& object, Site site)
    : name(name), object(object), site(siteId(site))
{
    if (core->role.isCube) return;
    orderAfter(CUBE, EVERY_PIPE);
    askCube(object);
    std::swap(core->work, core->delegatedWork);
}

MatmulJob::~MatmulJob()
{
    if (!core->role.isCube) std::swap(core->work, core->delegatedWork);
}

Call MatmulJob::step(Pipe pipe)
{
    if (!core->role.isCube) pipe = CUBE;
    if (pipe == CUBE || pipe == FIXPIPE) {
        for (Pipe earlier : {MTE2, MTE1, CUBE, pipe}) orderAfter(pipe, earlier);
    }
    return beginCall(name, pipe, site);
}

Call MatmulJob::stepFor(const Storage& source)
{
    // The flag that follows its own load of one operand also covers the kernel's earlier load of the other.
    if (core->role.isCube && (object.a.storage.isGlobal || object.b.storage.isGlobal)) orderAfter(MTE1, MTE2);
    return step(source.isGlobal ? MTE2 : MTE1);
}

void MatmulJob::startProduct()
{
    for (std::deque<HeldFactor>& held : unit().results[&object].held) held.clear();
    unit().results[&object].pipeline.startProduct();
    if (goesThroughWorkspace(object.a.storage)) core->work.bytesOut += packedSize(object.a.type, object.m * object.k);
    if (goesThroughWorkspace(object.b.storage)) core->work.bytesOut += packedSize(object.b.type, object.k * object.n);
}

Matrix MatmulJob::startOf(const BlockRanges& block, const BatchPlaces& places)
{
    const DType type = isInteger(object.a.type) ? DType::int32 : DType::float32;
    const MatmulOperand& bias = object.bias;
    if (!bias.isSet || !object.tiling.isBias || block.depth.first || setup.isTimeOnly)
        return Matrix(type, block.rows.count, block.columns.count);
    const Matrix row =
        readRow(stepFor(bias.storage), bias.storage, bias.type, places.bias + block.columns.first, block.columns.count);
    return repeatedRow(converted(row, type), block.rows.count);
}

// The tiles lie at the end of L1, A's last.
Matrix MatmulJob::factorFromCallback(Side side, Range lines, Range depth)
{
    const TCubeTiling& tiling = object.tiling;
    const bool isLeft = side == Side::LEFT;
    const MatmulOperand& operand = isLeft ? object.a : object.b;
    auto tileDepth = [&](int steps) { return int64_t(tiling.baseK) * (object.loadsSteps ? std::max(steps, 1) : 1); };
    const int64_t leftBytes = packedSize(object.a.type, tiling.baseM * tileDepth(tiling.stepKa));
    const int64_t rightBytes = packedSize(object.b.type, tiling.baseN * tileDepth(tiling.stepKb));
    const int64_t start = setup.capacity[int(Space::L1)] - leftBytes - (isLeft ? 0 : rightBytes);
    const View tile = viewAt(Space::L1, std::max(start, int64_t(0)), isLeft ? leftBytes : rightBytes, Site::here());
    const int64_t step = tileDepth(isLeft ? tiling.stepKa : tiling.stepKb), width = blockWidth(operand.type);
    const int line = lines.first / (isLeft ? tiling.baseM : tiling.baseN);

    Matrix factor(DType::float32, isLeft ? lines.count : depth.count, isLeft ? depth.count : lines.count);
    for (int64_t done = 0; done < depth.count; done += step) {
        const int count = std::min(step, depth.count - done), level = (depth.first + done) / tiling.baseK;
        const int rows = isLeft ? lines.count : count, columns = isLeft ? count : lines.count;
        orderAfter(MTE2, EVERY_PIPE);
        (isLeft ? object.copyA : object.copyB)(
            object, {tile, operand.storage.global, isLeft ? line : level, isLeft ? level : line, rows, columns});
        orderAfter(core->role.isCube ? MTE1 : CUBE, MTE2);
        if (setup.isTimeOnly) continue;
        const int64_t height = operand.isTransposed ? columns : rows;
        const Matrix stored = readMatrix(stepFor(tile), tile, byGroups(0, width, fractalsIn(height) * FRACTAL_BYTES),
                                         operand.type, height, rows + columns - height);
        paste(factor, isLeft ? 0 : done, isLeft ? done : 0,
              asFactor(operand.isTransposed ? transposed(stored) : stored));
    }
    return factor;
}

// It is loaded, unless L1 still holds it.
const Matrix& MatmulJob::factor(Side side, Range lines, Range depth, BatchPlace place)
{
    const bool isLeft = side == Side::LEFT;
    std::deque<HeldFactor>& held = unit().results[&object].held[int(side)];
    if (isLeft ? object.copyA : object.copyB) {
        held = {{0, 0, 0, factorFromCallback(side, lines, depth)}};
        return held.back().factor;
    }
    const size_t room = stripsInL1(object, side) * divideUp(object.k, depthAtOnce(object));
    while (held.size() > room) held.pop_front();
    for (const HeldFactor& it : held) {
        if (it.batchOffset == place.offset && it.firstLine == lines.first && it.firstDepth == depth.first)
            return it.factor;
    }
    const MatmulOperand& operand = isLeft ? object.a : object.b;
    if (goesThroughWorkspace(operand.storage))
        core->work.bytesIn += packedSize(operand.type, lines.count * depth.count);
    held.push_back({place.offset, lines.first, depth.first,
                    readFactor(stepFor(operand.storage), object, side, lines, depth, place)});
    return held.back().factor;
}

Moment MatmulJob::addProduct(Matrix& sums, const BlockRanges& block, const BatchPlaces& places)
{
    for (int64_t done = 0, stride = depthAtOnce(object); done < block.depth.count; done += stride) {
        const Range depth = {block.depth.first + done, std::min(stride, block.depth.count - done)};
        if (setup.isTimeOnly) {
            if (object.copyA) factorFromCallback(Side::LEFT, block.rows, depth);
            if (object.copyB) factorFromCallback(Side::RIGHT, block.columns, depth);
            continue;
        }
        const Matrix& left = factor(Side::LEFT, block.rows, depth, places.a);
        accumulate(sums, left, factor(Side::RIGHT, block.columns, depth, places.b));
    }
    core->work.cubeCalls += divideUp(block.depth.count, object.tiling.baseK);
    return unit().results[&object].pipeline.multiply(step(CUBE), object, block, places);
}

void MatmulJob::storeByCallback(const ResultBlock& block, const MatmulOutput& output, const Layout& layout)
{
    const Matrix& sums = block.sums;
    const int64_t height = fractalsIn(sums.rows) * FRACTAL_ROWS, width = fractalsIn(sums.columns) * FRACTAL_ROWS;
    const View tile = viewAt(Space::L0C, 0, height * width * sizeof(float), Site::here());
    orderAfter(CUBE, FIXPIPE);
    writeMatrix(step(CUBE), tile, byGroups(0, FRACTAL_ROWS, height * RESULT_ROW_BYTES, RESULT_ROW_BYTES),
                part(sums, 0, 0, height, width));
    step(FIXPIPE);
    core->timeline.await(FIXPIPE, block.computed);
    // For NZ, CANN gives the gap between two groups.
    const int64_t stride =
        object.c.format == CubeFormat::NZ
            ? (layout.groupStride - (output.isSequential ? 0 : sums.rows * layout.rowStride)) / BLOCK_BYTES
            : layout.rowStride / sizeOf(object.c.type);
    object.copyC(object, {tile, output.storage.global + layout.offset, int(block.row / object.tiling.baseM),
                          int(block.column / object.tiling.baseN), int(sums.rows), int(sums.columns), stride, output});
}

// From a cube core into the unified buffer of one vector core, or half into that of each.
void MatmulJob::handOver(const Call& call, const ResultBlock& result, const MatmulOutput& output, BatchPlace place)
{
    const bool isSplit = object.isShared || object.policy >= MatmulObject::HALF_OF_ROWS;
    for (int subBlock : {0, 1}) {
        if (!isSplit && subBlock != object.subBlock) continue;
        ResultBlock own = isSplit ? halfOf(result, subBlock, object) : result;
        const Layout layout = resultLayout(object, own.sums, own.row, own.column, output.isSequential, place);
        if (const PeerBuffer peer(call, output.storage.local, subBlock); peer.exists())
            writeMatrix(call, peer.view(), layout, own.sums);
    }
}

void MatmulJob::store(const ResultBlock& whole, const MatmulOutput& output, BatchPlace place)
{
    const Storage& to = output.storage;
    const bool isToVectorCore = !to.isGlobal && spaceOf(to.local) == Space::UB;
    const bool isHandedOver = isToVectorCore && core->role.isCube;
    if (isHandedOver && !requireInstruction(step(FIXPIPE), "Fixpipe to the unified buffer", DType::uint8)) return;
    if (object.copiesAllOfC && isToVectorCore && !isHandedOver)
        return fault("not_modelled", site, "a vector core's %s through a policy's CopyCubeOut is not modelled", name);
    const bool isHalved = isToVectorCore && !isHandedOver && object.isShared && !goesThroughWorkspace(to);
    ResultBlock half;
    if (isHalved) half = halfOf(whole, core->role.subBlock, object);
    const ResultBlock& block = isHalved ? half : whole;

    const AtomicMode atomic(output.atomic, object.c.type);
    if (object.copyC && (to.isGlobal || object.copiesAllOfC)) {
        Matrix shape(object.c.type, block.sums.rows, block.sums.columns);
        return storeByCallback(block, output,
                               resultLayout(object, shape, block.row, block.column, output.isSequential, place));
    }
    Conversion conversion = {block.sums.type, object.c.type, object.hasRelu, object.scaling, false, object.quantWord};
    if (conversion.target == DType::int32) conversion.scaling = Conversion::NONE;
    Matrix words;
    if (conversion.scaling == Conversion::WORD_FOR_EACH_COLUMN && !setup.isTimeOnly)
        words = readRow(stepFor(object.quantWords), object.quantWords, DType::uint64, whole.column, block.sums.columns);
    const Call call = step(FIXPIPE);
    Matrix result = setup.isTimeOnly ? Matrix(object.c.type, block.sums.rows, block.sums.columns)
                                     : convertResult(call, block.sums, conversion, words);
    const Layout layout = resultLayout(object, result, block.row, block.column, output.isSequential, place);
    if (isHandedOver && !setup.isTimeOnly) {
        handOver(call, {block.row, block.column, result}, output, place);
    } else if (!setup.isTimeOnly) {
        writeMatrix(call, to, layout, result);
    }
    ++core->work.copies;
    unit().results[&object].pipeline.store(call, object, whole.computed, to,
                                           spanOf(layout, result.type, result.rows, result.columns));
    if (!goesThroughWorkspace(to)) return;
    core->work.bytesOut += result.data.size();
    core->work.bytesIn += result.data.size();
}

}  // namespace opsmith::cube
