// Tasks for attention. Their axes end with the depth of a key, that of a value, and the keys. Their first load is the
// scores, and their views end with the queries, the keys, the values and the horizon.

bool IsLastAxis(const Dims& axes) { return axes == Dims{-1}; }

// Stands for the sums that the cube hands over.
View HandedOver() { return Dense(Source::CUBE, 0, {}, 32); }

// The values as [..., depth, keys].
View ByKeys(const View& values)
{
    const View matrices = values.shape.size() == 1 ? WithUnitAxes(values, {-1}) : values;
    return Permuted(matrices, Swapped(Range(0, Count(matrices.shape)), -2, -1));
}

// Positions that are above 0 just where `sum(added) - sum(taken) + sum(more) - sum(less)` is.
View Excess(const Dims& shape, const Views& added, const Views& taken, const Dims& more, const Dims& less)
{
    Dims strides(shape.size(), 0);
    long double first = 0;
    int64_t reach = 1;
    for (int64_t i = 0; i < Count(added) + Count(taken); ++i) {
        const int64_t sign = i < Count(added) ? 1 : -1;
        const View term = BroadcastTo(sign > 0 ? added[i] : taken[i - Count(added)], shape);
        first += sign * term.offset;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            strides[axis] += sign * term.strides[axis];
            reach += shape[axis] * std::abs(term.strides[axis]);
        }
    }
    for (int64_t i = 0; i < Count(more) + Count(less); ++i) {
        first = i < Count(more) ? first + more[i] : first - less[i - Count(more)];
    }
    return Positions(shape, strides, first > reach ? reach : first < -reach ? -reach : static_cast<int64_t>(first));
}

// Of two horizons that both hold, one that hides the later keys.
View EitherHorizon(const View& a, const View& b) { return !a.strides.empty() && a.strides.back() > 0 ? a : b; }

// The most keys at a step for which a tile of at least 8 queries fits.
bool FitKeys(Draft& draft, const Machine& machine)
{
    const int64_t mostRows = std::min(draft.job.cube.blockRows / 2, 32);  // as in OnlineSoftmax
    for (const int64_t buffers : {2, 1}) {
        for (int64_t keys = 512; keys >= 64; keys /= 2) {
            if (FitRows(draft, machine, mostRows, 8, std::min(keys, At(draft.task.shape, -1)), buffers)) {
                return true;
            }
        }
    }
    return false;
}

Draft DraftAttention(const Task& task, const Machine& machine)
{
    Draft draft = StartDraft(task, machine);
    Job& job = draft.job;
    CubeJob& cube = job.cube;
    const int64_t queries = At(task.shape, -2);
    cube.valueColumns = std::min<int64_t>(RoundUp(At(task.shape, -3), FRACTAL_SIDE), 512);
    cube.mixedRows = cube.valueColumns <= 64 ? 32 : cube.valueColumns <= 128 ? 16 : 8;
    cube.blockColumns = std::min(machine.sumBytes / (2 * 128 * 4), MAX_BLOCK_SIDE);
    cube.blockRows = cube.valueColumns <= 256 ? 128 : 64;
    const int64_t others = Product(Part(task.shape, 0, -4)) * DivideUp(At(task.shape, -3), cube.valueColumns);
    while (cube.blockRows > 32 &&
           (cube.blockRows / 2 >= queries || others * DivideUp(queries, cube.blockRows / 2) <= CubeCount(machine))) {
        cube.blockRows /= 2;
    }
    job.units = others * DivideUp(queries, cube.blockRows);
    FitCube(job, machine, 512 * 4);
    // The buffer that takes a tile's weights also takes the results, as floats.
    const int64_t mixedBytes = cube.mixedRows * cube.valueColumns * 4;
    const int64_t softmaxBytes = 10 * 1024 + 512;
    Machine rest = machine;
    rest.bufferBytes -= cube.blockRows / 2 * cube.valueColumns * 4 + 4 * mixedBytes + softmaxBytes;
    draft.alignment = std::max(draft.alignment, BLOCK_BITS / At(task.views, -2).bits);
    ReadFromSlot(draft, 0, 0);
    draft.task.views[task.loads].bits = At(task.views, -2).bits;
    Check(FitKeys(draft, rest), "the smallest tile does not fit in the unified buffer");
    draft.task.views[task.loads].bits = task.views[task.loads].bits;
    ReadFromSlot(draft, 0, job.pitch);
    job.outputBytes = std::max<int64_t>(job.outputBytes, mixedBytes);
    const int64_t slots = DivideUp(job.cores, machine.blockCores) * HANDOVER_SLOTS;
    draft.scratchBytes = slots * cube.blockRows * (2 * job.pitch + cube.valueColumns) * 4;
    return draft;
}

// `shape` is that of the weights, and `scores` that of the softmax. `factors` has the four last views.
void AddAttention(Plan& plan, int64_t stage, int64_t workBits, const Dims& shape, const Dims& scores, Views views,
                  const View& result, const Views& factors)
{
    if (Product(result.shape) == 0 || At(shape, -1) == 0) {
        AddMove(plan, Zeros(result.bits), result);
        return;
    }
    Check(At(Join({1}, scores), -1) == At(shape, -1), "the weights of one key are broadcast to several");
    const View values = WithUnitAxes(factors[2], shape.size() == 1 ? Dims{-3} : Dims{-4, -3});
    const Dims kept = Broadcast(Part(shape, 0, -1), Part(values.shape, 0, -3));
    const Dims depths = {At(factors[0].shape, -1), At(values.shape, -2)};
    const size_t loads = views.size();
    const auto spread = [&shape](const View& view) { return WithUnitAxes(BroadcastTo(view, shape), {-3, -2}); };
    std::transform(views.begin(), views.end(), views.begin(), spread);
    views.push_back(WithShape(result, Join(kept, {1, depths[1], 1})));
    for (const View& factor : {factors[0], factors[1]}) {
        const View full = depths[0] == 0 ? Zeros(factor.bits) : factor;
        const View deep = BroadcastTo(full, Join(shape, {std::max<int64_t>(depths[0], 1)}));
        views.push_back(WithUnitAxes(Permuted(deep, Swapped(Range(0, Count(deep.shape)), -2, -1)), {-2}));
    }
    views.insert(views.end(), {values, spread(factors[3])});
    std::vector<bool> isReduced(kept.size(), false);
    isReduced.insert(isReduced.end(), {true, false, true});
    Job known = Job();
    known.cube.stage = stage;
    const Dims all = Join(Join(kept, depths), {At(shape, -1)});
    AddTask(plan, {DraftAttention, {stage, workBits, 0, 0, 4, 1, 0}, all, isReduced, views, loads, 1, 0, known});
}

// Attention converts its own results, if that is all that the map does.
bool JoinFinish(Task& task, Task map)
{
    const View& store = map.views.back();
    const bool isDense = At(task.shape, -2) == 1 || At(store.strides, -2) == 1;
    if (ResultOf(map) == Element::NONE || map.loads != 1 || !isDense || !IsInMemory(store)) {
        return false;
    }
    task.views[task.loads] = store;
    task.known.cube.narrowed = ResultOf(map);
    return true;
}

// The queries are the longest axis along which the keys and the values stay the same: grouped heads, if there is
// only one token.
Task OrderAttention(Task task)
{
    const int64_t rank = Count(task.shape);
    const auto axisOf = [&](int64_t fromEnd) { return At(task.shape, fromEnd) == 1 ? -1 : rank + fromEnd; };
    const Dims inner = {axisOf(-3), axisOf(-2), axisOf(-1)};
    const Dims sizes = Part(task.shape, -3);
    task.shape.resize(rank - 3);
    Dims outer = MergeAxes(task);
    task.shape = Join(task.shape, sizes);
    int64_t down = -1;
    for (const int64_t axis : outer) {
        const bool isShared = At(task.views, -3).strides[axis] == 0 && At(task.views, -2).strides[axis] == 0;
        down = isShared && (down < 0 || task.shape[axis] >= task.shape[down]) ? axis : down;
    }
    outer.erase(std::remove(outer.begin(), outer.end(), down), outer.end());
    return WithAxes(task, Join(outer, {inner[0], inner[1], down, inner[2]}));
}

void ArrangeAttention(Plan& plan)
{
    JoinMaps(plan, DraftAttention, JoinFinish);
    for (size_t at = 0; at < plan.tasks.size(); ++at) {
        if (plan.tasks[at].draft != DraftAttention) {
            continue;
        }
        Task task = plan.tasks[at];
        const auto factors = task.views.end() - 4;
        if (At(factors[0].strides, -1) != 0) {
            std::iter_swap(factors, factors + 1);  // the keys were on the left, of a single query
        }
        task = OrderAttention(task);
        const size_t count = plan.tasks.size();
        task.views.end()[-4] = Readable(plan, At(task.views, -4), task.shape, -2, -4);
        task.views.end()[-3] = Readable(plan, At(task.views, -3), task.shape, -1, -4);
        task.views.end()[-2] = Readable(plan, At(task.views, -2), task.shape, -3, -1);
        plan.tasks[at] = task;
        at = PutBefore(plan, at, count);
    }
}
