// What the files of this part share.
#pragma once
#include "machine/repeats.h"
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

// For the calls whose reference wants a result apart from its source. Here they read everything first.
inline void checkApart(const Call& call, const Bytes& target, int64_t targetSize, const Bytes& source,
                       int64_t sourceSize)
{
    if (target.data >= source.data + sourceSize || source.data >= target.data + targetSize) return;
    fault("undefined_overlap", call.site,
          "%s writes over its own source in %s, which the reference does not allow; give the result its own buffer",
          call.name, nameOf(source.place));
}

}  // namespace opsmith::basic
