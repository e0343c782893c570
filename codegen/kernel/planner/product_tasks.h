// Tasks for the cube. Their views end with the factors, and `isReduced` marks the axes of the depth.

constexpr int64_t FRACTAL_SIDE = 16;

constexpr int64_t MAX_BLOCK_SIDE = 256;  // which fills the smallest bias table

constexpr int64_t LINE_BYTES = 512;  // of L2. A copy pays for each line that it touches

constexpr int64_t HANDOVER_SLOTS = 2;  // as in the kernel

Machine WithCube(const gert::TilingContext* context, Machine machine, bool hasCube)
{
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const auto bytesOf = [&platform](platform_ascendc::CoreMemType memory) {
        uint64_t bytes = 0;
        platform.GetCoreMemSize(memory, bytes);
        return static_cast<int64_t>(bytes);
    };
    if (hasCube) {
        machine.blockCores = 2;
        machine.l1Bytes = bytesOf(platform_ascendc::CoreMemType::L1);
        machine.l0Bytes =
            std::min(bytesOf(platform_ascendc::CoreMemType::L0_A), bytesOf(platform_ascendc::CoreMemType::L0_B));
        machine.sumBytes = bytesOf(platform_ascendc::CoreMemType::L0_C);
    }
    return machine;
}

int64_t CubeCount(const Machine& machine) { return DivideUp(machine.cores, machine.blockCores); }

// Sizes the cube's buffers for the job's block, and shares its units among the cores.
void FitCube(Job& job, const Machine& machine, int64_t depthBytes)
{
    CubeJob& cube = job.cube;
    const int64_t squareBytes = FRACTAL_SIDE * 4;  // whole squares of any dtype
    int64_t l0Bytes = squareBytes;
    while (l0Bytes < depthBytes && 4 * l0Bytes * std::max(cube.blockRows, cube.blockColumns) <= machine.l0Bytes) {
        l0Bytes *= 2;
    }
    const int64_t biasBytes = cube.bias == Element::NONE ? 0 : MAX_BLOCK_SIDE * 4;
    const int64_t room = (machine.l1Bytes - biasBytes) / 2 / (cube.blockRows + cube.blockColumns);
    cube.l0Bytes = l0Bytes;
    cube.l1Bytes = std::min({room / l0Bytes * l0Bytes, RoundUp(depthBytes, l0Bytes), std::max(l0Bytes, LINE_BYTES)});
    cube.usesUnitFlag = 2 * cube.blockRows * cube.blockColumns * 4 > machine.sumBytes;
    job.cores = std::min(job.units * machine.blockCores, machine.cores);
    job.parts = 1;
}

// How many lines of L2 it takes to fill a buffer of L1 with so many rows of a factor.
int64_t LinesToFetch(const View& factor, const Factor& layout, int64_t rowAxis, int64_t rows, int64_t depthBytes)
{
    const int64_t size = factor.bits / 8;
    const bool isTransposed = At(factor.strides, -3) != 1;
    const int64_t bytes = isTransposed ? rows * size : depthBytes;
    const int64_t stride = At(factor.strides, isTransposed ? -3 : rowAxis) * size;
    if (stride == bytes || layout.groupStride != 0) {
        return DivideUp(rows * depthBytes, LINE_BYTES);
    }
    const int64_t offsets = bytes | stride | LINE_BYTES;
    const int64_t alignment = offsets & -offsets;  // of each run's start
    return (isTransposed ? depthBytes / size : rows) * (bytes + LINE_BYTES - alignment) / LINE_BYTES;
}

// Roughly, for 32 B of depth: a fractal of sums takes a cycle, and a line from L2 takes 4. The two mostly overlap.
double CyclesOf(const Task& task, const Job& job, const Machine& machine)
{
    const CubeJob& cube = job.cube;
    const double sums = cube.blockRows * cube.blockColumns / (FRACTAL_SIDE * FRACTAL_SIDE);
    const int64_t lines = LinesToFetch(At(task.views, -2), cube.left, -2, cube.blockRows, cube.l1Bytes) +
                          LinesToFetch(At(task.views, -1), cube.right, -1, cube.blockColumns, cube.l1Bytes);
    const double loads = 4.0 * lines * 32 / cube.l1Bytes;
    return DivideUp(job.units, CubeCount(machine)) * (std::max(sums, loads) + std::min(sums, loads) / 4 + 4);
}

// The job with the block that ends soonest.
Job WithBestBlock(const Task& task, Job job, const Machine& machine)
{
    const int64_t bits = task.views.back().bits;
    const int64_t side = std::max(FRACTAL_SIDE, BLOCK_BITS / bits);
    const int64_t rows = At(task.shape, -2);
    const int64_t columns = At(task.shape, -1);
    const int64_t outer = Product(Part(task.shape, 0, job.keptAxes));
    // The unit flag needs Mmad and Fixpipe to cover the same fractals, which whole squares of bytes may not.
    const bool isPadded =
        RoundUp(rows, side) != RoundUp(rows, FRACTAL_SIDE) || RoundUp(columns, side) != RoundUp(columns, FRACTAL_SIDE);
    Job best = job;
    double least = INFINITY;
    for (int64_t height = side; height <= std::min(RoundUp(rows, side), MAX_BLOCK_SIDE); height += side) {
        for (int64_t width = side; width <= std::min(RoundUp(columns, side), MAX_BLOCK_SIDE); width += side) {
            job.cube.blockRows = height;
            job.cube.blockColumns = width;
            job.units = outer * DivideUp(rows, height) * DivideUp(columns, width);
            FitCube(job, machine, At(task.shape, -3) * bits / 8);
            const double cycles = CyclesOf(task, job, machine);
            if (cycles < least && (isPadded ? 2 : 1) * height * width * 4 <= machine.sumBytes) {
                least = cycles;
                best = job;
            }
        }
    }
    return best;
}

// Makes a load read what the cube has handed over, whose rows are `pitch` sums apart.
void ReadFromSlot(Draft& draft, size_t load, int64_t pitch)
{
    View& view = draft.task.views[load];
    view = Dense(Source::ABSENT, WORKSPACE, draft.task.shape, 32);
    view.strides = Join(Dims(view.shape.size() - 2, 0), {pitch, 1});
    draft.accesses[load].route = Route::DIRECT;
    draft.accesses[load].isHandedOver = true;
    draft.accesses[load].bits = view.bits;
}

// The tallest tile that fits, of at most `rows` and in steps of `step`.
bool FitRows(Draft& draft, const Machine& machine, int64_t rows, int64_t step, int64_t width, int64_t buffers)
{
    for (int64_t tiles = 1; tiles <= DivideUp(rows, step); ++tiles) {
        if (LayOut(draft, machine, RoundUp(DivideUp(rows, tiles), step), width, MAX_TILE, buffers)) {
            return true;
        }
    }
    return false;
}

Draft DraftProduct(const Task& task, const Machine& machine)
{
    Draft draft = StartDraft(task, machine);
    Job& job = draft.job = WithBestBlock(task, draft.job, machine);
    const int64_t rows = std::min<int64_t>(job.cube.blockRows, At(task.shape, -2));
    const int64_t columns = std::min<int64_t>(job.cube.blockColumns, At(task.shape, -1));
    if (job.cube.result != Element::NONE) {
        job.height = rows;
        job.width = job.capacity = columns;
        return draft;
    }
    for (size_t i = 0; i < task.loads; ++i) {
        if (task.views[i].memory.source == Source::CUBE) {
            ReadFromSlot(draft, i, job.cube.blockColumns);
        }
    }
    const int64_t share = DivideUp(rows, machine.blockCores);
    Check(FitRows(draft, machine, share, 1, columns, 2) || FitRows(draft, machine, share, 1, columns, 1),
          "the smallest tile does not fit in the unified buffer");
    const int64_t slots = DivideUp(job.cores, machine.blockCores) * HANDOVER_SLOTS;
    draft.scratchBytes = slots * job.cube.blockRows * job.cube.blockColumns * 4;
    return draft;
}

// The sum of `left * right` over `axes`, which are the last ones.
void AddProduct(Plan& plan, int64_t stage, const Dims& axes, const View& left, const View& right, const View& sums)
{
    const Dims shape = Broadcast(left.shape, right.shape);
    const Dims kept = Part(shape, 0, -Count(axes));
    if (Product(kept) == 0) {
        return;
    }
    std::vector<bool> isReduced(kept.size(), false);
    isReduced.resize(shape.size(), true);
    const Views views = {left, right, WithShape(sums, Join(kept, Dims(axes.size(), 1)))};
    AddTask(plan, {DraftProduct, {stage, 0, 0, 0, 0, 0, 0}, shape, isReduced, views, 2, 1, 0, Job()});
    Task& task = plan.tasks.back();
    std::rotate(task.views.begin(), task.views.begin() + 2, task.views.end());
    task.loads = 0;
    task.known.cube.stage = stage;
    task.known.cube.result = Element::SUM;
}

// A map that adds a bias to sums and converts them, which the cube may be able to do. Both dtypes are Elements.
void AddFinish(Plan& plan, int64_t stage, int64_t workBits, const Dims& shape, const Views& loads, const Views& stores,
               int64_t result, int64_t bias)
{
    const size_t before = plan.tasks.size();
    AddMap(plan, stage, workBits, shape, loads, stores);
    if (plan.tasks.size() > before) {
        plan.tasks.back().known.cube.narrowed = static_cast<Element>(result);
        plan.tasks.back().known.cube.bias = static_cast<Element>(bias);
    }
}
