// Tasks for the skeleton Map.

// A tile's columns follow the outputs. Its rows follow an input that is transposed, or else a long axis.
Task OrderMap(Task task)
{
    for (int64_t axis = 0; axis < Count(task.shape); ++axis) {
        if (task.views[task.loads].strides[axis] < 0) {
            for (View& view : task.views) {
                view = Stepped(view, axis, task.shape[axis] - 1, task.shape[axis], -1);
            }
        }
    }
    Dims axes = MergeAxes(task);
    bool isDense = !axes.empty();
    for (size_t i = task.loads; IsStore(task, i); ++i) {
        isDense = isDense && task.views[i].strides[axes.back()] <= 1;
    }
    const int64_t across = isDense ? TakeLast(axes) : -1;
    const int64_t width = across < 0 ? 1 : task.shape[across];
    int64_t down = axes.empty() ? -1 : axes.back();
    for (const int64_t axis : axes) {
        down = task.shape[down] * width < 2048 && task.shape[axis] > task.shape[down] ? axis : down;
    }
    for (size_t i = 0; i < task.loads && across >= 0; ++i) {
        const Dims& strides = task.views[i].strides;
        for (const int64_t axis : axes) {
            down = std::abs(strides[across]) > 1 && std::abs(strides[axis]) == 1 ? axis : down;
        }
    }
    axes.erase(std::remove(axes.begin(), axes.end(), down), axes.end());
    return WithAxes(task, Join(axes, {down, across}));
}

// Each core gets at least `coreBytes` of the narrowest tensor.
Draft SizeMap(const Task& task, const Machine& machine, int64_t coreBytes)
{
    Draft draft = StartDraft(OrderMap(task), machine);
    bool isTransposed = false;
    for (size_t i = 0; i < draft.task.loads; ++i) {
        isTransposed =
            isTransposed || (draft.accesses[i].route == Route::BY_COLUMNS && At(draft.task.views[i].strides, -1) != 0);
    }
    const int64_t cores = CoresFor(draft, machine, coreBytes);
    const int64_t outer = Product(Part(draft.task.shape, 0, -2));
    const int64_t widest = isTransposed ? 128 : MAX_TILE;
    Check(FitTile(draft, machine, MAX_TILE, widest, 2) || FitTile(draft, machine, MAX_TILE, widest, 1),
          "the smallest tile does not fit in the unified buffer");
    if (TilesAlong(draft, -1) == 1 && outer * At(draft.task.shape, -2) >= cores) {
        EvenOut(draft, machine, -2, outer, cores);
    } else {
        EvenOut(draft, machine, -2, outer * TilesAlong(draft, -1), isTransposed ? 1 : cores);
        EvenOut(draft, machine, -1, outer * TilesAlong(draft, -2), cores);
    }
    draft.job.units = outer * TilesAlong(draft, -2) * TilesAlong(draft, -1);
    draft.job.cores = std::min(cores, draft.job.units);
    draft.job.parts = 1;
    return draft;
}

// Two loads may turn out to be the same, as a half of `x` is in `x * cos + concat([-second, first]) * sin`.
void FindTwins(Draft& draft)
{
    const Views& views = draft.task.views;
    for (size_t i = 0; i < draft.task.loads; ++i) {
        Access& access = draft.accesses[i];
        for (size_t j = 0; j < i && access.route == Route::DIRECT && !access.isIndexed && !access.isTwin; ++j) {
            access.isTwin =
                !draft.accesses[j].isIndexed && SharesMemory(views[i], views[j]) && AreLaidAlike(views[i], views[j]);
            access.place = draft.accesses[access.isTwin ? j : i].place;
        }
    }
}

Draft DraftMap(const Task& task, const Machine& machine)
{
    Draft draft = SizeMap(task, machine, CORE_BYTES);
    FindTwins(draft);
    return draft;
}

void AddMap(Plan& plan, int64_t stage, int64_t workBits, const Dims& shape, Views loads, const Views& stores)
{
    const size_t count = loads.size();
    loads.insert(loads.end(), stores.begin(), stores.end());
    const std::vector<bool> isReduced(shape.size(), false);
    AddTask(plan,
            {DraftMap, {stage, workBits, 0, 0, 0, 0, 0}, shape, isReduced, loads, count, stores.size(), 0, Job()});
}
