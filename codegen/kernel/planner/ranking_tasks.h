// Tasks for the skeleton Ranking.

constexpr int64_t MAX_RUN = 4096;  // keys that are sorted at once

// A tile's rows lie along the sorted axis, whatever their order in memory.
Draft DraftRanking(const Task& task, const Machine& machine)
{
    constexpr int64_t GROUP = 32;  // keys in a repeat of Sort
    constexpr int64_t RECORD_BYTES = 8;
    Draft draft = StartRows(FoldingOf(task), machine, false);
    Job& job = draft.job;
    draft.alignment = std::max(draft.alignment, GROUP);
    Check(FitTile(draft, machine, MAX_RUN, MAX_RUN, 2) || FitTile(draft, machine, MAX_RUN, MAX_RUN, 1),
          "the smallest tile does not fit in the unified buffer");
    const bool isLong = TilesAlong(draft, -1) > 1;
    const int64_t outer = Product(Part(draft.task.shape, 0, -2));
    const int64_t cores = CoresFor(draft, machine, CORE_BYTES);
    LayOut(draft, machine, isLong ? 1 : job.height, job.width, MAX_TILE, job.buffers);
    EvenOut(draft, machine, -2, outer, cores);
    job.units = outer * TilesAlong(draft, -2);
    job.cores = std::min(cores, job.units);
    job.parts = 1;
    draft.scratchBytes = isLong ? job.cores * 2 * At(draft.task.shape, -1) * RECORD_BYTES : 0;
    return draft;
}

// The stores get each row's ranks from `first` on. One that is not dense along them goes through the workspace.
void AddRanking(Plan& plan, const Stage& stage, const Dims& shape, const Dims& axes, int64_t first, const Views& loads,
                const Views& stores, const std::vector<Dims>& terms)
{
    const int64_t axis = Axis(axes[0], Count(shape));
    const int64_t ranks = stores[0].shape[axis];
    Check(shape[axis] <= int64_t{1} << 30, "a kernel sorts only up to 1,073,741,824 elements at a time");
    Views rows = stores;
    Views sorted;
    for (View& row : rows) {
        if (ranks > 1 && row.strides[axis] != 1) {
            const View turned = Temporary(plan, Moved(row.shape, axis, -1), row.bits);
            row = Permuted(turned, Moved(Range(0, Count(shape)), -1, axis));
        }
        sorted.push_back(row);
        sorted.back().shape[axis] = ranks == 0 ? 0 : shape[axis];
        sorted.back().strides[axis] = 1;
    }
    Task task = ReductionTask(stage, shape, axes, loads, sorted, {}, terms);
    task.draft = DraftRanking;
    task.known.firstRank = first;
    task.known.ranks = ranks;
    AddTask(plan, task);
    for (size_t i = 0; i < rows.size(); ++i) {
        if (IsInMemory(stores[i]) && !SharesMemory(rows[i], stores[i])) {
            AddMove(plan, rows[i], stores[i]);
        }
    }
}

// The lowest of some positions, and how many lie from there to the highest.
Dims SpanOf(const View& positions)
{
    Dims span = {positions.offset, 1};
    for (size_t axis = 0; axis < positions.shape.size(); ++axis) {
        const int64_t reach = (positions.shape[axis] - 1) * positions.strides[axis];
        span = {span[0] + std::min<int64_t>(reach, 0), span[1] + std::abs(reach)};
    }
    return Product(positions.shape) == 0 ? Dims{0, 0} : span;
}

// Ranks from `first` on, in their places among all of them. The others must be sliced away.
View AmongRanks(View view, const Dims& shape, int64_t axis, int64_t first)
{
    view.offset -= first * At(view.strides, axis);
    view.shape = shape;
    for (View& indices : view.indices) {
        indices = AmongRanks(indices, shape, axis, first);
    }
    return view;
}
