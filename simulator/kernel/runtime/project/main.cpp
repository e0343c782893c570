// The `main` of a project's kernel: one launch, on the tensors that run/memory.py has laid out.
#include <stdlib.h>

#include "machine/cube_code.h"
#include "machine/doubts.h"
#include "machine/results.h"
#include "machine/scheduler.h"
#include "opsmith/crash_handler.h"

namespace opsmith {
namespace {

std::vector<Region*> regions;
struct Unsent {
    const uint8_t* start;
    int64_t size;
};
std::vector<Unsent> outputs;
int resultsFile;

int64_t number(const std::string& field) { return atoll(field.c_str()); }
uint8_t* addressOf(int64_t region) { return region < 0 ? nullptr : regions[region]->bytes.data; }

void receive(uint8_t* to, int64_t size)
{
    static const int file = setupNumber("contents_file");
    for (int64_t count; size > 0; to += count, size -= count) {
        if ((count = read(file, to, size)) <= 0) outOfMemory();
    }
}

// Also from the crash handler, so that a report has what was stored until then.
void sendResults()
{
    for (auto& [start, size] : outputs) {
        for (int64_t count; size > 0; start += count, size -= count) {
            if ((count = write(resultsFile, start, size)) <= 0) return;
        }
    }
}

void mapRegions()
{
    const std::vector<Fields>& lines = setupLines("region");
    expectRegions(lines.size());
    for (const Fields& fields : lines) {
        const char* const roles[] = {"input", "output", "workspace", "arguments"};
        const auto role = Region::Role(std::find(roles, std::end(roles), fields[1]) - roles);
        Region& region = *regions.emplace_back(&addRegion(fields[0], role, number(fields[2])));
        const int64_t sent = number(fields[3]);
        if (sent < 0) {
            makeJunk(region);
        } else {
            receive(region.bytes.data, sent);
        }
    }
    // The table of a tensor list holds regions' numbers, which become addresses.
    for (const Fields& fields : setupLines("pointer")) {
        auto* word = reinterpret_cast<uintptr_t*>(addressOf(number(fields[0])) + number(fields[1]));
        *word = uintptr_t(addressOf(*word));
    }
    for (const Fields& fields : setupLines("result")) {
        const Region& region = *regions[number(fields[0])];
        outputs.push_back({region.bytes.data, region.size});
    }
    resultsFile = setupNumber("results_file");
}

}  // namespace

uint8_t* userWorkspace() { return addressOf(setupNumber("user_workspace")); }
uint8_t* systemWorkspace() { return addressOf(setupNumber("system_workspace_region")); }

}  // namespace opsmith

int main()
{
    using namespace opsmith;
    openLocalMemory();
    openLog(atoi(getenv("OPSMITH_LOG")));
    limitChild();
    readSetup(stdin);
    mapRegions();
    if (setupNumber("unset_is_one")) {
        onUnsetRead = [](void* address, int size) { *static_cast<uint8_t*>(memset(address, 0, size)) = 1; };
    }
    static const auto logCore = beforeCrashReport;
    beforeCrashReport = [] {
        logCore();
        sendResults();
    };
    std::vector<uint8_t*> arguments;
    for (const Fields& fields : setupLines("argument")) arguments.push_back(addressOf(number(fields[0])));
    const KernelCode onCube = cubeCodeOf("");
    const auto kernel = [&] { (core->role.isCube ? onCube : runKernel)(arguments.data()); };
    // What a core that was stopped has left unwritten is no news.
    if (launch(setupNumber("block_dim"), coresFor(statedCores, onCube), kernel)) {
        for (const Fields& fields : setupLines("result")) {
            logEvent("result\t%ld\n", reportJunk(*regions[number(fields[0])], 0, number(fields[1]), number(fields[2])));
        }
    }
    sendResults();
    logEvent("done\t1\n");
    fflush(stdout);
    _Exit(0);
}
