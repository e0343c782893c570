// The order of a call's jobs, their places in the workspace, and the tiling data.

// Whether a store reads its neighbours and writes them again, so that no other core may run.
bool StoresAlone(const Draft& draft, const Machine& machine)
{
    const Task& task = draft.task;
    const Job& job = draft.job;
    const auto shortest = [](int64_t size, int64_t span) { return size % span == 0 ? span : size % span; };
    bool isAlone = false;
    for (size_t i = task.loads; IsStore(task, i); ++i) {
        const View& view = task.views[i];
        const Route route = draft.accesses[i].route;
        const int64_t rows = At(view.strides, -2) == 0 ? 1 : shortest(At(task.shape, -2), job.height);
        int64_t run = At(view.strides, -1) == 0 ? 1 : shortest(At(task.shape, -1), job.width);
        run = std::min(shortest(run, job.capacity), At(view.strides, -1) == 0 ? 1 : shortest(job.width, job.capacity));
        run *= (i >= task.loads + task.stores && !job.foldsTiles) || At(view.strides, -2) == run ? rows : 1;
        const bool isShort = !machine.hasCopyPad && run * view.bits < BLOCK_BITS;
        isAlone = isAlone || (route != Route::NONE && (route != Route::DIRECT || isShort));
    }
    return isAlone;
}

// Whether one task reads a tensor that the other writes.
bool Depends(const Task& a, const Task& b)
{
    for (size_t i = 0; i < a.views.size(); ++i) {
        for (size_t j = 0; j < b.views.size(); ++j) {
            if (IsStore(a, i) != IsStore(b, j) && SharesMemory(a.views[i], b.views[j])) {
                return true;
            }
        }
    }
    return false;
}

// Gives each temporary its bytes of the workspace, or the output that took its place. Returns the bytes.
int64_t PlaceTemporaries(const Plan& plan, std::vector<Draft>& drafts)
{
    int64_t bytes = 0;
    Dims starts(plan.homes.size(), -1);
    for (Draft& draft : drafts) {
        for (size_t i = 0; i < draft.accesses.size(); ++i) {
            const View& view = draft.task.views[i];
            Access& access = draft.accesses[i];
            access.offset = view.offset;
            access.tensor = view.memory.tensor;
            access.member = view.memory.member;
            if (view.memory.source == Source::WORKSPACE) {
                int64_t& start = starts[view.memory.tensor];
                if (start < 0) {
                    start = bytes;
                    bytes += RoundUp(DivideUp(view.memory.size * view.bits, 8) + 32, 512);
                }
                access.offset += start * 8 / view.bits;
                access.tensor = WORKSPACE;
            }
        }
        const Job& job = draft.job;
        const int64_t valueBytes =
            RoundUp(job.foldsColumns ? job.width : job.height, GRANULE) * draft.task.stage.elementBytes;
        draft.job.partials = bytes;
        bytes += job.parts > 1 ? draft.task.stage.values * job.cores * valueBytes : 0;
        bytes += RoundUp(draft.scratchBytes, 512);
    }
    return bytes;
}

// An input that is read once, and that would only push others out of the L2 cache, goes past it.
void HintCache(Draft& draft, const Machine& machine)
{
    const Task& task = draft.task;
    int64_t bits = 0;
    for (size_t i = 0; i < task.loads + task.stores; ++i) {
        bits += draft.accesses[i].route == Route::DIRECT ? task.views[i].bits : 0;
    }
    const bool isLarge = machine.cacheBytes > 0 && Product(task.shape) / 8 * bits > machine.cacheBytes;
    const bool isOnePass = task.stage.passes <= 1 || (!draft.job.foldsColumns && TilesAlong(draft, -1) == 1);
    for (size_t i = 0; i < task.loads; ++i) {
        const bool isOnce = draft.accesses[i].route == Route::DIRECT && !Contains(task.views[i].strides, 0);
        draft.accesses[i].skipsL2 = isLarge && isOnePass && isOnce && task.views[i].memory.source == Source::PORT;
    }
}

void WriteJobs(const std::vector<Draft>& drafts, TilingData& tiling)
{
    const char* const problem = "the call has more tensors or axes than the tiling data has room for";
    size_t accesses = 0;
    size_t numbers = 0;
    const auto append = [&](const Dims& dims) {
        Check(numbers + dims.size() <= MAX_NUMBERS, problem);
        std::copy(dims.begin(), dims.end(), tiling.numbers + numbers);
        numbers += dims.size();
        return numbers - dims.size();
    };
    for (const Draft& draft : drafts) {
        const Task& task = draft.task;
        Check(tiling.jobCount < MAX_JOBS, "the call needs more jobs than the tiling data has room for");
        Check(accesses + task.views.size() <= MAX_ACCESSES, problem);
        Check(Count(task.shape) <= MAX_RANK, problem);
        Job& job = tiling.jobs[tiling.jobCount++] = draft.job;
        job.stage = task.stage.number;
        job.rank = task.shape.size();
        job.loads = task.loads;
        job.stores = task.stores;
        job.rowStores = task.rowStores;
        job.shape = append(task.shape);
        job.accesses = accesses;
        for (size_t i = 0; i < task.views.size(); ++i) {
            tiling.accesses[accesses] = draft.accesses[i];
            tiling.accesses[accesses++].strides = append(Join(task.views[i].strides, task.views[i].extras));
        }
    }
}

// Jobs that do not depend on each other run side by side, and all cores meet before those that do.
std::vector<Draft> DraftJobs(const Plan& plan, const Machine& machine)
{
    std::vector<Draft> drafts;
    for (const Task& planned : plan.tasks) {
        Task task = WithIndicesApart(planned);
        for (View& view : task.views) {
            view.memory = view.memory.source == Source::WORKSPACE ? plan.homes[view.memory.tensor].memory : view.memory;
        }
        Draft draft = task.draft(task, machine);
        HintCache(draft, machine);
        for (const Draft& earlier : drafts) {
            draft.level = Depends(earlier.task, task) ? std::max(draft.level, earlier.level + 1) : draft.level;
        }
        auto place = drafts.begin();
        while (place != drafts.end() && place->level <= draft.level) {
            ++place;
        }
        drafts.insert(place, draft);
    }
    return drafts;
}

void Schedule(gert::TilingContext* context, Plan& plan, Machine machine, TilingData& tiling)
{
    std::vector<Draft> drafts = DraftJobs(plan, machine);
    for (const Draft& draft : drafts) {
        machine.cores = StoresAlone(draft, machine) || (draft.level != 0 && !machine.hasSyncAll) ? 1 : machine.cores;
    }
    drafts = machine.cores == 1 ? DraftJobs(plan, machine) : drafts;
    int64_t used = 1;
    int64_t next = 0;
    bool meets = false;
    for (size_t i = 0; i < drafts.size(); ++i) {
        Job& job = drafts[i].job;
        job.waits = i > 0 && drafts[i].level != drafts[i - 1].level;
        next = job.waits ? 0 : next;
        job.firstCore = next % machine.cores;
        next += job.cores;
        used = std::max(used, std::min(next, machine.cores));
        meets = meets || job.waits || job.parts > 1;
    }
    size_t* workspace = context->GetWorkspaceSizes(1);
    Check(workspace != nullptr, "there is no room for the size of the workspace");
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    workspace[0] = platform.GetLibApiWorkSpaceSize() + PlaceTemporaries(plan, drafts);
    WriteJobs(drafts, tiling);
    context->SetBlockDim(DivideUp(used, machine.blockCores));
    if (meets && machine.hasSyncAll) {
        context->SetScheduleMode(1);  // all the cores at once, or SyncAll could wait for one that has not started
    }
}

Machine MachineOf(const gert::TilingContext* context, int64_t reservedBytes, bool hasCopyPad, bool hasSyncAll)
{
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t bufferBytes = 0;
    uint64_t cacheBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bufferBytes);
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::L2, cacheBytes);
    const int64_t cores = std::max<int64_t>(platform.GetCoreNumAiv(), 1);
    return {cores,
            static_cast<int64_t>(bufferBytes) - reservedBytes,
            static_cast<int64_t>(cacheBytes),
            hasCopyPad,
            hasSyncAll,
            false,
            1,
            0,
            0,
            0};
}
