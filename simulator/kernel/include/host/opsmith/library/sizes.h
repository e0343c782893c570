// From a tiling function's arguments to the table of work buffers, and back.
#pragma once
#include "opsmith/host.h"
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

inline void answer(const Size& size, uint32_t& most, uint32_t& least) { most = size.most, least = size.least; }

}  // namespace work
}  // namespace opsmith

// The two results that most of these functions end with.
#define OPSMITH_MOST_AND_LEAST uint32_t &most, uint32_t &least
#define OPSMITH_COPIES_AND_EXTRA uint32_t &copies, uint32_t &extra
