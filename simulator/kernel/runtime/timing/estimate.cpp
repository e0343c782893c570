#include "estimate.h"

#include <deque>

#include "calls.h"
#include "shared_memory.h"

namespace opsmith::timing {

bool hasThreads, hasPolls;

namespace {

// For a trace: how many calls of each pipe are kept apart, and how many slices all launches may log together.
constexpr int TRACED_CALLS = 50000;
int64_t slicesLeft = 200000;  // docs/limits.md
constexpr size_t LOGGED_LINES = 24;

// The cores of the chip that run one block at a time.
struct Group {
    int running = 0;
    std::vector<Moment> ends;  // of each core's latest block
};

BlockCores blockCores;
std::vector<Group> groups;
std::deque<int> idleGroups;  // the one that has been idle longest comes first
int unusedGroups;
int64_t startedBlocks;
bool isTraced;
std::string logged;

int width() { return blockCores.cubes + blockCores.vectors; }

// A program may have chosen a locale with another decimal point, so times are logged in whole picoseconds.
long picoseconds(double cycles) { return cycles / costs.perMicrosecond * 1e6; }

double endOf(const Group& group)
{
    int64_t end = 0;
    for (Moment moment : group.ends) end = std::max(end, cyclesUntil(moment));
    return end;
}

double busyOf(const Track& track) { return std::max(track.busy, track.issuing); }

void logPipes(int slowest)
{
    for (int pipe = 0; pipe < PIPES; ++pipe) {
        double busy = 0, occupied = 0, everywhere = 0;
        for (size_t core = 0; core < tracks.size() / PIPES; ++core) {
            const Track& track = tracks[core * PIPES + pipe];
            everywhere += busyOf(track);
            if (int(core) / width() != slowest) continue;
            busy = std::max(busy, busyOf(track));
            occupied = std::max<double>(occupied, std::max(track.occupied, track.issuing));
        }
        logged += text("pipe\t%s\t%ld\t%ld\t%ld\n", PIPE_NAMES[pipe], picoseconds(busy), picoseconds(occupied),
                       picoseconds(everywhere));
    }
}

void logLines()
{
    std::vector<SourceLine*> lines = usedLines;
    std::stable_sort(lines.begin(), lines.end(), [](auto* a, auto* b) { return a->cycles > b->cycles; });
    size_t rank = 0;
    for (const SourceLine* line : lines) {
        const bool stalls = *std::max_element(line->stalls, line->stalls + PIPES) > 0;
        if (++rank > LOGGED_LINES && !stalls && !isTraced) continue;
        logged += text("line\t%ld\t%u\t%s\t%s\t%ld\t%ld\t%ld\t%ld\t%ld", line - sourceLines, line->site, line->name,
                       PIPE_NAMES[line->pipe], line->calls, picoseconds(line->cycles), line->bytes, line->rows,
                       picoseconds(line->bytes ? line->bytes / line->fullRate : 0));
        for (int64_t stall : line->stalls) logged += text("\t%ld", picoseconds(stall));
        logged += '\n';
    }
}

// Past its share, a track keeps its first slices as they are, and has the rest merged into runs.
void logTrack(int number, size_t share)
{
    const std::vector<Slice>& slices = tracks[number].slices;
    const size_t exact = slices.size() <= share ? slices.size() : share / 2;
    const size_t run = exact < slices.size() ? divideUp(slices.size() - exact, share - exact) : 1;
    for (size_t first = 0, end; first < slices.size(); first = end, --slicesLeft) {
        end = std::min(first + (first < exact ? 1 : run), slices.size());
        logged += text("slice\t%d\t%s\t%u\t%ld\t%ld\t%d\n", number / PIPES, PIPE_NAMES[pipeOf(number)],
                       slices[first].line, picoseconds(costs.launch + slices[first].start),
                       picoseconds(costs.launch + slices[end - 1].end), end - first == 1 && slices[first].isOneCall);
    }
}

// Short tracks come first, and leave the rest of their shares to the others.
void logSlices()
{
    std::vector<int> order;
    for (size_t number = 0; number < tracks.size(); ++number) {
        if (!tracks[number].slices.empty()) order.push_back(number);
    }
    std::stable_sort(order.begin(), order.end(),
                     [](int a, int b) { return tracks[a].slices.size() < tracks[b].slices.size(); });
    const int64_t forLaterLaunches = slicesLeft / 2;
    for (size_t done = 0; done < order.size() && slicesLeft > 0; ++done)
        logTrack(order[done], std::max<int64_t>((slicesLeft - forLaterLaunches) / int64_t(order.size() - done), 1));
}

}  // namespace

void startLaunch(BlockCores cores, int64_t blocksAtOnce)
{
    readCosts();
    clearLines();
    if (!costs.areKnown) return;
    isTraced = setupNumber("traces");
    clearGraph(isTraced);
    blockCores = cores;
    groups.clear();
    idleGroups.clear();
    unusedGroups = blocksAtOnce;
    hasThreads = hasPolls = usesLocalScalars = false;
    startedBlocks = 0;
}

void startCore(Core& core, int member)
{
    static int current;
    if (!costs.areKnown) return;
    if (!member && unusedGroups) {
        --unusedGroups;
        current = groups.size();
        groups.push_back({0, std::vector<Moment>(width())});
    } else if (!member) {
        current = idleGroups.front();
        idleGroups.pop_front();
    }
    startedBlocks += !member;
    ++groups[current].running;
    // Blocks are handed out one after another.
    const Moment given = addWait(groups[current].ends[member], 0, (startedBlocks - 1) * costs.blockInterval);
    core.chipCore = current * width() + member;
    core.timeline.start(core.chipCore, blockCores.cubes ? core.chipCore - member : core.chipCore, given,
                        isTraced ? TRACED_CALLS : 0);
}

void finishCore(Core& core)
{
    if (!costs.areKnown) return;
    Group& group = groups[core.chipCore / width()];
    group.ends[core.chipCore % width()] = core.timeline.finish();
    if (!--group.running) idleGroups.push_back(core.chipCore / width());
}

void logEstimate()
{
    if (!costs.areKnown || groups.empty()) return;
    if (!play()) return logEvent("untimed\t1\n");
    int slowest = 0;
    double sum = 0;
    for (size_t group = 0; group < groups.size(); ++group) {
        sum += endOf(groups[group]);
        if (endOf(groups[group]) > endOf(groups[slowest])) slowest = group;
    }
    const MemoryUse use = memoryUse();
    logged = text("time\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\t%ld\n", picoseconds(costs.launch + endOf(groups[slowest])),
                  picoseconds(costs.launch), picoseconds(sum), picoseconds(use.memoryCycles), picoseconds(use.l2Cycles),
                  use.leastIn, use.leastOut);
    logged += text("groups\t%zu\t%ld\t%d\t%d\t%d\t%d\t%d\n", groups.size(), groups.size() + unusedGroups, slowest,
                   blockCores.cubes, blockCores.vectors, hasThreads, hasPolls);
    logPipes(slowest);
    logLines();
    if (isTraced) logSlices();
    logEvent("%s", logged.c_str());
}

}  // namespace opsmith::timing
