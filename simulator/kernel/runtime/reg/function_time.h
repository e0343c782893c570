// How long a vector function takes. Its calls run out of order, so that is as long as its busiest unit needs, or else
// its longest chain of calls that each need the one before. Times count half cycles, since two calls issue at once.
#pragma once
#include <algorithm>

#include "timing/costs.h"

namespace opsmith::reg {

enum Unit : uint8_t { ARITHMETIC, LOADS, STORES, UNITS };

struct StepCost {
    Unit unit = ARITHMETIC;
    int slots = 1;
    int latency = timing::costs.registerLatency;  // in cycles
};

inline StepCost slowCost(int lanes)
{
    return {ARITHMETIC, int(lanes * timing::costs.slowLaneCycles), timing::costs.slowLatency};
}
inline StepCost loadCost(int slots = 1) { return {LOADS, slots, timing::costs.accessLatency}; }
inline StepCost storeCost(int slots = 1) { return {STORES, 2 * slots, timing::costs.accessLatency}; }

struct FunctionTime {
    uint64_t freeAt[UNITS] = {}, end = 0;

    // When a call has its result, if it has its operands at `ready`.
    uint64_t doneAt(StepCost cost, uint64_t ready) const
    {
        return std::max(ready, freeAt[cost.unit]) + 2 * cost.latency;
    }
    void add(StepCost cost, uint64_t ready)
    {
        end = std::max(end, doneAt(cost, ready));
        freeAt[cost.unit] += cost.slots;
        // A store takes one of the two ports that loads have.
        if (cost.unit == STORES) freeAt[LOADS] += cost.slots / 2;
    }
    void drain() { std::fill_n(freeAt, UNITS, end); }
};
// It runs on from one function to the next, so what an earlier one left in a register is ready.
extern FunctionTime functionTime;

}  // namespace opsmith::reg
