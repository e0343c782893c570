// The form of DataCopy that takes results from L0C on older chips. Libraries for many chips name it on these too.
#pragma once
#include "opsmith/cube/loads.h"

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace AscendC {

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
    DataCopyEnhancedParams() = default;
    DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t word, uint8_t half, bool hasRelu, pad_t padding,
                           uint64_t filler)
        : blockMode(mode),
          deqScale(scale),
          deqValue(word),
          sidStoreMode(half),
          isRelu(hasRelu),
          padMode(padding),
          padValue(filler)
    {
    }
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;
};

// With the default settings it is the plain copy.
template <typename Target, typename Source>
void DataCopy(const Target& dst, const Source& src, const DataCopyParams& params, const DataCopyEnhancedParams& more,
              OPSMITH_SITE)
{
    if (more.blockMode != BlockMode::BLOCK_MODE_NORMAL || more.deqScale != DeqScale::DEQ_NONE || more.isRelu ||
        more.padMode != PAD_NONE)
        opsmith::cube::refuseForm("DataCopy with DataCopyEnhancedParams that are not the defaults", site);
    DataCopy(dst, src, params, site);
}

}  // namespace AscendC
