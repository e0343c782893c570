// Tasks for the cube. Their views end with the factors, and `isReduced` marks the axes of the depth.

constexpr int64_t FRACTAL_SIDE = 16;

constexpr int64_t MAX_BLOCK_SIDE = 256;  // which fills the smallest bias table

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

// The block that ends soonest. For each 32 B of depth, a fractal of sums takes a cycle, and so do 3 rows from L2.
void ChooseBlock(Draft& draft, const Machine& machine)
{
    const Task& task = draft.task;
    const View& left = At(task.views, -2);
    const int64_t rows = At(task.shape, -2);
    const int64_t columns = At(task.shape, -1);
    const int64_t outer = Product(Part(task.shape, 0, draft.job.keptAxes));
    const int64_t side = std::max(FRACTAL_SIDE, BLOCK_BITS / left.bits);
    const int64_t lineStep = 64;  // along an axis that is dense in memory, so that copies take whole cache lines
    const int64_t rowStep = At(left.strides, -3) == 1 ? side : lineStep;
    int64_t least = INT64_MAX;
    for (int64_t tall = rowStep; tall <= MAX_BLOCK_SIDE; tall += rowStep) {
        for (int64_t wide = lineStep; wide <= MAX_BLOCK_SIDE; wide += lineStep) {
            const int64_t height = std::min(tall, RoundUp(rows, side));
            const int64_t width = std::min(wide, RoundUp(columns, side));
            const int64_t blocks = outer * DivideUp(rows, height) * DivideUp(columns, width);
            const int64_t cycles = height * width / (FRACTAL_SIDE * FRACTAL_SIDE) + (height + width) / 3 + 8;
            const int64_t cost = DivideUp(blocks, CubeCount(machine)) * cycles;
            // The unit flag needs Mmad and Fixpipe to cover the same fractals, which whole squares of bytes may not.
            const bool isPadded = RoundUp(rows, side) != RoundUp(rows, FRACTAL_SIDE) ||
                                  RoundUp(columns, side) != RoundUp(columns, FRACTAL_SIDE);
            if (cost < least && (isPadded ? 2 : 1) * height * width * 4 <= machine.sumBytes) {
                least = cost;
                draft.job.cube.blockRows = height;
                draft.job.cube.blockColumns = width;
                draft.job.units = blocks;
            }
        }
    }
}

// Sizes the cube's buffers for the job's block, and shares its units among the cores.
void FitCube(Job& job, const Machine& machine, int64_t depthBytes)
{
    CubeJob& cube = job.cube;
    const int64_t step = FRACTAL_SIDE * 4;  // bytes that are whole squares of any dtype
    const int64_t longer = std::max(cube.blockRows, cube.blockColumns);
    const int64_t l0Bytes = std::min(machine.l0Bytes / 2 / longer / step * step, RoundUp(depthBytes, step));
    const int64_t biasBytes = MAX_BLOCK_SIDE * 4;
    const int64_t parts = (machine.l1Bytes - biasBytes) / 2 / (cube.blockRows + cube.blockColumns) / l0Bytes;
    cube.l0Bytes = l0Bytes;
    cube.l1Bytes = std::min({parts, DivideUp(depthBytes, l0Bytes), int64_t{4}}) * l0Bytes;
    cube.usesUnitFlag = 2 * cube.blockRows * cube.blockColumns * 4 > machine.sumBytes;
    job.cores = std::min(job.units * machine.blockCores, machine.cores);
    job.parts = 1;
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
    Job& job = draft.job;
    ChooseBlock(draft, machine);
    FitCube(job, machine, At(task.shape, -3) * task.views.back().bits / 8);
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
