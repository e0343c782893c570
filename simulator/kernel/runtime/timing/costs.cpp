#include "costs.h"

#include <stdlib.h>

#include <algorithm>

#include "machine/setup.h"

namespace opsmith::timing {

Costs costs;

static double valueOf(const char* key, const char* name)
{
    for (const Fields& fields : setupLines(key)) {
        if (fields[0] == name) return atoll(fields[1].c_str()) / 1e6;  // in millionths, whatever the locale
    }
    return 0;
}

void readCosts()
{
    if (costs.areKnown || setupLines("cost").empty()) return;
    auto cost = [](const char* name) { return valueOf("cost", name); };
    costs.areKnown = true;
    costs.perMicrosecond = setupNumber("clock_mhz");
    costs.launch = cost("launch_us") * costs.perMicrosecond;
    costs.blockInterval = cost("block_interval");
    costs.issue = cost("issue");
    costs.queueCall = cost("queue_call");
    costs.scalarAccess = cost("scalar_access");

    costs.vectorStartup = cost("vector_startup");
    costs.vectorOverlap = std::min<int>(cost("vector_overlap"), costs.vectorStartup);
    costs.twoSources = cost("two_sources");
    costs.libraryStep = cost("library_step");
    costs.bankGroups = cost("bank_groups");

    costs.copyStartup = cost("copy_startup");
    costs.latency = cost("l2_latency");
    costs.missLatency = cost("miss_latency");
    costs.loadRate = cost("load_rate");
    costs.storeRate = cost("store_rate");
    costs.cubeLoadRate = cost("cube_load_rate");
    costs.cubeStoreRate = cost("cube_store_rate");
    costs.unalignedSlowdown = cost("unaligned_slowdown");
    costs.sameAddressSlowdown = cost("same_address_slowdown");
    costs.memoryByte = costs.perMicrosecond / 1000 / setupNumber("memory_bandwidth");
    costs.l2Byte = 1 / (cost("l2_rate") * setupNumber("ai_cores"));

    costs.cubeStartup = cost("cube_startup");
    costs.floatDepth = cost("float_depth");
    costs.l0aRate = cost("l0a_rate");
    costs.l0bRate = cost("l0b_rate");
    costs.sideRate = cost("side_rate");
    costs.localRate = cost("local_rate");

    costs.functionStartup = cost("function_startup");
    costs.registerLatency = cost("register_latency");
    costs.slowLatency = cost("slow_latency");
    costs.reduceLatency = cost("reduce_latency");
    costs.accessLatency = cost("access_latency");
    costs.slowLaneCycles = 1 / cost("slow_lanes");
}

float cyclesPerElement(const char* call) { return valueOf("call_cost", call) / 64; }

}  // namespace opsmith::timing
