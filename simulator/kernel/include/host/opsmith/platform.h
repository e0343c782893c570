// The chip, as a tiling function sees it.
#pragma once
#include "opsmith/contexts.h"

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_1002 = 1002,
    DAV_2002 = 2002,
    DAV_2102 = 2102,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3004 = 3004,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3505 = 3505,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

class PlatFormInfos {
public:
    uint32_t arch, aiCores, vectorCores, kernelCores, unifiedBytes, systemWorkspace;

    uint32_t GetCoreNum() const { return kernelCores; }
    template <typename Text>
    uint32_t GetCoreNumByType(const Text& type) const
    {
        return type[0] == 'V' && vectorCores ? vectorCores : aiCores;
    }
    // Only the unified buffer is modelled.
    void GetLocalMemSize(LocalMemType type, uint64_t& bytes) const
    {
        bytes = type == LocalMemType::UB ? unifiedBytes : 0;
    }
};

}  // namespace fe

namespace platform_ascendc {

using CoreMemType = fe::LocalMemType;
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
// Each family stands for its architecture. CANN reports ascend910_93 as ASCEND910B too.
enum class SocVersion {
    ASCEND910 = 1001,
    ASCEND310P = 2002,
    ASCEND910B = 2201,
    ASCEND310B = 3002,
    ASCEND950 = 3510,
    ASCEND910_95 = ASCEND950,
    ASCEND910_93 = 10000,
    ASCEND910_55,
    ASCEND310,
    ASCEND350,
    ASCEND610,
    MC62,
    KIRINX90,
    KIRIN9030,
    RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos*) {}

    uint32_t GetCoreNum() const { return chip().kernelCores; }
    uint32_t GetCoreNumAiv() const { return chip().kernelCores; }
    uint32_t GetCoreNumAic() const { return chip().aiCores; }
    uint32_t GetCoreNumVector() const { return chip().vectorCores; }
    uint32_t GetLibApiWorkSpaceSize() const { return chip().systemWorkspace; }
    uint32_t GetVecRegLen() const { return 256; }
    SocVersion GetSocVersion() const { return SocVersion(chip().arch); }
    NpuArch GetCurNpuArch() const { return NpuArch(chip().arch); }
    void ReserveLocalMemory(ReservedSize size) { reserved = 8192 << int(size); }
    void GetCoreMemSize(CoreMemType type, uint64_t& bytes) const
    {
        chip().GetLocalMemSize(type, bytes);
        if (type == CoreMemType::UB) bytes -= reserved;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const
    {
        uint32_t ratio = cubes && vectors > cubes ? vectors / cubes : 1;
        return (slices + ratio - 1) / ratio;
    }

private:
    static const fe::PlatFormInfos& chip() { return *opsmith::call.platform; }
    uint32_t reserved = 0;
};

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* = nullptr)
    {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};

}  // namespace platform_ascendc

namespace Ops::Base {

inline uint32_t GetAivCoreNum(const void*) { return opsmith::call.platform->kernelCores; }
inline uint32_t GetAicCoreNum(const void*) { return opsmith::call.platform->aiCores; }
inline uint32_t GetUbSize(const void*) { return opsmith::call.platform->unifiedBytes; }
template <typename Context>
uint32_t GetWorkspaceSize(const Context*)
{
    return opsmith::call.platform->systemWorkspace;
}
inline uint32_t GetUbBlockSize(const void*) { return 32; }
inline uint32_t GetVRegSize(const void*) { return 256; }
inline uint32_t GetCacheLineSize(const void*) { return 256; }
inline uint32_t GetSectorCacheLineSize(const void*) { return 128; }
inline bool IsRegbaseSocVersion(const void*) { return NpuArch(opsmith::call.platform->arch) == NpuArch::DAV_3510; }

}  // namespace Ops::Base
