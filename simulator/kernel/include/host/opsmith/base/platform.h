// opbase's questions about the chip.
#pragma once
#include "opsmith/host.h"

namespace Ops::Base {

#define OPSMITH_CHIP_QUERY(Name, answer) \
    template <typename Context>          \
    uint32_t Name(const Context*)        \
    {                                    \
        return answer;                   \
    }

OPSMITH_CHIP_QUERY(GetAivCoreNum, opsmith::chip().GetCoreNumAiv())
OPSMITH_CHIP_QUERY(GetAicCoreNum, opsmith::chip().GetCoreNumAic())
OPSMITH_CHIP_QUERY(GetUbSize, opsmith::chip().memorySize(fe::LocalMemType::UB))
OPSMITH_CHIP_QUERY(GetWorkspaceSize, opsmith::chip().GetLibApiWorkSpaceSize())
OPSMITH_CHIP_QUERY(GetUbBlockSize, 32)
OPSMITH_CHIP_QUERY(GetVRegSize, 256)
OPSMITH_CHIP_QUERY(GetCacheLineSize, 256)
OPSMITH_CHIP_QUERY(GetSectorCacheLineSize, 128)
OPSMITH_CHIP_QUERY(GetNddmaDcacheSize, 8192)
OPSMITH_CHIP_QUERY(GetSimtMaxThreadNum, 2048)
OPSMITH_CHIP_QUERY(GetSimtMaxDCacheSize, 131072)

}  // namespace Ops::Base
