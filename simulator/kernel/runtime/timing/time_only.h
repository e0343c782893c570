// Timing a kernel without its arithmetic. Calls are counted and move no data, so a scalar that is read from a tensor is
// made up. If the kernel reads any, it is run again on other values, and refused unless it does the same.
#pragma once
#include <functional>

#include "machine/memory.h"

namespace opsmith::timing {

inline uint64_t mixed(uint64_t value) { return (value ^ value >> 31) * 0x9E3779B97F4A7C15; }

// Fills in a value that the kernel reads and that nothing has computed.
void makeUp(const Call& call, void* value, int64_t size);
// Whether a scalar in global memory has to be made up. `isElement` is set if it is read from a GlobalTensor.
bool isUncomputed(const Region& region, bool isElement);
void noteAddress(int64_t offset);
void noteSkippedCopy(Region* region, int64_t offset, int64_t bytes, bool isStore);
bool hasSkippedCopies();

// For a call whose own work depends on data. It stops the core.
[[noreturn]] void refuseTimeOnly(const Call& call);

void startTimeOnly();
// After a launch. `relaunch` runs it again, in a process of its own.
void checkIndependence(const std::function<void()>& relaunch);

}  // namespace opsmith::timing
