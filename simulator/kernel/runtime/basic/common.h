// What the files of this part share.
#pragma once
#include "machine/overlap.h"
#include "machine/support.h"
#include "opsmith/abi/basic.h"

namespace opsmith::basic {

inline Elements scalarOf(const uint64_t& code, DType type)
{
    return {{(uint8_t*)&code, nullptr, nullptr, REGISTER, true}, type, true};
}

inline void apply(const Call& call, Primitive primitive, const Elements& target,
                  std::initializer_list<Elements> sources, int64_t count)
{
    computeLanes(call, {primitive, chipMode()}, target, sources.begin(), sources.size(), count);
}

// Counts a call that has no mask, and says whether it has anything to do.
inline bool countsWork(const Call& call, DType type, int64_t count)
{
    return resolveExtent(call, {Extent::COUNT, true, count}, 8 * sizeOf(type)).count;
}

}  // namespace opsmith::basic
