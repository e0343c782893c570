// What Python tells the runtime before a launch: the chip, and the options of the run.
#pragma once
#include <stdint.h>
#include <stdio.h>

#include <string>
#include <vector>

#include "opsmith/abi/core.h"

namespace opsmith {

constexpr int SPACES = int(Space::FIXPIPE) + 1;

using Fields = std::vector<std::string>;

// Each line is a key and its fields, with tabs between. run/setup.py writes them.
void readSetup(FILE* file);
const std::vector<Fields>& setupLines(const char* key);
// The first field of a key, or 0 without it.
int64_t setupNumber(const char* key);

// The settings that calls look at as they run.
struct Setup {
    std::string family;
    int64_t capacity[SPACES];
    int64_t cores;  // that can run blocks at once
    int64_t eventIds;
    bool autoSync;
    bool isTimeOnly;  // see timing/time_only.h
    bool ordersVectorCalls;
    bool saturates;
    bool flushesSubnormals;
    uint8_t poison;
};
extern Setup setup;

}  // namespace opsmith
