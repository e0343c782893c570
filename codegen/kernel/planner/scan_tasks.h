// Tasks for the skeleton Scan.

// Each tile needs the total of those before it, so one core has all of a row.
Draft DraftScan(const Task& task, const Machine& machine)
{
    return SizeReduction(StartReduction(task, machine), machine, false);
}

// `terms` ends with the shape of what is scanned.
void AddScan(Plan& plan, const Stage& stage, const Dims& shape, const Dims& axes, const Views& loads,
             const Views& stores, const std::vector<Dims>& terms)
{
    Task task = ReductionTask(stage, shape, axes, loads, stores, {}, terms);
    task.draft = DraftScan;
    AddTask(plan, task);
}
