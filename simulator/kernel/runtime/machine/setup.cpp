#include "setup.h"

#include <stdlib.h>
#include <string.h>

#include <map>

namespace opsmith {

Setup setup;

static std::map<std::string, std::vector<Fields>, std::less<>> lines;

const std::vector<Fields>& setupLines(const char* key)
{
    static const std::vector<Fields> none;
    auto found = lines.find(key);
    return found == lines.end() ? none : found->second;
}

int64_t setupNumber(const char* key)
{
    const std::vector<Fields>& found = setupLines(key);
    return found.empty() ? 0 : atoll(found[0][0].c_str());
}

void readSetup(FILE* file)
{
    char* line = nullptr;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        line[strcspn(line, "\n")] = 0;
        char* rest = line;
        Fields& fields = lines[strsep(&rest, "\t")].emplace_back();
        while (rest) fields.push_back(strsep(&rest, "\t"));
    }
    free(line);

    const char* const sizes[SPACES] = {"ub_size",  "l1_size",   "l0a_size",    "l0b_size",
                                       "l0c_size", "bias_size", "fixpipe_size"};
    for (int space = 0; space < SPACES; ++space) setup.capacity[space] = setupNumber(sizes[space]);
    setup.family = setupLines("family")[0][0];
    setup.cores = setupNumber("kernel_cores");
    setup.eventIds = setupNumber("event_ids");
    setup.autoSync = setupNumber("auto_sync");
    setup.isTimeOnly = setupNumber("time_only");
    setup.ordersVectorCalls = setupNumber("orders_vector_calls");
    setup.saturates = setupNumber("saturates");
    setup.flushesSubnormals = setupNumber("flushes_subnormals");
    setup.poison = setupNumber("poison");
}

}  // namespace opsmith
