// Runs a kernel on every core. Cores are fibers in a fixed order, and one gives way only to wait for another.
#pragma once
#include <functional>

#include "core.h"

namespace opsmith {

// Whether every core ran to its end. `kernel` tells the two kinds of core apart by `core->role`.
// Vector cores are numbered as GetBlockIdx has it, and cube cores after them.
bool launch(int64_t blocks, BlockCores cores, const std::function<void()>& kernel);
// It differs from one launch to the next, so that a part can tell when its own state is stale.
int64_t launchNumber();
BlockCores launchedCores();
// "core 3", or in a mixed kernel "vector core 3".
std::string nameOfCore(int64_t index);

// Lets the other cores run until `isReady`. If that can never be, the core stops with a fault that `explain` words.
void waitUntil(SiteId site, const std::function<bool()>& isReady, const std::function<std::string()>& explain);

// For a fault that a chip would not get past.
[[noreturn]] void stopCore();
// A core skips a call that is for the other kind. That is reported if the kernel has none of that kind.
void skipOnThisCore(const char* call, SiteId site);

// The cores of a block share the cube core's L1, until a vector core calls this.
void useOwnL1();

// While it lives, the cube core's tensors in the unified buffer are those at the same addresses of a vector core.
class PeerBuffer {
public:
    PeerBuffer(const Call& call, const View& view, int subBlock);
    ~PeerBuffer() { core->memories[int(Space::UB)] = own; }
    bool exists() const { return core->memories[int(Space::UB)] != own; }
    const View& view() const { return moved; }

private:
    LocalMemory* own;
    View moved;
};

}  // namespace opsmith
