// The work of one call, as a list of tasks.

struct Machine {
    int64_t cores;
    int64_t bufferBytes;
    int64_t cacheBytes;
    bool hasCopyPad;
    bool hasSyncAll;
    int64_t blockCores;  // vector cores to a block: 2 in a kernel that also runs on the cube cores
    int64_t l1Bytes;  // this and the rest are the cube's, in such a kernel
    int64_t l0Bytes;
    int64_t sumBytes;
};

// What the kernel's code for a stage takes of the unified buffer.
struct Stage {
    int64_t number;
    int64_t workBits;  // for each element of a tile
    int64_t tiles;  // this and the rest are 0, or else what the stage gives to Reduction
    int64_t values;
    int64_t elementBytes;
    int64_t isNative;
    int64_t passes;
};

// A stage over one shape. Every view has that shape.
struct Task {
    struct Draft (*draft)(const Task&, const Machine&);  // its anchor's choice of axes, tile and cores
    Stage stage;
    Dims shape;
    std::vector<bool> isReduced;  // by axis
    Views views;  // loads, stores, row stores, then what each reduction covers
    size_t loads;
    size_t stores;
    size_t rowStores;
    Job known;  // the fields of its job that no draft chooses
};

struct Plan {
    std::vector<Task> tasks;
    Views homes;  // for each tensor of the workspace: itself, or the output that took its place
};

View Temporary(Plan& plan, const Dims& shape, int64_t bits)
{
    plan.homes.push_back(Dense(Source::WORKSPACE, Count(plan.homes), shape, bits));
    return plan.homes.back();
}

// An output may have elements where the task's shape has none. So an empty axis is walked once, without the
// tensors that are empty.
void AddTask(Plan& plan, Task task)
{
    std::replace(task.shape.begin(), task.shape.end(), 0, 1);
    bool hasOutput = false;
    for (size_t i = 0; i < task.views.size(); ++i) {
        View& view = task.views[i];
        if (Product(view.shape) == 0) {
            view = Dense(i < task.loads ? Source::ZEROS : Source::ABSENT, 0, {}, view.bits);
        }
        view = BroadcastTo(view.memory.source == Source::ABSENT ? Dense(Source::ABSENT, 0, {}, view.bits) : view,
                           task.shape);
        const bool isStore = task.loads <= i && i < task.loads + task.stores + task.rowStores;
        hasOutput = hasOutput || (isStore && view.memory.source != Source::ABSENT);
    }
    if (hasOutput) {
        plan.tasks.push_back(task);
    }
}

bool IsStore(const Task& task, size_t view)
{
    return task.loads <= view && view < task.loads + task.stores + task.rowStores;
}

bool IsInMemory(const View& view)
{
    return view.memory.source == Source::PORT || view.memory.source == Source::WORKSPACE;
}

bool SharesMemory(const View& a, const View& b)
{
    const bool isSame = a.memory.source == b.memory.source && a.memory.owner == b.memory.owner;
    return IsInMemory(a) && isSame && a.memory.member == b.memory.member;
}
