// What work costs on the chip. Its profile has these numbers with their sources, and docs/timing.md the model.
#pragma once
#include <stdint.h>

namespace opsmith::timing {

// Global memory is asked for, and cached, in pieces of this size.
constexpr int64_t LINE_BYTES = 512;

// Times are in cycles, and rates in bytes a cycle.
struct Costs {
    bool areKnown;
    double perMicrosecond, launch;
    int blockInterval, issue, queueCall, scalarAccess;

    int vectorStartup, vectorOverlap;
    float twoSources, libraryStep;
    int bankGroups;

    int copyStartup, latency, missLatency;
    float loadRate, storeRate, cubeLoadRate, cubeStoreRate;
    float unalignedSlowdown, sameAddressSlowdown;
    double memoryByte, l2Byte;  // what a byte takes of the bandwidth that all cores share

    int cubeStartup, floatDepth;
    float l0aRate, l0bRate, sideRate, localRate;

    int functionStartup, registerLatency, slowLatency, reduceLatency, accessLatency;
    float slowLaneCycles;
};
extern Costs costs;

// From the setup. Without costs there, all are 0.
void readCosts();
// The cycles that a vector call takes for each element, or 0 if it does a repeat in one.
float cyclesPerElement(const char* call);

}  // namespace opsmith::timing
