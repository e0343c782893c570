#pragma once
#include <cstdint>

namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB };

struct PlatformAscendCManager {
    static const PlatformAscendCManager* GetInstance() { return new PlatformAscendCManager; }
    int GetCurNpuArch() const { return 3510; }
    uint32_t GetCoreNumAic() const { return 4; }
    uint32_t GetCoreNumAiv() const { return 8; }
    void GetCoreMemSize(CoreMemType, uint64_t& bytes) const { bytes = 1 << 17; }
};
}  // namespace platform_ascendc
