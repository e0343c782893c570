// The work of one call, as a list of tasks.

struct Machine {
    int64_t cores;
    int64_t bufferBytes;
    int64_t cacheBytes;
    bool hasCopyPad;
    bool hasSyncAll;
    bool hasThreads;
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

// Whether its strides alone say where in global memory each element lies.
bool IsInMemory(const View& view)
{
    return (view.memory.source == Source::PORT || view.memory.source == Source::WORKSPACE) && view.indices.empty();
}

bool SharesMemory(const View& a, const View& b)
{
    const bool isSame = a.memory.source == b.memory.source && a.memory.owner == b.memory.owner;
    const bool isStored = a.memory.source == Source::PORT || a.memory.source == Source::WORKSPACE;
    return isStored && isSame && a.memory.member == b.memory.member;
}

// Whether two views take the same elements of their tensors, in the same order.
bool AreLaidAlike(const View& a, const View& b)
{
    return a.bits == b.bits && a.offset == b.offset && a.strides == b.strides;
}

// How often a task reads or writes a view's tensor, also as indices.
int64_t UsesIn(const Task& task, const View& tensor)
{
    int64_t uses = 0;
    for (const View& view : task.views) {
        uses += SharesMemory(view, tensor) ? 1 : 0;
        uses += !view.indices.empty() && SharesMemory(view.indices[0], tensor) ? 1 : 0;
    }
    return uses;
}

int64_t UsesOf(const Plan& plan, const View& tensor)
{
    int64_t uses = 0;
    for (const Task& task : plan.tasks) {
        uses += UsesIn(task, tensor);
    }
    return uses;
}

// Makes each view's indices a view of the task, after all others. Their place is added to that view's extras.
Task WithIndicesApart(Task task)
{
    for (size_t i = 0; i < task.views.size(); ++i) {
        Views indices;
        indices.swap(task.views[i].indices);
        if (!indices.empty()) {
            task.views[i].extras.push_back(Count(task.views));
            task.views.push_back(indices[0]);
        }
    }
    return task;
}
