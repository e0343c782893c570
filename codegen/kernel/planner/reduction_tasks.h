// Tasks for the skeleton Reduction.

// A task whose axes are merged, and those of them that have more than one element.
struct Folding {
    Task task;
    Dims kept;
    Dims reduced;
};

Folding FoldingOf(const Task& task)
{
    Folding folding = {task, {}, {}};
    for (const int64_t axis : MergeAxes(folding.task)) {
        (task.isReduced[axis] ? folding.reduced : folding.kept).push_back(axis);
    }
    return folding;
}

// Whether memory has the last axis that is kept after the last that is reduced.
bool FoldsColumns(const Folding& folding)
{
    return !folding.kept.empty() && (folding.reduced.empty() || folding.kept.back() > folding.reduced.back());
}

// A tile has those two axes.
Draft StartRows(Folding folding, const Machine& machine, bool foldsColumns)
{
    const int64_t lastKept = TakeLast(folding.kept);
    const int64_t lastReduced = TakeLast(folding.reduced);
    const Dims tile = foldsColumns ? Dims{lastReduced, lastKept} : Dims{lastKept, lastReduced};
    Draft draft = StartDraft(WithAxes(folding.task, Join(Join(folding.kept, folding.reduced), tile)), machine);
    draft.job.foldsColumns = foldsColumns;
    draft.job.keptAxes = folding.kept.size();
    return draft;
}

Draft StartReduction(const Task& task, const Machine& machine)
{
    const Folding folding = FoldingOf(task);
    return StartRows(folding, machine, FoldsColumns(folding));
}

// Keeps one row, or a core's part of it, in the buffers through every pass, with smaller pieces for the formulas.
bool FitLongRow(Draft& draft, const Machine& machine, int64_t width)
{
    for (const int64_t buffers : {2, 1}) {
        for (int64_t pieces = 1; width <= 4 * MAX_TILE && (pieces == 1 || width / pieces >= 512 * buffers); ++pieces) {
            if (LayOut(draft, machine, 1, width, RoundUp(DivideUp(width, pieces), 2 * GRANULE), buffers)) {
                return true;
            }
        }
    }
    return false;
}

// A tile for `share` of the reduced axis. Where there are several passes, it is worth having all of that at once.
void FitReduction(Draft& draft, const Machine& machine, int64_t share)
{
    const bool isRevisited = draft.task.stage.passes > 1;
    const int64_t widest = !draft.job.foldsColumns ? share : isRevisited ? 64 : 512;
    Check(FitTile(draft, machine, MAX_TILE, widest, 2) || FitTile(draft, machine, MAX_TILE, widest, 1),
          "the smallest tile does not fit in the unified buffer");
    const Draft tiled = draft;
    if (!draft.job.foldsColumns && draft.job.width < share && !(isRevisited && FitLongRow(draft, machine, share))) {
        draft = tiled;
    }
}

Draft SizeReduction(Draft draft, const Machine& machine, bool sharesRows)
{
    Job& job = draft.job;
    const Dims shape = draft.task.shape;
    const int64_t kept = job.foldsColumns ? -1 : -2;
    const int64_t folded = job.foldsColumns ? -2 : -1;
    const int64_t outerKept = Product(Part(shape, 0, job.keptAxes));
    const int64_t outerFolded = Product(Part(shape, job.keptAxes, -2));
    const int64_t cores = CoresFor(draft, machine, CORE_BYTES);
    const int64_t groups = outerKept * (job.foldsColumns ? DivideUp(At(shape, -1), 64) : At(shape, -2));
    // With too few rows for the cores, several share each. They meet in the workspace, so each needs more work.
    int64_t parts = sharesRows ? std::max<int64_t>(CoresFor(draft, machine, 4 * CORE_BYTES) / groups, 1) : 1;
    const int64_t cuts = DivideUp(parts, outerFolded);
    const int64_t step = job.foldsColumns ? 1 : GRANULE;
    const int64_t share = std::min(RoundUp(DivideUp(At(shape, folded), cuts), step), At(shape, folded));
    FitReduction(draft, machine, share);
    if (job.capacity >= job.width) {
        const int64_t height = std::min<int64_t>(job.height, job.foldsColumns ? share : job.height);
        LayOut(draft, machine, height, std::min<int64_t>(job.width, job.foldsColumns ? job.width : share), MAX_TILE,
               job.buffers);
        EvenOut(draft, machine, kept, outerKept, parts > 1 ? groups : cores);
    }
    job.units = outerKept * TilesAlong(draft, kept);
    const int64_t room = job.capacity / RoundUp(job.foldsColumns ? job.width : job.height, 8);  // for Merge
    parts = std::min({parts, outerFolded * TilesAlong(draft, folded), machine.cores / job.units, room});
    job.parts = std::max<int64_t>(parts, 1);
    job.cores = job.parts > 1 ? job.units * job.parts : std::min(cores, job.units);
    return draft;
}

// The tiles are those of a map over the axes that are kept. Whole tiles are folded, along the axes in front of them.
Draft DraftByTiles(Task task, const Machine& machine)
{
    const Dims shape = task.shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        task.shape[axis] = task.isReduced[axis] ? 1 : shape[axis];
    }
    task.known.foldsTiles = true;
    const int64_t terms = Product(shape) / Product(task.shape);
    Draft draft = SizeMap(task, machine, CORE_BYTES / std::min<int64_t>(terms, 16));
    draft.job.keptAxes = draft.task.shape.size() - 2;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] != task.shape[axis]) {
            draft.task.shape.insert(draft.task.shape.end() - 2, shape[axis]);
            for (size_t i = 0; i < task.views.size(); ++i) {
                Dims& strides = draft.task.views[i].strides;
                strides.insert(strides.end() - 2, task.views[i].strides[axis]);
            }
        }
    }
    return draft;
}

// Whether a tile of the last kept axis and the last reduced one would be tiny, and the kept ones make a larger one.
bool HasShortAxes(const Folding& folding)
{
    if (folding.kept.size() < 2 || folding.reduced.empty()) {
        return false;
    }
    const Dims& shape = folding.task.shape;
    const int64_t terms = shape[folding.reduced.back()];
    const bool isTiny = shape[folding.kept.back()] * terms < 512 && (FoldsColumns(folding) || terms <= 16);
    return isTiny && std::any_of(folding.kept.begin(), folding.kept.end() - 1,
                                 [&](int64_t axis) { return shape[axis] > 2 * terms; });
}

// Where a core's part of a row takes several tiles, as a group's channels do in a group norm, smaller ones may all
// stay in the buffers through every pass.
Draft HoldSteps(const Draft& tiled, const Machine& machine)
{
    const Job& job = tiled.job;
    const Dims& shape = tiled.task.shape;
    const int64_t outerFolded = Product(Part(shape, job.keptAxes, -2));
    const bool isReloaded = tiled.task.stage.passes > 1 && outerFolded * TilesAlong(tiled, -1) > job.parts;
    if (!isReloaded || job.foldsColumns || !machine.hasCopyPad || (job.parts > 1 && job.height > 1)) {
        return tiled;
    }
    Draft draft = tiled;
    const int64_t whole = job.height * job.width;
    for (const int64_t buffers : {2, 1}) {
        for (int64_t area = whole; area == whole || area >= 2 * MIN_CAPACITY; area /= 2) {
            const int64_t width = area >= job.width ? job.width : RoundUp(area, GRANULE);
            const int64_t steps = DivideUp(outerFolded * DivideUp(At(shape, -1), width), job.parts);
            draft.job.heldSteps = std::min(steps, MAX_RUNS);
            if (steps <= MAX_RUNS &&
                LayOut(draft, machine, std::max<int64_t>(area / width, 1), width, MAX_TILE, buffers)) {
                draft.job.units = Product(Part(shape, 0, job.keptAxes)) * TilesAlong(draft, -2);
                return draft;
            }
        }
    }
    return tiled;
}

// Marks the gathers whose rows mostly repeat, as an expert's scales do for its tokens. Returns whether there are any.
bool KeepPickedRows(Draft& draft)
{
    constexpr int64_t REPEATS = 8;
    const Task& task = draft.task;
    bool keeps = false;
    for (size_t i = 0; i < task.loads && !draft.job.foldsColumns; ++i) {
        const View& view = task.views[i];
        if (draft.accesses[i].isIndexed && At(task.views[view.extras[2]].strides, -1) == 0 &&
            Product(Part(task.shape, 0, -1)) >= REPEATS * view.extras[1]) {
            draft.accesses[i].route = Route::PICKED;
            keeps = true;
        }
    }
    return keeps;
}

Draft DraftReduction(const Task& task, const Machine& machine)
{
    if (task.stage.passes == 1 && HasShortAxes(FoldingOf(task))) {
        return DraftByTiles(task, machine);
    }
    Draft draft = StartReduction(task, machine);
    // The chips that have SyncAll have Brcb too, which spreads a total over its row from one block.
    draft.job.foldsInLittleRoom =
        task.stage.isNative != 0 && task.stage.elementBytes == 4 && !draft.job.foldsColumns && machine.hasSyncAll;
    Draft keeping = draft;
    if (KeepPickedRows(keeping)) {
        keeping = SizeReduction(keeping, machine, machine.hasSyncAll);
        if (TilesAlong(keeping, -1) == 1) {
            return keeping;
        }
    }
    return HoldSteps(SizeReduction(draft, machine, machine.hasSyncAll), machine);
}

// `axes` count from the end. `terms` has the shape of what each reduction reduces.
Task ReductionTask(const Stage& stage, const Dims& shape, const Dims& axes, const Views& loads, const Views& stores,
                   const Views& rowStores, const std::vector<Dims>& terms)
{
    Task task = {DraftReduction, stage, shape, {}, loads, loads.size(), stores.size(), rowStores.size(), Job()};
    for (int64_t axis = -Count(shape); axis < 0; ++axis) {
        task.isReduced.push_back(Contains(axes, axis));
    }
    task.views.insert(task.views.end(), stores.begin(), stores.end());
    task.views.insert(task.views.end(), rowStores.begin(), rowStores.end());
    for (const Dims& own : terms) {
        Dims covered = Join(Dims(shape.size() - own.size(), 1), own);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            covered[axis] = task.isReduced[axis] ? covered[axis] : std::max<int64_t>(shape[axis], 1);
        }
        task.views.push_back(Dense(Source::POSITIONS, 0, covered, 32));
    }
    return task;
}

void AddReduction(Plan& plan, const Stage& stage, const Dims& shape, const Dims& axes, const Views& loads,
                  const Views& stores, const Views& rowStores, const std::vector<Dims>& terms)
{
    AddTask(plan, ReductionTask(stage, shape, axes, loads, stores, rowStores, terms));
}
