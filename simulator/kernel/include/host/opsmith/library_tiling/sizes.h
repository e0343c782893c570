// From a tiling function's arguments to the table of work buffers, and back.
#pragma once
#include "opsmith/host.h"
#include "opsmith/library_options.h"
#include "opsmith/work_sizes.h"

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

namespace opsmith {
namespace work {

using Platform = const platform_ascendc::PlatformAscendC&;

inline int arch() { return int(chip().GetCurNpuArch()); }

// The last axis is a row.
inline Source sourceOf(const ge::Shape& shape, uint32_t typeSize, bool isReused = false)
{
    const std::vector<int64_t> dims = shape.GetDims();
    int64_t rows = 1;
    for (size_t axis = 0; axis + 1 < dims.size(); ++axis) rows *= dims[axis];
    return {rows, dims.empty() ? 1 : dims.back(), larger(std::min<int64_t>(typeSize, BLOCK), 1), isReused};
}

inline void answer(const Size& size, uint32_t& most, uint32_t& least)
{
    most = size.most;
    least = size.least;
}

}  // namespace work
}  // namespace opsmith

// The two results that most of these functions end with.
#define OPSMITH_MOST_AND_LEAST uint32_t &most, uint32_t &least
#define OPSMITH_COPIES_AND_EXTRA uint32_t &copies, uint32_t &extra
#define OPSMITH_SHAPE const ge::Shape &shape, uint32_t typeSize

// `parameters` is a list in brackets, and what follows it is a Size.
#define OPSMITH_MAX_MIN(Name, parameters, ...)      \
    inline void Get##Name##MaxMinTmpSize parameters \
    {                                               \
        using namespace opsmith::work;              \
        answer(__VA_ARGS__, most, least);           \
    }
#define OPSMITH_ONE_SIZE(Function, parameters, ...) \
    inline uint32_t Function parameters             \
    {                                               \
        using namespace opsmith::work;              \
        return __VA_ARGS__;                         \
    }
#define OPSMITH_MAX_AND_MIN(Name, parameters, ...)                          \
    OPSMITH_ONE_SIZE(Get##Name##MaxTmpSize, parameters, (__VA_ARGS__).most) \
    OPSMITH_ONE_SIZE(Get##Name##MinTmpSize, parameters, (__VA_ARGS__).least)
