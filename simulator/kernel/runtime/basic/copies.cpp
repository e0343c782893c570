// NDDMA, and copies of slices and of columns.
#include <set>

#include "common.h"
#include "machine/copy.h"
#include "timing/calls.h"

namespace opsmith::basic {
namespace {

// The elements that some axes reach, in as few runs as can be, whatever their order.
class Footprint {
public:
    void add(int64_t size, int64_t stride)
    {
        if (size == 1 || stride == 0) return;
        int at = rank++;
        for (; at > 0 && axes[at - 1].stride > stride; --at) axes[at] = axes[at - 1];
        axes[at] = {size, stride};
    }

    // Calls `visit(offset, length)` until it returns false.
    template <typename Visit>
    bool forEachRun(Visit visit) const
    {
        int64_t length = 1;
        int joined = 0;
        for (; joined < rank && axes[joined].stride <= length; ++joined)
            length += (axes[joined].size - 1) * axes[joined].stride;
        int64_t index[MAX_COPY_AXES] = {};
        for (int64_t offset = 0; visit(offset, length);) {
            int axis = joined;
            for (; axis < rank && ++index[axis] == axes[axis].size; index[axis++] = 0)
                offset -= (axes[axis].size - 1) * axes[axis].stride;
            if (axis == rank) return true;
            offset += axes[axis].stride;
        }
        return false;
    }

    // The runs as rows of elements of `size` bytes, all taken to be as far apart as the nearest.
    Span asRows(int size) const
    {
        Span span = {0, size};
        for (int axis = 0; axis < rank; ++axis) {
            const auto [count, stride] = axes[axis];
            if (span.rows == 1 && stride * size <= span.bytes) {
                span.bytes += (count - 1) * stride * size;
            } else {
                span.rows *= count;
                span.pitch = span.pitch ? span.pitch : stride * size;
            }
        }
        return span;
    }

private:
    struct {
        int64_t size, stride;
    } axes[MAX_COPY_AXES];
    int rank = 0;
};

int64_t paddedSize(const CopyAxis& axis) { return axis.before + axis.size + axis.after; }

template <typename T>
void copyEach(uint8_t* to, const uint8_t* from, const CopyAxis& axis)
{
    for (int64_t i = 0; i < axis.size; ++i)
        memcpy(to + i * axis.toStride * sizeof(T), from + i * axis.fromStride * sizeof(T), sizeof(T));
}

// A source of null gives the constant: it is padding, or out of bounds and reported.
class StridedLoad {
public:
    StridedLoad(const Call& call, const StridedCopy& copy) : call(call), copy(copy), size(sizeOf(copy.type)) {}

    void place(int level, const Bytes& to, const Bytes& from) const
    {
        if (level < 0) return move(call, to, from ? from : scalarOf(copy.padValue, copy.type).bytes, size);
        const CopyAxis& axis = copy.axes[level];
        if (level == 0 && from.isClean && paddedSize(axis) == axis.size) return placeCleanRow(axis, to, from);
        for (int64_t i = -axis.before; i < axis.size + axis.after; ++i) {
            const int64_t nearest = std::clamp<int64_t>(i, 0, axis.size - 1);
            const bool isData = from && (i == nearest || copy.padsWithNearest);
            place(level - 1, to + (axis.before + i) * axis.toStride * size,
                  isData ? from + nearest * axis.fromStride * size : Bytes());
        }
    }

private:
    // The caller has marked the whole target as defined.
    void placeCleanRow(const CopyAxis& axis, const Bytes& to, const Bytes& from) const
    {
        if (axis.toStride == 1 && axis.fromStride == 1) {
            memcpy(to.data, from.data, axis.size * size);
            return;
        }
        (size == 1   ? copyEach<uint8_t>
         : size == 2 ? copyEach<uint16_t>
         : size == 4 ? copyEach<uint32_t>
                     : copyEach<uint64_t>)(to.data, from.data, axis);
    }

    const Call& call;
    const StridedCopy& copy;
    int size;
};

// False if the copy cannot be simulated.
bool checkAxes(const Call& call, const StridedCopy& copy)
{
    constexpr int64_t SIZE_LIMIT = 1 << 20, FROM_STRIDE_LIMIT = int64_t(1) << 40;
    bool isPadded = false;
    for (int i = 0; i < copy.rank; ++i) {
        const CopyAxis& axis = copy.axes[i];
        if (axis.size == 0) return false;
        isPadded |= paddedSize(axis) > axis.size;
        const bool hasLongStride = axis.toStride >= SIZE_LIMIT || uint64_t(axis.fromStride) >= FROM_STRIDE_LIMIT;
        if (axis.size < SIZE_LIMIT && (paddedSize(axis) == 1 || !hasLongStride)) continue;
        fault(
            "invalid_argument", call.site,
            "loop %d of this DataCopy has size {n:%ld}, loopDstStride {n:%ld} and loopSrcStride {n:%ld}; the first two "
            "must be below 2^20, and the last from 0 to below 2^40",
            i, axis.size, axis.toStride, axis.fromStride);
        return false;
    }
    if (isPadded && sizeOf(copy.type) == 8 && (copy.padsWithNearest || copy.padValue)) {
        fault("invalid_argument", call.site, "DataCopy pads %s only with the constant 0", nameOf(copy.type));
    }
    return true;
}

// Where each burst of a slice starts, in elements. It is empty, after a fault, for a slice that makes no sense.
std::vector<int64_t> burstsOf(const Call& call, const SliceAxis* axes, int rank, int perBlock)
{
    std::vector<int64_t> starts = {0};
    for (int64_t i = 0, stride = 1; i < rank; stride *= axes[i++].size) {
        const SliceAxis& axis = axes[i];
        const int64_t burst = i ? 1 : axis.burstBlocks * perBlock, period = burst + axis.gap;
        const int64_t span = axis.last - axis.first + 1 + axis.gap;
        const char* problem = axis.first > axis.last || axis.last >= axis.size ? "must lie within shapeValue"
                              : i && axis.burstBlocks != 1      ? "must have a burstLen of 1, as it is not the first"
                              : !burst || (!i && span % period) ? "must end where a burst of burstLen blocks does"
                              : int64_t(starts.size()) * (span / period) > mappedBytes() / BLOCK_BYTES ? "is too large"
                                                                                                       : nullptr;
        if (problem) {
            fault("invalid_argument", call.site, "SliceInfo %ld, from {n:%ld} to {n:%ld} of {n:%ld}, %s", i, axis.first,
                  axis.last, axis.size, problem);
            return {};
        }
        std::vector<int64_t> more;
        for (int64_t at = axis.first; at <= axis.last; at += period) {
            for (int64_t start : starts) more.push_back(start + at * stride);
        }
        starts = std::move(more);
    }
    return starts;
}

}  // namespace

void loadStrided(const View& to, const uint8_t* from, const StridedCopy& copy, Site site)
{
    const Call call = beginCall("DataCopy", MTE2, site);
    requireInstruction(call, "DataCopy with NdDmaParams", DType::uint8);
    if (!checkAxes(call, copy)) return;
    ++core->work.copies;
    const int size = sizeOf(copy.type);
    Footprint read, written;
    for (int i = 0; i < copy.rank; ++i) {
        read.add(copy.axes[i].size, copy.axes[i].fromStride);
        written.add(paddedSize(copy.axes[i]), copy.axes[i].toStride);
    }

    Bytes target;
    const bool fits = written.forEachRun([&](int64_t offset, int64_t length) {
        const Bytes run = access(call, to, {offset * size, length * size}, Use::WRITE, size);
        if (run) markDefined(run, length * size);
        if (!offset) target = run;
        return bool(run);
    });
    timing::globalCopy(call, from, read.asRows(size));
    if (!fits) return;

    Bytes source;
    const bool isInside = read.forEachRun([&](int64_t offset, int64_t length) {
        const GlobalRun run = access(call, from + offset * size, length * size, Use::READ);
        core->work.bytesIn += length * size;
        if (run.size < length * size) return false;
        const bool isClean = (!offset || source.isClean) && !hasJunk(run.bytes, run.size);
        if (!offset) source = run.bytes;
        source.isClean = isClean;
        return true;
    });
    StridedLoad(call, copy).place(copy.rank - 1, target, isInside ? source : Bytes());
}

void copySlices(const View& local, uint8_t* global, const Slices& slices, bool isLoad, Site site)
{
    const Call call = beginCall("DataCopy", isLoad ? MTE2 : MTE3, site);
    requireInstruction(call, "DataCopy with SliceInfo", DType::uint8);
    if (slices.rank < 1 || slices.rank > MAX_COPY_AXES) {
        return fault("invalid_argument", call.site, "DataCopy takes slices of 1 to %d axes, not {n:%ld}", MAX_COPY_AXES,
                     slices.rank);
    }
    const int size = sizeOf(slices.type);
    const std::vector<int64_t> near = burstsOf(call, slices.local, slices.rank, BLOCK_BYTES / size);
    const std::vector<int64_t> far = burstsOf(call, slices.global, slices.rank, BLOCK_BYTES / size);
    const int64_t bytes = slices.local[0].burstBlocks * BLOCK_BYTES;
    if (near.empty() || far.empty()) return;
    if (near.size() != far.size() || slices.local[0].burstBlocks != slices.global[0].burstBlocks) {
        return fault("invalid_argument", call.site,
                     "the slices have %zu bursts of %ld blocks in the unified buffer, and %zu of %ld in global memory; "
                     "make them the same",
                     near.size(), slices.local[0].burstBlocks, far.size(), slices.global[0].burstBlocks);
    }
    ++core->work.copies;
    const int64_t pitch = far.size() > 1 ? (far[1] - far[0]) * size : 0;
    timing::globalCopy(call, global, {far[0] * size, bytes, int64_t(far.size()), pitch});
    for (size_t i = 0; i < near.size(); ++i) {
        const Bytes burst = access(call, local, {near[i] * size, bytes}, isLoad ? Use::WRITE : Use::READ);
        if (!burst) return;
        if (isLoad) {
            load(call, burst, global + far[i] * size, bytes);
        } else {
            store(call, global + far[i] * size, burst, bytes);
        }
    }
}

void copyColumns(const View& local, uint8_t* global, const Columns& columns, bool isLoad, Site site)
{
    const Call call = beginCall("DataCopy", isLoad ? MTE2 : MTE3, site);
    requireInstruction(call, "DataCopy between ND and NZ", DType::uint8);
    const int64_t width = columns.columnBytes, count = divideUp(columns.rowBytes, width);
    if (columns.matrices * columns.rows * count * width > mappedBytes()) {
        return fault("outside_buffer", call.site,
                     "DataCopy is given {n:%ld} matrices of {n:%ld} rows of {n:%ld} B, which no buffer holds",
                     columns.matrices, columns.rows, columns.rowBytes);
    }
    if (!columns.rows || !count) return;
    ++core->work.copies;
    for (int64_t matrix = 0; matrix < columns.matrices; ++matrix) {
        timing::globalCopy(
            call, global,
            {matrix * columns.globalMatrixStride, columns.rowBytes, columns.rows, columns.globalRowStride});
    }
    // A row is moved whole, through this.
    const Scratch staging(count * width);
    const Bytes row = staging.bytes();
    for (int64_t matrix = 0; matrix < columns.matrices; ++matrix) {
        Bytes first;
        for (int64_t column = count - 1; column >= 0; --column) {
            const int64_t offset = matrix * columns.localMatrixStride + column * columns.localColumnStride;
            first = access(call, local, {offset, width, columns.rows, columns.localRowStride},
                           isLoad ? Use::WRITE : Use::READ);
            if (!first) return;
        }
        for (int64_t index = 0; index < columns.rows; ++index) {
            uint8_t* far = global + matrix * columns.globalMatrixStride + index * columns.globalRowStride;
            if (isLoad) load(call, row, far, columns.rowBytes);
            for (int64_t column = 0; column < count; ++column) {
                const Bytes near = first + (index * columns.localRowStride + column * columns.localColumnStride);
                if (isLoad) {
                    move(call, near, row + column * width, BLOCK_BYTES);
                } else {
                    move(call, row + column * width, near, width);
                }
            }
            if (!isLoad) store(call, far, row, columns.rowBytes);
        }
    }
}

const void* intern(const void* bytes, size_t size)
{
    static std::set<std::string> kept;
    return kept.emplace(static_cast<const char*>(bytes), size).first->data();
}

}  // namespace opsmith::basic
