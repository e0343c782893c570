// Copies into L1, L0A, L0B and their side buffers.
#include "machine/buffers.h"
#include "machine/elementwise.h"
#include "machine/scheduler.h"
#include "machine/support.h"
#include "timing/calls.h"
#include "unit.h"

namespace opsmith::cube {
namespace {

constexpr int64_t INDEX_FRACTAL_BYTES = FRACTAL_BYTES / BYTES_FOR_EACH_INDEX;

Layout shifted(Layout layout, int64_t bytes)
{
    layout.offset += bytes;
    return layout;
}

bool checkRoute(const Call& call, const Storage& to, const Storage& from, DType type)
{
    if (call.pipe == MTE3) return isIn(call, to.local, "dst", {Space::L1});
    if (call.pipe == MTE1)
        return isIn(call, from.local, "src", {Space::L1}) && isIn(call, to.local, "dst", {Space::L0A, Space::L0B});
    if (!isIn(call, to.local, "dst", {Space::L1, Space::L0A, Space::L0B})) return false;
    if (spaceOf(to.local) != Space::L1) requireInstruction(call, "LoadData from global memory to L0", DType::uint8);
    return true;
}

void timeCopy(const Call& call, const Storage& to, const Storage& from, const MatrixCopy& copy)
{
    const Span span = spanOf(copy.from, copy.type, copy.rows, copy.columns);
    if (!from.isGlobal) {
        const int64_t bytes = copy.repeats * span.rows * span.bytes;
        return timing::spend(call, timing::localCopyCycles(spaceOf(from.local), spaceOf(to.local), bytes));
    }
    if (span.rows == 1 || span.pitch == span.bytes)
        return timing::globalCopy(call, from.global,
                                  {span.offset, span.rows * span.bytes, copy.repeats, copy.fromStep});
    for (int64_t index = 0; index < copy.repeats; ++index)
        timing::globalCopy(call, from.global + index * copy.fromStep, span);
}

}  // namespace

void copyMatrices(const Storage& to, const Storage& from, const MatrixCopy& copy, Site site)
{
    const bool isFromVectorCore = !from.isGlobal && spaceOf(from.local) == Space::UB && spaceOf(to.local) == Space::L1;
    if (isFromVectorCore ? core->role.isCube : !core->role.isCube && !core->ownsL1)
        return skipOnThisCore(copy.name, siteId(site));
    const Call call = beginCall(copy.name, from.isGlobal ? MTE2 : isFromVectorCore ? MTE3 : MTE1, site);
    if (!checkRoute(call, to, from, copy.type)) return;
    if (!isAtMost(call, "a size in bytes", copy.rows * packedSize(copy.type, copy.columns), mappedBytes())) stopCore();
    if (!copy.repeats || !copy.rows || !copy.columns) return;
    ++core->work.copies;
    timeCopy(call, to, from, copy);
    for (int64_t index = 0; index < copy.repeats && !setup.isTimeOnly; ++index) {
        Matrix matrix =
            readMatrix(call, from, shifted(copy.from, index * copy.fromStep), copy.type, copy.rows, copy.columns);
        if (copy.transposes) matrix = transposed(matrix);
        if (matrix.columns % copy.to.width)
            matrix = part(matrix, 0, 0, matrix.rows, fractalsIn(matrix.columns, copy.to.width) * copy.to.width);
        writeMatrix(call, to, shifted(copy.to, index * copy.toStep), matrix);
    }
}

void fill(const View& to, int64_t repeats, int64_t blocks, int64_t gap, uint64_t value, int size, Site site)
{
    if (!runsOnCube("Fill", site)) return;
    const bool isL1 = spaceOf(to) == Space::L1;
    const Call call = beginCall("Fill", isL1 ? MTE2 : MTE1, site);
    if (!isIn(call, to, "dst", {Space::L1, Space::L0A, Space::L0B}) || !repeats || !blocks) return;
    if (!isL1) requireInstruction(call, "Fill of L0", DType::uint8);
    const int64_t unit = isL1 ? BLOCK_BYTES : FRACTAL_BYTES, bytes = blocks * unit, pitch = bytes + gap * unit;
    timing::spend(call, timing::localCopyCycles(Space::L1, spaceOf(to), repeats * bytes));
    const Bytes first = access(call, to, {0, bytes, repeats, pitch}, Use::WRITE, unit);
    for (int64_t index = 0; first && index < repeats; ++index) {
        fillLanes(first.data + index * pitch, reinterpret_cast<uint8_t*>(&value), size, bytes / size);
        markDefined(first + index * pitch, bytes);
    }
}

void widenBias(const View& to, const View& from, const MatrixCopy& copy, Site site)
{
    if (!runsOnCube(copy.name, site)) return;
    const Call call = beginCall(copy.name, MTE1, site);
    if (!isIn(call, from, "src", {Space::L1}) || !isIn(call, to, "dst", {Space::BIAS})) return;
    requireInstruction(call, "DataCopy to the bias table", copy.type);
    const Matrix bias = readMatrix(call, from, copy.from, copy.type, copy.rows, copy.columns);
    writeMatrix(call, to, copy.to, converted(bias, DType::float32));
    ++core->work.copies;
    timeCopy(call, to, from, copy);
}

void loadScales(const View& operand, const View& from, const MatrixCopy& copy, Site site)
{
    if (!runsOnCube(copy.name, site) || !copy.rows || !copy.columns) return;
    const Call call = beginCall(copy.name, MTE1, site);
    if (!isIn(call, from, "srcMx", {Space::L1}) || !isIn(call, operand, "dst", {Space::L0A, Space::L0B})) return;
    timing::spend(call, timing::localCopyCycles(Space::L1, Space::BIAS, copy.rows * copy.columns));
    if (setup.isTimeOnly) return;
    const Matrix scales = readMatrix(call, from, copy.from, copy.type, copy.rows, copy.columns);
    if (const Bytes side = scalesOf(call, operand, (copy.rows - 1) * copy.to.rowStride + copy.columns))
        packMatrix(side, copy.to, scales);
}

void loadSparseIndices(const View& operand, const View& from, int64_t firstFractal, int64_t fractals, Site site)
{
    if (!runsOnCube("LoadDataWithSparse", site) || !fractals) return;
    const Call call = beginCall("LoadDataWithSparse", MTE1, site);
    if (!isIn(call, from, "idx", {Space::L1}) || !isIn(call, operand, "dst", {Space::L0B})) return;
    const int64_t size = fractals * INDEX_FRACTAL_BYTES;
    const Bytes indices = access(call, from, {firstFractal * INDEX_FRACTAL_BYTES, size}, Use::READ);
    if (const Bytes side = sparseIndicesOf(call, operand, size); side && indices) move(call, side, indices, size);
}

}  // namespace opsmith::cube
