// Vector clocks: what a pipe knows to be finished, on its own core and on others.
#pragma once
#include <algorithm>
#include <map>
#include <memory>

#include "opsmith/abi/core.h"

namespace opsmith {

constexpr int PIPES = EVERY_PIPE;
inline constexpr const char* PIPE_NAMES[] = {"S", "V", "MTE1", "MTE2", "MTE3", "M", "FIX", "ALL"};

// Each pipe numbers its calls from 1.
using Tick = uint32_t;

// For each pipe of one core, its last call that is known to be finished.
struct Ticks {
    Tick of[PIPES] = {};

    void learn(const Ticks& other)
    {
        for (int pipe = 0; pipe < PIPES; ++pipe) of[pipe] = std::max(of[pipe], other.of[pipe]);
    }
};

// The same by core. It changes only where cores synchronise, so clocks share it.
using CoreTicks = std::shared_ptr<const std::map<int32_t, Ticks>>;
CoreTicks joined(const CoreTicks& a, const CoreTicks& b);

// A point in a launch's estimated time, which timing/graph.h works out afterwards. 0 is the start.
using Moment = uint32_t;

struct Clock {
    Ticks own;
    CoreTicks others;
    Moment moment = 0;  // of the release that gave it

    void learn(const Clock& other)
    {
        own.learn(other.own);
        if (other.others && other.others != others) others = joined(others, other.others);
    }
};

}  // namespace opsmith
