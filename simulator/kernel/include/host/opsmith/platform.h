// The chip, as a tiling function sees it.
#pragma once
#include <map>
#include <string>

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

// The chip's platform file. host.py writes it from the profile.
class PlatFormInfos {
public:
    std::map<std::string, std::map<std::string, std::string>> sections;

    uint64_t number(const char* section, const char* key) const;

    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const
    {
        return GetPlatformRes(section, key, value);
    }
    uint32_t GetCoreNum() const { return number("opsmith", "kernel_cores"); }
    uint32_t GetCoreNumByType(const std::string& type) const
    {
        return type[0] == 'V' ? GetCoreNum() : number("SoCInfo", "ai_core_cnt");
    }
    void GetLocalMemSize(LocalMemType type, uint64_t& bytes) const;
};

// The older form of the same.
struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt, vector_core_cnt;
        uint64_t l2_size;
    } soc_info;
    struct {
        uint64_t ub_size, l1_size, l0_a_size, l0_b_size, l0_c_size;
    } ai_core_spec;
};
struct OptionalInfo {
    std::string soc_version;
};
struct OptionalInfos {};

struct PlatformInfoManager {
    static PlatformInfoManager& Instance();
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional);
    uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& platform, OptionalInfos&)
    {
        platform = *opsmith::call.platform;
        return ge::GRAPH_SUCCESS;
    }
};

}  // namespace fe

namespace platform_ascendc {

using CoreMemType = fe::LocalMemType;
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_55,
    ASCEND910_95 = ASCEND950,
    AS31XM1 = 6,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION = 99999
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos*) {}

    uint32_t GetCoreNum() const { return file().GetCoreNum(); }
    uint32_t GetCoreNumAiv() const { return file().GetCoreNum(); }
    uint32_t GetCoreNumAic() const { return file().number("SoCInfo", "ai_core_cnt"); }
    // The vector cores that ascend310p has besides its AI cores.
    uint32_t GetCoreNumVector() const
    {
        return GetSocVersion() == SocVersion::ASCEND310P ? file().number("SoCInfo", "vector_core_cnt") : 0;
    }
    uint32_t GetLibApiWorkSpaceSize() const { return file().number("opsmith", "system_workspace"); }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return 1 << 20; }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1 << 20; }
    uint32_t GetVecRegLen() const { return 256; }
    NpuArch GetCurNpuArch() const { return NpuArch(file().number("version", "NpuArch")); }
    SocVersion GetSocVersion() const;

    void ReserveLocalMemory(ReservedSize size) { reserved = 8192 << int(size); }
    void GetCoreMemSize(CoreMemType type, uint64_t& bytes) const { bytes = memorySize(type); }
    uint64_t memorySize(CoreMemType type) const;
    // Bytes in a cycle. Profiles have no such rates, and tiling functions only weigh one choice against another.
    void GetCoreMemBw(CoreMemType type, uint64_t& rate) const { rate = type == CoreMemType::L2 ? 100 : 32; }

    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const
    {
        uint32_t ratio = cubes && vectors > cubes ? vectors / cubes : 1;
        return (slices + ratio - 1) / ratio;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const
    {
        return CalcTschNumBlocks(slices, cubes, vectors);
    }

private:
    static const fe::PlatFormInfos& file() { return *opsmith::call.platform; }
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

namespace opsmith {
inline platform_ascendc::PlatformAscendC chip() { return platform_ascendc::PlatformAscendC(call.platform); }
}  // namespace opsmith
