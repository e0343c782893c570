// This file is yours: opsmith wrote it once and will not change it again.
#ifndef OP_HOST_TWICE_USER_TILING_H
#define OP_HOST_TWICE_USER_TILING_H

#include <algorithm>
#include <cstdint>
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "../op_kernel/twice_user_tiling_data.h"

namespace optiling {
// Shares the elements of the first output among the cores.
inline ge::graphStatus TwiceUserTiling(gert::TilingContext* context)
{
    auto* tiling = context->GetTilingData<TwiceUserTilingData>();
    size_t* workspace = context->GetWorkspaceSizes(1);
    if (tiling == nullptr || workspace == nullptr) {
        return ge::GRAPH_FAILED;
    }
    const gert::StorageShape* output = context->GetOutputShape(0);
    tiling->totalCount = output == nullptr ? 0 : output->GetStorageShape().GetShapeSize();

    // 256 elements of any dtype are whole 32-byte blocks, so no two cores write to the same block.
    constexpr int64_t GRANULE = 256;
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const int64_t cores = std::max<int64_t>(platform.GetCoreNumAiv(), 1);
    const int64_t share = std::max<int64_t>((tiling->totalCount + cores - 1) / cores, 1);
    tiling->countPerCore = (share + GRANULE - 1) / GRANULE * GRANULE;

    context->SetBlockDim(std::max<int64_t>((tiling->totalCount + tiling->countPerCore - 1) / tiling->countPerCore, 1));
    workspace[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

#endif // OP_HOST_TWICE_USER_TILING_H
