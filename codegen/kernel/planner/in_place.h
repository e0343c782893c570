// Outputs that replace an input with no copy through the workspace.

// Whether a view has each element once, in runs along the task's last axis.
bool IsInRuns(const Task& task, const View& view)
{
    int64_t last = 1;
    for (size_t axis = 0; axis < task.shape.size(); ++axis) {
        last = task.shape[axis] == 1 || last == 0 ? last : view.strides[axis];
    }
    return last == 1 && view.bits >= 8 && view.indices.empty();
}

// How many of a task's loads of `input` read, in every tile, just the elements that it stores of `result`.
int64_t LoadsReplaced(const Task& task, const View& input, const View& result)
{
    int64_t count = 0;
    for (size_t i = 0; i < task.loads; ++i) {
        const View& load = task.views[i];
        bool isReplaced = false;
        for (size_t j = task.loads; IsStore(task, j); ++j) {
            const View& store = task.views[j];
            isReplaced = isReplaced || (SharesMemory(store, result) && AreLaidAlike(store, load));
        }
        count += isReplaced && SharesMemory(load, input) && IsInRuns(task, load) ? 1 : 0;
    }
    return count;
}

// A map or a reduction may store over an input that nothing else reads. Without DataCopyPad, a load would reach into
// what another core stores.
void StoreInPlace(Plan& plan, const Machine& machine)
{
    for (size_t at = plan.tasks.size(); machine.hasCopyPad && at-- > 0;) {
        const Task move = plan.tasks[at];
        if (move.stage.number != 0 || !IsWholeTemporary(move.views[0])) {
            continue;
        }
        const View& result = move.views[0];
        const View& output = move.views[1];
        View& home = plan.homes[result.memory.tensor];
        const bool isCopiedBack = output.memory.source == Source::PORT && output.memory.owner != output.memory.tensor;
        const bool isSafe = std::any_of(plan.tasks.begin(), plan.tasks.begin() + at, [&](const Task& task) {
            return UsesOf(plan, result) == UsesIn(task, result) + 1 &&
                   UsesOf(plan, output) == LoadsReplaced(task, output, result) + 1;
        });
        if (isCopiedBack && isSafe && home.memory.source == Source::WORKSPACE) {
            home = output;
            plan.tasks.erase(plan.tasks.begin() + at);
        }
    }
}
