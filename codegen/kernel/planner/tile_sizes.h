// A job's tile, buffers and cores.

constexpr int64_t GRANULE = 256;  // elements, as in the kernel

constexpr int64_t BANK_SKEW = 256;  // bytes, as in the kernel

constexpr int64_t MAX_RUNS = 4088;  // in one DataCopyPad, as a multiple of 8

constexpr int64_t MAX_TILE = 32768;  // elements

constexpr int64_t MIN_CAPACITY = 512;  // elements, so that high-level calls have room

constexpr int64_t CORE_BYTES = 4096;  // less of a tensor is not worth starting a core for

int64_t StagingBytes(const Job& job, const View& view, const Access& access)
{
    const int64_t rows = At(view.strides, -2) == 0 ? 1 : job.height;
    const int64_t columns = At(view.strides, -1) == 0 ? 1 : job.width;
    const bool byRows = access.route == Route::BY_ROWS;
    const int64_t inner = byRows ? columns : rows;
    const int64_t span = (inner - 1) * std::abs(At(view.strides, byRows ? -1 : -2)) + (view.bits < 8 ? 8 : 1);
    const int64_t runBits = access.isSparse ? inner * BLOCK_BITS : RoundUp(span * view.bits, BLOCK_BITS);
    return std::max((byRows ? rows : columns) * runBits, job.pitch * view.bits) / 8;
}

// Sizes every buffer for tiles of `height` by `width`, which formulas take `piece` elements at a time.
// Returns whether they fit.
bool LayOut(Draft& draft, const Machine& machine, int64_t height, int64_t width, int64_t piece, int64_t buffers)
{
    const Task& task = draft.task;
    const Stage& stage = task.stage;
    Job& job = draft.job;
    job.height = height;
    job.width = width;
    job.pitch = RoundUp(width, draft.alignment);
    job.buffers = buffers;
    job.inputBuffers = job.heldSteps > 1 && job.units <= job.cores ? 1 : buffers;  // no core has a next unit
    job.stagingBuffers = 1;
    const bool isTurned = stage.passes != 0 && stage.isNative == 0 && height > 1;
    const int64_t loaded = RoundUp((isTurned ? RoundUp(height, 8) : height) * job.pitch, GRANULE);
    const int64_t capacity = job.capacity = std::max(std::min(piece, loaded), MIN_CAPACITY);
    int64_t input = 0, staging = 0, staged = 0, output = 0, rowOutput = 0;
    int64_t table = stage.passes == 0 ? 0 : job.foldsInLittleRoom ? 8 * RoundUp(height, 8) : capacity;
    bool fits = height <= MAX_RUNS;
    for (size_t i = 0; i < task.loads + task.stores + task.rowStores; ++i) {
        const View& view = task.views[i];
        Access& access = draft.accesses[i];
        int64_t& end = i >= task.loads + task.stores   ? rowOutput
                       : i >= task.loads               ? output
                       : access.route == Route::DIRECT ? input
                                                       : staged;
        access.place = end;
        const bool isRowStore = i >= task.loads + task.stores;
        const int64_t stored = isRowStore && job.foldsInLittleRoom ? RoundUp(height, GRANULE) : capacity;
        end += i >= task.loads ? stored * view.bits / 8 : access.route == Route::NONE ? 0 : loaded * view.bits / 8;
        if (access.route == Route::BY_ROWS || access.route == Route::BY_COLUMNS) {
            const bool isRepeatedRow = At(view.strides, -2) == 0 && At(view.strides, -1) == 1 && width > 1;
            staging = std::max(staging, StagingBytes(job, view, access));
            // A whole row that repeats, such as a norm's weights, is staged once.
            const bool stays = isRepeatedRow && width == At(task.shape, -1);
            table = stays ? table : std::max(table, loaded);
            job.stagingBuffers = stays ? job.stagingBuffers : buffers;
            fits = fits && (height == 1 || view.bits >= 8 || (At(view.strides, -1) == 1 && IsOnBytes(task, view)));
            fits = fits && (width <= MAX_RUNS || (access.route == Route::BY_ROWS && !access.isSparse) ||
                            At(view.strides, -1) == 0);
            fits = fits && (staging <= 65536 || isRepeatedRow);  // Gather's offsets for bytes have 16 bits
        }
    }
    const auto bytes = [](int64_t wanted) { return static_cast<uint32_t>(std::max<int64_t>(wanted, 32)); };
    input *= job.heldSteps;
    job.inputBytes = bytes(input);
    job.stagingBytes = bytes(staging);
    job.stagedBytes = bytes(staged);
    job.tableBytes = bytes(table == 0 ? 0 : (table + GRANULE) * 4);
    job.outputBytes = bytes(std::max(output, rowOutput));
    job.workBytes = bytes(capacity / 8 * stage.workBits + stage.workBits / 32 * BANK_SKEW);
    const int64_t tiles = (stage.tiles + (stage.isNative != 0 ? 1 : 2)) * (capacity + GRANULE) -
                          (job.foldsInLittleRoom ? capacity / 4 * 3 : 0);
    const int64_t totals = job.foldsTiles ? capacity : job.foldsColumns ? width : height;
    const int64_t values = (stage.values + 1) * RoundUp(totals, GRANULE) +
                           (stage.passes == 0 ? 0 : BANK_SKEW / std::max<int64_t>(stage.elementBytes, 1));
    const int64_t total = job.inputBuffers * input + buffers * std::max(output, rowOutput) +
                          job.stagingBuffers * staging + staged + job.tableBytes + job.workBytes +
                          (tiles + values) * stage.elementBytes;
    return fits && total + 512 <= machine.bufferBytes;  // with the buffers that are only a block
}

// The largest tile of at most `area` elements that fits, no wider than `widest` unless its rows run out.
bool FitTile(Draft& draft, const Machine& machine, int64_t area, int64_t widest, int64_t buffers)
{
    const int64_t rows = At(draft.task.shape, -2);
    const int64_t columns = At(draft.task.shape, -1);
    for (area = std::min(area, MAX_TILE); area >= 1; area = area * 7 / 8) {
        int64_t width = std::min(area, std::max(widest, area / rows));
        const int64_t step = width >= 4 * GRANULE ? GRANULE : draft.alignment;
        width = width >= columns ? columns : width >= step ? width / step * step : width;
        int64_t height = std::min(std::max<int64_t>(area / RoundUp(width, draft.alignment), 1), rows);
        // Elements of less than a byte are only staged a row at a time, and a narrow tile must end on a byte.
        const bool isCutOnByte = width == columns || width % 8 == 0;
        if (isCutOnByte && (LayOut(draft, machine, height, width, MAX_TILE, buffers) ||
                            (draft.alignment > 32 && LayOut(draft, machine, 1, width, MAX_TILE, buffers)))) {
            return true;
        }
    }
    return false;
}

int64_t TilesAlong(const Draft& draft, int64_t axis)
{
    return DivideUp(At(draft.task.shape, axis), axis == -1 ? draft.job.width : draft.job.height);
}

// Cores for a task, so that each gets `least` bytes of its narrowest tensor.
int64_t CoresFor(const Draft& draft, const Machine& machine, int64_t least)
{
    const int64_t bytes = Product(draft.task.shape) * std::max<int64_t>(BLOCK_BITS / draft.alignment, 8) / 8;
    return std::min(std::max<int64_t>(bytes / least, 1), machine.cores);
}

// Shrinks the tile so that every core gets as many. Without DataCopyPad, the last one should not be under a block.
void EvenOut(Draft& draft, const Machine& machine, int64_t axis, int64_t others, int64_t cores)
{
    const int64_t size = At(draft.task.shape, axis);
    const int64_t step = axis == -2 ? 1 : draft.job.width > GRANULE ? GRANULE : draft.alignment;
    const int64_t fitted = axis == -2 ? draft.job.height : draft.job.width;
    const int64_t tiles = std::max<int64_t>(RoundUp(others * DivideUp(size, fitted), cores) / others, 1);
    int64_t span = std::min(RoundUp(DivideUp(size, tiles), step), fitted);
    while (!machine.hasCopyPad && span > 64 + step && size % span != 0 && size % span < draft.alignment) {
        span -= step;
    }
    const Job& job = draft.job;
    LayOut(draft, machine, axis == -2 ? span : job.height, axis == -2 ? job.width : span, MAX_TILE, job.buffers);
}
