#include "chip.h"

#include <stdexcept>

#include "tiling/platform/platform_ascendc.h"

direct::Chip direct::CurrentChip()
{
    using Type = platform_ascendc::CoreMemType;
    const auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    if (platform == nullptr) throw std::runtime_error("CANN cannot describe the chip; check that an NPU is visible");
    Chip chip{
        static_cast<uint32_t>(platform->GetCurNpuArch()), platform->GetCoreNumAic(), platform->GetCoreNumAiv(), {}};
    uint64_t* bytes = chip.bytes;
    for (Type memory : {Type::L0_A, Type::L0_B, Type::L0_C, Type::L1, Type::L2, Type::UB}) {
        platform->GetCoreMemSize(memory, *bytes++);
    }
    return chip;
}
