// Tasks for the skeleton Scatter.

// Cores share the axes that are not indexed, so no two update one element. Where an index names a whole row, rows
// are copied. Else threads update elements, or without them each element is a row.
Draft DraftScatter(const Task& task, const Machine& machine)
{
    constexpr int64_t ROW_BITS = 1024;  // threads are quicker than a copy of less
    Folding folding = FoldingOf(task);
    const int64_t last = folding.kept.empty() ? -1 : folding.kept.back();
    const View& target = task.views[task.loads];
    const bool hasRows = last >= 0 && target.strides[last] == 1 && task.views.back().strides[last] == 0;
    const bool isWide = hasRows && folding.task.shape[last] * target.bits >= ROW_BITS;
    const bool usesThreads = task.known.usesThreads && machine.hasThreads && !isWide;
    if (!usesThreads && !hasRows) {
        folding.kept.push_back(-1);
    }
    Draft draft = SizeReduction(StartRows(folding, machine, !usesThreads || FoldsColumns(folding)), machine, false);
    draft.job.usesThreads = usesThreads;
    return draft;
}

// Copies `base` to `result`, and puts there the updates that the stage makes of `loads`. `suitsThreads` says whether
// a thread can compute with their dtype.
void AddScatter(Plan& plan, const Stage& stage, const std::string& reduction, bool suitsThreads, const View& base,
                const View& indices, int64_t axis, const Views& loads, const View& result)
{
    const std::vector<std::string> names = {"none", "add", "mul", "max", "min"};
    const int64_t at = Axis(axis, Count(result.shape));
    Check(Contains(names, reduction), "the reduction is not known");
    Check(indices.shape.size() == result.shape.size(), "the tensor and its indices differ in rank");
    View reached = result;
    for (int64_t i = 0; i < Count(result.shape); ++i) {
        Check(i == at || indices.shape[i] <= result.shape[i], "the indices do not fit in the tensor");
        reached = i == at ? reached : Stepped(reached, i, 0, indices.shape[i]);
    }
    const View target = PickedAlong(plan, reached, indices, at);
    Task task = ReductionTask(stage, indices.shape, {at - Count(result.shape)}, loads, {target}, {}, {});
    task.views.push_back(Stepped(reached, at, 0, 1));  // it also reads what it stores to
    task.draft = DraftScatter;
    task.known.put = static_cast<Put>(std::find(names.begin(), names.end(), reduction) - names.begin());
    task.known.usesThreads = suitsThreads;
    AddMove(plan, base, result);
    AddTask(plan, task);
}

// Where an input is copied, updated and then copied back, and nothing else reads it, it is updated where it is.
void ScatterInPlace(Plan& plan)
{
    std::vector<Task>& tasks = plan.tasks;
    for (size_t in = 0; in < tasks.size(); ++in) {
        for (size_t out = in + 2; out < tasks.size(); ++out) {
            const Views copy = tasks[in].views;
            const Views back = tasks[out].views;
            const bool isRound = tasks[in].stage.number == 0 && tasks[out].stage.number == 0 &&
                                 tasks[in + 1].draft == DraftScatter && IsWholeTemporary(back[0]) &&
                                 SharesMemory(copy[1], back[0]) && SharesMemory(copy[0], back[1]);
            if (isRound && Product(copy[0].shape) == copy[0].memory.size && IsWhole(copy[0]) &&
                UsesOf(plan, copy[0]) == 2 && UsesOf(plan, copy[1]) == 4 &&
                plan.homes[copy[1].memory.tensor].memory.source == Source::WORKSPACE) {
                plan.homes[copy[1].memory.tensor] = back[1];
                tasks.erase(tasks.begin() + out);
                tasks.erase(tasks.begin() + in);
            }
        }
    }
}
