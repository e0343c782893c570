// Runs a kernel on every core. Cores are fibers in a fixed order, and one gives way only to wait for another.
#pragma once
#include <functional>

#include "core.h"

namespace opsmith {

// Whether every core ran to its end.
bool launch(int64_t blocks, const std::function<void()>& kernel);
// It differs from one launch to the next, so that a part can tell when its own state is stale.
int64_t launchNumber();

// Lets the other cores run until `isReady`. If that can never be, `reportDeadlock` is called and the core stops.
void waitUntil(const std::function<bool()>& isReady, const std::function<void()>& reportDeadlock);

// For a fault that a chip would not get past.
[[noreturn]] void stopCore();

}  // namespace opsmith
