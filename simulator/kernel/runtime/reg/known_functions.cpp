#include "known_functions.h"

#include <unordered_map>

#include "timing/calls.h"
#include "timing/time_only.h"

namespace opsmith::reg {
namespace {

constexpr size_t MAX_KNOWN = 1 << 16;

std::unordered_map<uint64_t, FunctionCost> known;  // by a hash of the function and its arguments
uint64_t running;  // 0 if its cost is not to be kept

}  // namespace

const FunctionCost* knownCost(const Argument* arguments, int count)
{
    // A scalar may steer the function, or have to wait for it.
    if (timing::usesLocalScalars) return nullptr;
    uint64_t hash = 0;
    for (const Argument* it = arguments; it < arguments + count; ++it) {
        if (it->isPointer && it->bits >= GLOBAL_START) return nullptr;
        hash = timing::mixed(timing::mixed(hash + it->bits));
    }
    const auto found = known.find(hash);
    if (found != known.end()) return &found->second;
    running = hash;
    return nullptr;
}

void keepCost(FunctionCost cost)
{
    if (!running) return;
    if (known.size() < MAX_KNOWN && !timing::usesLocalScalars) known[running] = cost;
    running = 0;
}

}  // namespace opsmith::reg
