// LoadData's 3D form: a block of the matrix that has one row for each place of a window on a feature map.
#include "machine/buffers.h"
#include "machine/elementwise.h"
#include "machine/scheduler.h"
#include "timing/calls.h"
#include "unit.h"

namespace opsmith::cube {
namespace {

constexpr int64_t IN_PADDING = -1, PAST_THE_MAP = -2;

// The matrix's columns go by block of channels, then by place in the filter, then by channel.
// Only the last block may have fewer channels than 32 B hold.
class WindowReader {
public:
    WindowReader(const Call& call, const View& from, const Windows& windows)
        : call(call), from(from), windows(windows), map(registers().maps[windows.usesRightMap])
    {
        outH = places(map.height + map.padTop + map.padBottom, windows.filterH, windows.dilationH, windows.strideH);
        outW = places(map.width + map.padLeft + map.padRight, windows.filterW, windows.dilationW, windows.strideW);
    }

    Matrix read(int64_t firstRow, int64_t firstColumn) const
    {
        Matrix block(windows.type, windows.rows, windows.columns);
        const int64_t whole = blockWidth(windows.type), taps = windows.filterH * windows.filterW;
        for (int64_t column = 0, count; column < block.columns; column += count) {
            const int64_t channelBlock = (firstColumn + column) / (whole * taps);
            const int64_t within = (firstColumn + column) % (whole * taps);
            const int64_t width = std::min(whole, windows.channels - channelBlock * whole);
            if (width <= 0 || within >= width * taps) break;
            count = std::min(width - within % width, block.columns - column);
            const int64_t start = channelBlock * map.height * map.width * whole + within % width;
            readTap(block, column, count, firstRow, within / width, start, width);
        }
        return block;
    }

private:
    static int64_t places(int64_t size, int64_t filter, int64_t dilation, int64_t stride)
    {
        const int64_t room = size - (filter - 1) * dilation - 1;
        return room < 0 ? 0 : room / std::max(stride, int64_t(1)) + 1;
    }

    // The pixel that one place in the filter covers, for one row of the matrix.
    int64_t pixelOf(int64_t row, int64_t tap) const
    {
        if (row >= outH * outW) return PAST_THE_MAP;
        const int64_t y = row / outW * windows.strideH + tap / windows.filterW * windows.dilationH - map.padTop;
        const int64_t x = row % outW * windows.strideW + tap % windows.filterW * windows.dilationW - map.padLeft;
        return y < 0 || y >= map.height || x < 0 || x >= map.width ? IN_PADDING : y * map.width + x;
    }

    // `start` is the element of the first pixel, and `pitch` the elements from one pixel to the next.
    void readTap(Matrix& block, int64_t column, int64_t count, int64_t firstRow, int64_t tap, int64_t start,
                 int64_t pitch) const
    {
        const DType type = windows.type;
        const int64_t step = packedSize(type, pitch), boundary = registers().boundary;
        const int64_t base = from.address - core->memory(Space::L1).bytes.data;
        auto offsetOf = [&](int64_t pixel) {
            const int64_t offset = packedSize(type, start) + pixel * step;
            return boundary && base + offset >= boundary ? (base + offset) % boundary - base : offset;
        };
        for (int64_t row = 0, rows; row < block.rows; row += rows) {
            const int64_t pixel = pixelOf(firstRow + row, tap);
            rows = 1;
            if (pixel < 0) {
                pad(block, row, column, count, pixel == PAST_THE_MAP);
                continue;
            }
            const int64_t offset = offsetOf(pixel);
            while (row + rows < block.rows && pixelOf(firstRow + row + rows, tap) == pixel + rows &&
                   offsetOf(pixel + rows) == offset + rows * step)
                ++rows;
            // Past the boundary it goes on from the start of L1, whichever buffer is there.
            const View source = offset < 0 ? wholeMemoryView(Space::L1) : from;
            const Span span = {offset < 0 ? base + offset : offset, packedSize(type, count), rows, step};
            const Bytes bytes = access(call, source, span, Use::READ, 1);
            for (int64_t i = 0; i < rows; ++i) {
                if (bytes) {
                    readRun(call, block, row + i, column, bytes + i * step, count);
                } else {
                    pad(block, row + i, column, count, true);
                }
            }
        }
    }

    void pad(Matrix& block, int64_t row, int64_t column, int64_t count, bool isJunk) const
    {
        const int size = sizeOf(block.type);
        fillLanes(&block.data[(row * block.columns + column) * size], reinterpret_cast<uint8_t*>(&registers().padValue),
                  size, count);
        const Origin origin = isJunk ? paddingOrigin(call) : 0;
        for (int64_t i = 0; origin && i < count; ++i) block.markJunk(row, column + i, origin);
    }

    Call call;
    View from;
    Windows windows;
    FeatureMap map;
    int64_t outH, outW;
};

Layout targetLayout(Space space, const Matrix& matrix, bool isTransposed)
{
    const int64_t width = blockWidth(matrix.type);
    if (setupNumber("left_is_nz")) return byGroups(0, width, registers().windowGroupStride * FRACTAL_BYTES);
    if (space == Space::L0B) return byGroups(0, width, fractalsIn(matrix.rows) * FRACTAL_BYTES);
    // Sixteen rows are transposed at a time, which for float is two fractals.
    const int64_t columns = isTransposed ? fractalsIn(matrix.columns) * FRACTAL_ROWS : matrix.columns;
    return byBands(0, width, fractalsIn(columns, width) * FRACTAL_BYTES);
}

}  // namespace

void loadWindows(const View& to, const View& from, const Windows& windows, Site site)
{
    if (!runsOnCube("LoadData", site)) return;
    const Call call = beginCall("LoadData", MTE1, site);
    if (!isIn(call, from, "src", {Space::L1}) || !isIn(call, to, "dst", {Space::L0A, Space::L0B})) return;
    const FeatureMap& map = registers().maps[windows.usesRightMap];
    const WindowRepeats& repeats = registers().repeats;
    if (!map.height || !map.width || !windows.channels || !windows.filterH || !windows.filterW || !repeats.count)
        return;
    const int64_t size = repeats.count * windows.rows * packedSize(windows.type, windows.columns);
    if (!size) return;
    if (!isAtMost(call, "a size in bytes", size, mappedBytes())) stopCore();
    access(call, from, {0, 0}, Use::READ);
    ++core->work.copies;
    timing::spend(call, timing::localCopyCycles(Space::L1, spaceOf(to), size));
    if (setup.isTimeOnly) return;

    // The repeats lie side by side, as one matrix.
    const int64_t width = blockWidth(windows.type);
    const int64_t rowStep = repeats.isAlongK ? 0 : fractalsIn(windows.rows) * FRACTAL_ROWS;
    const int64_t columnStep = repeats.isAlongK ? fractalsIn(windows.columns, width) * width : 0;
    Matrix matrix(windows.type, windows.rows + (repeats.count - 1) * rowStep,
                  windows.columns + (repeats.count - 1) * columnStep);
    const WindowReader reader(call, from, windows);
    for (int64_t i = 0; i < repeats.count; ++i) {
        paste(matrix, i * rowStep, i * columnStep,
              reader.read(windows.firstRow + (rowStep ? i * repeats.stride * FRACTAL_ROWS : 0),
                          windows.firstColumn + (columnStep ? i * repeats.stride * width : 0)));
    }
    const bool transposes = windows.transposes || spaceOf(to) == Space::L0B;
    if (transposes) matrix = transposed(matrix);
    const Layout layout = targetLayout(spaceOf(to), matrix, transposes);
    writeMatrix(call, to, layout, part(matrix, 0, 0, matrix.rows, fractalsIn(matrix.columns, width) * width));
}

}  // namespace opsmith::cube
