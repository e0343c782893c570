// Joins each product with the map that reads it, and puts its axes and its factors as the cube needs them.

// The places of the tasks, besides `except`, that use a temporary. One comes once for each of its views.
Dims UsersOf(const Plan& plan, const View& temporary, size_t except)
{
    Dims users;
    for (size_t at = 0; at < plan.tasks.size(); ++at) {
        users.insert(users.end(), at == except ? 0 : UsesIn(plan.tasks[at], temporary), static_cast<int64_t>(at));
    }
    return users;
}

bool IsUndelivered(const Plan& plan, const View& view)
{
    return view.memory.source == Source::WORKSPACE && plan.homes[view.memory.tensor].memory.source == Source::WORKSPACE;
}

// Gives a map the shape of the task whose sums it reads, if it reads each of them once. Their load gets Source::CUBE.
bool Follow(Task& map, const Task& task)
{
    if (std::any_of(map.views.begin(), map.views.end(), [](const View& it) { return !it.indices.empty(); })) {
        return false;
    }
    const View& sums = task.views[task.loads];
    size_t load = 0;
    while (!SharesMemory(map.views[load], sums)) {
        ++load;
    }
    const Dims strides = map.views[load].strides;
    Dims order = Range(0, Count(strides));
    std::stable_sort(order.begin(), order.end(), [&strides](int64_t a, int64_t b) { return strides[a] > strides[b]; });
    if (Product(map.shape) != sums.memory.size || !IsWhole(Permuted(map.views[load], order))) {
        return false;
    }
    Dims kept = task.shape;
    for (size_t axis = 0; axis < kept.size(); ++axis) {
        kept[axis] = task.isReduced[axis] ? 1 : kept[axis];
    }
    for (size_t i = 0; i < map.views.size(); ++i) {
        View& view = map.views[i] = Permuted(map.views[i], order);
        Dims found;
        const bool isPlain =
            view.bits >= 8 && std::all_of(view.strides.begin(), view.strides.end(), [](int64_t it) { return it >= 0; });
        if (!FindStrides(view, kept, found) || (IsStore(map, i) && !isPlain)) {
            return false;
        }
        view = BroadcastTo(WithShape(view, kept), task.shape);
    }
    map.views[load] = BroadcastTo(Dense(Source::CUBE, 0, {}, sums.bits), task.shape);
    map.shape = task.shape;
    map.isReduced = task.isReduced;
    return true;
}

// The dtype in which the cube could store what a map makes of its sums.
Element ResultOf(const Task& map) { return map.stage.number == 0 ? Element::SUM : map.known.cube.narrowed; }

// The axis of the columns, along which every store is dense and one factor stays the same. -1 if there is none.
int64_t ColumnAxis(const Task& task)
{
    for (int64_t axis = Count(task.shape) - 1; axis >= 0; --axis) {
        bool fits = task.shape[axis] > 1 && !task.isReduced[axis] &&
                    (At(task.views, -2).strides[axis] == 0 || At(task.views, -1).strides[axis] == 0);
        for (size_t i = task.loads; IsStore(task, i); ++i) {
            fits = fits && (task.views[i].strides[axis] == 1 || !IsInMemory(task.views[i]));
        }
        if (fits) {
            return axis;
        }
    }
    return -1;
}

// A product and the map that follows it, as one task. The cube does the map's work too, if it can.
bool JoinEpilogue(Task& task, Task map)
{
    map.views.insert(map.views.end(), task.views.end() - 2, task.views.end());
    const int64_t across = ColumnAxis(map);
    if (across < 0) {
        return false;
    }
    Views biases;
    std::copy_if(map.views.begin(), map.views.begin() + map.loads, std::back_inserter(biases),
                 [](const View& it) { return it.memory.source != Source::CUBE && it.memory.source != Source::ABSENT; });
    bool isOnCube = ResultOf(map) != Element::NONE && IsInMemory(map.views[map.loads]);
    for (const View& bias : biases) {
        isOnCube = isOnCube && map.known.cube.bias != Element::NONE && IsInMemory(bias) && bias.strides[across] == 1;
        for (size_t axis = 0; axis < map.shape.size(); ++axis) {
            const bool mayBeRows = At(map.views, -2).strides[axis] == 0 || At(map.views, -1).strides[axis] == 0;
            isOnCube = isOnCube && (!mayBeRows || bias.strides[axis] == 0 || static_cast<int64_t>(axis) == across);
        }
    }
    task.known.cube.result = isOnCube ? ResultOf(map) : Element::NONE;
    task.known.cube.bias = isOnCube && !biases.empty() ? map.known.cube.bias : Element::NONE;
    if (isOnCube) {
        biases.insert(biases.end(), map.views.begin() + map.loads, map.views.end());
        map.loads = biases.size() - 3;
        map.views = biases;
    }
    map.draft = task.draft;
    map.known = task.known;
    task = map;
    return true;
}

bool Overwrites(const Task& writer, const Task& reader)
{
    bool overwrites = false;
    for (size_t i = writer.loads; IsStore(writer, i); ++i) {
        overwrites = overwrites || UsesIn(reader, writer.views[i]) != 0;
    }
    return overwrites;
}

// Joins each task that `draft` is for with the map that alone reads its result, where `join` can.
void JoinMaps(Plan& plan, Draft (*draft)(const Task&, const Machine&), bool (*join)(Task&, Task))
{
    for (size_t at = plan.tasks.size(); at-- > 0;) {
        Task task = plan.tasks[at];
        const Dims users = UsersOf(plan, task.views[task.loads], at);
        if (task.draft != draft || !IsUndelivered(plan, task.views[task.loads]) || users.size() != 1 ||
            users[0] < static_cast<int64_t>(at)) {
            continue;
        }
        Task map = plan.tasks[users[0]];
        // The task then runs in the map's place, and must find its factors as they were.
        const bool canWait = std::none_of(plan.tasks.begin() + at + 1, plan.tasks.begin() + users[0] + 1,
                                          [&task](const Task& later) { return Overwrites(later, task); });
        if (canWait && map.draft == DraftMap && Follow(map, task) && join(task, map)) {
            plan.tasks[users[0]] = task;
            plan.tasks.erase(plan.tasks.begin() + at);
        }
    }
}

// The cube reads a matrix that is dense along its rows or its depth. Any other is copied, with the depth last.
View Readable(Plan& plan, const View& factor, const Dims& shape, int64_t rowAxis, int64_t depthAxis)
{
    if (IsInMemory(factor) && (At(factor.strides, rowAxis) == 1 || At(factor.strides, depthAxis) == 1)) {
        return factor;
    }
    View distinct = factor;
    distinct.shape = shape;
    const int64_t depth = Axis(depthAxis, Count(shape));
    for (int64_t axis = 0; axis < Count(shape); ++axis) {
        distinct.shape[axis] = factor.strides[axis] == 0 && axis != depth ? 1 : shape[axis];
    }
    const Dims axes = Range(0, Count(shape));
    const View copy = Packed(plan, Permuted(distinct, Moved(axes, depth, -1)));
    View result = BroadcastTo(Permuted(copy, Moved(axes, -1, depth)), shape);
    result.strides[depth] = 1;
    return result;
}

// Merges the axis before `axis` into it, if only the factor's rows then come in runs. Returns whether it did.
bool MergeRuns(Task& task, int64_t before, int64_t axis, int64_t factor, int64_t depthAxis, Factor& runs)
{
    const View& own = At(task.views, factor);
    bool merges = before >= 0 && IsInMemory(own) && (depthAxis < 0 || own.strides[depthAxis] == 1);
    for (const View& view : task.views) {
        merges = merges && (&view == &own || view.strides[before] == view.strides[axis] * task.shape[axis]);
    }
    if (merges) {
        runs = {task.shape[axis], own.strides[before], 0};
        task.shape[axis] *= task.shape[before];
    }
    return merges;
}

// Takes one of `axes` for a factor's rows, with the one before it if they merge.
void TakeRows(Task& task, Dims& axes, int64_t axis, int64_t factor, int64_t depthAxis, Factor& runs)
{
    const auto place = std::find(axes.begin(), axes.end(), axis);
    if (place != axes.end()) {
        const bool merges = MergeRuns(task, place == axes.begin() ? -1 : place[-1], axis, factor, depthAxis, runs);
        axes.erase(merges ? place - 1 : place, place + 1);
    }
}

// The outer axes, the taps, the depth, the rows and the columns.
Task OrderProduct(Task task)
{
    Dims kept;
    Dims taps;
    for (const int64_t axis : MergeAxes(task)) {
        (task.isReduced[axis] ? taps : kept).push_back(axis);
    }
    for (int64_t axis = 0; axis < Count(task.shape); ++axis) {
        task.shape[axis] = Contains(kept, axis) || Contains(taps, axis) ? task.shape[axis] : 1;
    }
    const int64_t depth = TakeLast(taps);
    const int64_t across = ColumnAxis(task);
    if (across >= 0 && At(task.views, -2).strides[across] != 0) {
        std::iter_swap(task.views.end() - 2, task.views.end() - 1);
        task.known.cube.isSwapped = true;
    }
    TakeRows(task, kept, across, -1, depth, task.known.cube.right);
    int64_t down = -1;
    for (const int64_t axis : kept) {
        const bool isLonger = down < 0 || task.shape[axis] * 2 >= task.shape[down];
        down = At(task.views, -1).strides[axis] == 0 && isLonger ? axis : down;
    }
    TakeRows(task, kept, down, -2, depth, task.known.cube.left);
    task.known.keptAxes = kept.size();
    return WithAxes(task, Join(Join(kept, taps), {depth, down, across}));
}

// Where a factor is only the plain copy of a FRACTAL_NZ tensor, the cube reads that as it is, and the copy goes.
void ReadAsFractals(Plan& plan, size_t at, View& factor, int64_t rowAxis, Factor& layout)
{
    const Dims users = UsersOf(plan, factor, at);
    const Views& views = plan.tasks[at].views;
    const auto isSame = [&factor](const View& view) { return SharesMemory(view, factor); };
    if (!IsUndelivered(plan, factor) || users.size() != 1 || std::count_if(views.begin(), views.end(), isSame) != 1) {
        return;
    }
    Task& move = plan.tasks[users[0]];
    const View from = move.views[0];
    if (move.draft != DraftMap || move.stage.number != 0 || from.shape.size() < 4 || !IsWholeTemporary(move.views[1])) {
        return;
    }
    const int64_t c0 = At(from.shape, -1);
    const int64_t rows = At(from.shape, -4) * At(from.shape, -3);
    const int64_t columns = At(from.shape, -2) * c0;
    const Dims stored = Join(Range(0, Count(from.shape) - 4), {-2, -4, -3, -1});
    const int64_t down = Axis(At(factor.strides, -3) == 1 ? rowAxis : -3, Count(factor.strides));
    const int64_t across = Axis(At(factor.strides, -3) == 1 ? -3 : rowAxis, Count(factor.strides));
    const Dims& shape = plan.tasks[at].shape;
    bool fits = IsInMemory(from) && c0 * from.bits == BLOCK_BITS && rows <= UINT16_MAX && layout.run == 0 &&
                Product(from.shape) == from.memory.size && IsWhole(Permuted(from, stored)) && factor.offset == 0 &&
                factor.strides[down] == columns && shape[down] <= rows && factor.strides[across] == 1 &&
                shape[across] <= columns;
    for (int64_t axis = 0; axis < Count(shape); ++axis) {
        fits = fits &&
               (axis == down || axis == across || shape[axis] == 1 || factor.strides[axis] % (rows * columns) == 0);
    }
    if (fits) {
        factor.memory = from.memory;
        layout.groupStride = rows * c0;
        move.views.clear();
    }
}

// Moves the tasks from `first` on, which the task at `at` has added for itself, in front of it. Returns its place.
size_t PutBefore(Plan& plan, size_t at, size_t first)
{
    std::rotate(plan.tasks.begin() + at, plan.tasks.begin() + first, plan.tasks.end());
    return at + plan.tasks.size() - first;
}

void ArrangeProducts(Plan& plan)
{
    JoinMaps(plan, DraftProduct, JoinEpilogue);
    for (size_t at = 0; at < plan.tasks.size(); ++at) {
        if (plan.tasks[at].draft != DraftProduct) {
            continue;
        }
        const size_t count = plan.tasks.size();
        Task task = plan.tasks[at] = OrderProduct(plan.tasks[at]);
        for (const int64_t side : {-2, -1}) {
            View& factor = task.views.end()[side];
            ReadAsFractals(plan, at, factor, side, side == -2 ? task.known.cube.left : task.known.cube.right);
            factor = Readable(plan, factor, task.shape, side, -3);
        }
        plan.tasks[at] = task;
        at = PutBefore(plan, at, count);
    }
    const auto isDropped = [](const Task& task) { return task.views.empty(); };
    plan.tasks.erase(std::remove_if(plan.tasks.begin(), plan.tasks.end(), isDropped), plan.tasks.end());
}
