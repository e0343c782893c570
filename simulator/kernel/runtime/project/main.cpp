// The `main` of a project's kernel: one launch, on the tensors that run/memory.py has laid out.
#include <stdlib.h>

#include "machine/results.h"
#include "machine/scheduler.h"

namespace opsmith {
namespace {

std::vector<Region*> regions;

int64_t number(const std::string& field) { return atoll(field.c_str()); }
uint8_t* addressOf(int64_t region) { return region < 0 ? nullptr : regions[region]->bytes.data; }

void mapRegions()
{
    const std::vector<Fields>& lines = setupLines("region");
    expectRegions(lines.size());
    for (const Fields& fields : lines) {
        const char* const roles[] = {"input", "output", "workspace", "arguments"};
        const auto role = Region::Role(std::find(roles, std::end(roles), fields[1]) - roles);
        const int64_t offset = number(fields[3]);
        const int file = offset < 0 ? -1 : setupNumber("memory_file");
        regions.push_back(&addRegion(fields[0], role, number(fields[2]), file, std::max<int64_t>(offset, 0)));
        if (number(fields[4])) makeJunk(*regions.back());
    }
    // The table of a tensor list holds regions' numbers, which become addresses.
    for (const Fields& fields : setupLines("pointer")) {
        auto* word = reinterpret_cast<uintptr_t*>(addressOf(number(fields[0])) + number(fields[1]));
        *word = uintptr_t(addressOf(*word));
    }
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
    readSetup(stdin);
    mapRegions();
    std::vector<uint8_t*> arguments;
    for (const Fields& fields : setupLines("argument")) arguments.push_back(addressOf(number(fields[0])));
    // What a core that was stopped has left unwritten is no news.
    if (launch(setupNumber("block_dim"), [&] { runKernel(arguments.data()); })) {
        for (const Fields& fields : setupLines("result")) {
            logEvent("result\t%ld\n", reportJunk(*regions[number(fields[0])], 0, number(fields[1]), number(fields[2])));
        }
    }
    logEvent("done\t1\n");
    fflush(stdout);
    _Exit(0);
}
