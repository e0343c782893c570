// From a task to the draft of a job: its axes, and each tensor's route.

constexpr int64_t BLOCK_BITS = 256;

// A job, while its sizes are chosen.
struct Draft {
    Task task;
    Job job;
    std::vector<Access> accesses;
    int64_t alignment;  // elements that make whole blocks in every buffer
    int64_t level;  // how many barriers must come before it
    int64_t scratchBytes;  // of the workspace, from job.partials on
};

// The task with only these axes. -1 adds one of size 1, along which every tensor counts as dense.
Task WithAxes(const Task& task, const Dims& axes)
{
    const auto pick = [&axes](const Dims& numbers) {
        Dims picked;
        for (const int64_t axis : axes) {
            picked.push_back(axis < 0 ? 1 : numbers[axis]);
        }
        return picked;
    };
    Task result = task;
    result.shape = pick(task.shape);
    for (View& view : result.views) {
        view.strides = pick(view.strides);
    }
    return result;
}

// Merges neighbours where every tensor allows it, and returns the axes that are left with more than one element.
Dims MergeAxes(Task& task)
{
    Dims axes;
    for (int64_t axis = 0; axis < Count(task.shape); ++axis) {
        if (task.shape[axis] == 1) {
            continue;
        }
        bool continues = !axes.empty() && task.isReduced[axes.back()] == task.isReduced[axis];
        for (const View& view : task.views) {
            continues = continues && view.strides[axes.back()] == view.strides[axis] * task.shape[axis];
        }
        if (continues) {
            task.shape[axis] *= task.shape[axes.back()];
            axes.pop_back();
        }
        axes.push_back(axis);
    }
    return axes;
}

int64_t TakeLast(Dims& axes)
{
    const int64_t axis = axes.empty() ? -1 : axes.back();
    axes = Part(axes, 0, -1);
    return axis;
}

// Whether every row of a view starts on a byte.
bool IsOnBytes(const Task& task, const View& view)
{
    bool isOn = view.offset * view.bits % 8 == 0;
    for (int64_t axis = 0; axis < Count(task.shape) - 1; ++axis) {
        isOn = isOn && (task.shape[axis] == 1 || view.strides[axis] * view.bits % 8 == 0);
    }
    return isOn;
}

void RouteLoad(const Task& task, const View& view, Access& access)
{
    const int64_t down = At(task.shape, -2) == 1 ? 0 : std::abs(At(view.strides, -2));
    const int64_t across = At(task.shape, -1) == 1 ? 0 : std::abs(At(view.strides, -1));
    const bool isRepeated = At(view.strides, -2) == 0;
    access.isIndexed = IsInMemory(view) && !view.extras.empty();
    if (!IsInMemory(view)) {
        const Source source = view.memory.source;
        access.route = source == Source::ZEROS       ? Route::ZEROS
                       : source == Source::POSITIONS ? Route::POSITIONS
                       : source == Source::LISTED    ? Route::LISTED
                                                     : Route::NONE;
    } else if (access.isIndexed || (At(view.strides, -1) == 1 && !isRepeated && IsOnBytes(task, view))) {
        access.route = Route::DIRECT;
    } else {
        const bool isTransposed = down != 0 && (across == 0 || down < across) && view.bits >= 8;
        access.route = isTransposed ? Route::BY_COLUMNS : Route::BY_ROWS;
        access.isSparse = (isTransposed ? down : across) * view.bits > BLOCK_BITS && view.bits >= 8;
    }
}

Route StoreRoute(const Task& task, size_t store, const Machine& machine)
{
    const View& view = task.views[store];
    if (!IsInMemory(view)) {
        return Route::NONE;
    }
    if (!machine.hasCopyPad && view.memory.source == Source::PORT && view.memory.size * view.bits <= BLOCK_BITS - 8) {
        return Route::TINY;
    }
    const int64_t width = At(view.strides, -1) == 0 ? 1 : At(task.shape, -1);
    const bool endsOnByte = width * view.bits % 8 == 0 || view.offset + width == view.memory.size;
    const bool isExact = store < task.loads + task.stores && IsOnBytes(task, view) && endsOnByte;
    return view.bits >= 8 || isExact ? Route::DIRECT : Route::PATCHED;
}

// The last two axes of `task` are the tile's.
Draft StartDraft(const Task& task, const Machine& machine)
{
    Draft draft = {task, task.known, std::vector<Access>(task.views.size()), 8, 0, 0};
    draft.job.heldSteps = 1;
    for (size_t i = 0; i < task.views.size(); ++i) {
        const View& view = task.views[i];
        Access& access = draft.accesses[i];
        access.bits = view.bits;
        if (i < task.loads) {
            RouteLoad(task, view, access);
        } else if (IsStore(task, i)) {
            access.route = StoreRoute(task, i, machine);
        } else {
            access.route = view.memory.source == Source::ABSENT ? Route::NONE : Route::POSITIONS;
        }
        const bool isTile = i < task.loads + task.stores || (task.known.foldsTiles && IsStore(task, i));
        if (isTile && access.route != Route::NONE) {
            draft.alignment = std::max(draft.alignment, BLOCK_BITS / view.bits);
        }
    }
    return draft;
}
