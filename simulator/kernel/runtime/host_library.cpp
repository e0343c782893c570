// What the host's stand-in headers only declare, for projects and programs alike.
#include <algorithm>
#include <vector>

#include "opsmith/base/floats.h"
#include "opsmith/narrow_float.h"
#include "opsmith/platform.h"
#include "opsmith/tiling_data.h"

namespace opsmith {

struct KeptStruct {
    const char* start;
    size_t size;
    char* buffer;
};
// A function's own, since projects have tiling structs that are made before main starts.
KeptStruct& keptStruct()
{
    static KeptStruct kept;
    return kept;
}

void keepIn(void* buffer, const void* tilingStruct, size_t size)
{
    if (buffer) {
        keptStruct() = {static_cast<const char*>(tilingStruct), size, static_cast<char*>(buffer)};
    } else if (keptAt(tilingStruct) != tilingStruct) {
        keptStruct() = {};
    }
}

void* keptAt(const void* field)
{
    size_t offset = uintptr_t(field) - uintptr_t(keptStruct().start);
    return offset < keptStruct().size ? keptStruct().buffer + offset : const_cast<void*>(field);
}

struct SharedStruct {
    const char* copy;
    char* original;
    size_t size;
};
// Never destroyed, since static tiling structs end after it would.
std::vector<SharedStruct>& sharedStructs()
{
    static auto* shared = new std::vector<SharedStruct>;
    return *shared;
}

void endSharing(const void* tilingStruct)
{
    auto& shared = sharedStructs();
    auto involves = [=](const SharedStruct& it) { return it.copy == tilingStruct || it.original == tilingStruct; };
    shared.erase(std::remove_if(shared.begin(), shared.end(), involves), shared.end());
}

void assignSharing(void* copy, const void* original, size_t size)
{
    endSharing(copy);
    setField(copy, original, size);
    sharedStructs().push_back({static_cast<char*>(copy), (char*)original, size});
}

void setField(void* field, const void* value, size_t size)
{
    memmove(field, value, size);
    memmove(keptAt(field), field, size);
    for (const SharedStruct& shared : sharedStructs()) {
        const size_t offset = uintptr_t(field) - uintptr_t(shared.copy);
        if (offset >= shared.size) continue;
        memmove(shared.original + offset, field, size);
        memmove(keptAt(shared.original + offset), field, size);
    }
}

uint16_t narrowCode(double value, int exponentBits)
{
    return exponentBits == 5 ? NarrowFloat<5>(value).code : NarrowFloat<8>(value).code;
}

float narrowValue(uint16_t code, int exponentBits)
{
    return exponentBits == 5 ? float(__builtin_bit_cast(NarrowFloat<5>, code))
                             : float(__builtin_bit_cast(NarrowFloat<8>, code));
}

}  // namespace opsmith

bool fe::PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const
{
    if (!sections.count(section) || !sections.at(section).count(key)) return false;
    value = sections.at(section).at(key);
    return true;
}

uint64_t fe::PlatFormInfos::number(const char* section, const char* key) const
{
    return std::stoull(sections.at(section).at(key));
}

void fe::PlatFormInfos::GetLocalMemSize(LocalMemType type, uint64_t& bytes) const
{
    const char* keys[] = {"l0_a_size", "l0_b_size",   "l0_c_size", "l1_size", "l2_size",
                          "ub_size",   "memory_size", "fb0_size",  "bt_size"};
    bool isShared = type == LocalMemType::L2 || type == LocalMemType::HBM;
    bytes = type < LocalMemType::RESERVED ? number(isShared ? "SoCInfo" : "AICoreSpec", keys[int(type)]) : 0;
}

fe::PlatformInfoManager& fe::PlatformInfoManager::Instance()
{
    static PlatformInfoManager manager;
    return manager;
}

uint32_t fe::PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional)
{
    const PlatFormInfos& file = *opsmith::call.platform;
    auto size = [&](const char* key) { return file.number("AICoreSpec", key); };
    file.GetPlatformRes("version", "SoC_version", optional.soc_version);
    file.GetPlatformRes("version", "Short_SoC_version", platform.str_info.short_soc_version);
    platform.soc_info.ai_core_cnt = file.number("SoCInfo", "ai_core_cnt");
    platform.soc_info.vector_core_cnt = file.number("SoCInfo", "vector_core_cnt");
    platform.soc_info.l2_size = file.number("SoCInfo", "l2_size");
    platform.ai_core_spec = {size("ub_size"), size("l1_size"), size("l0_a_size"), size("l0_b_size"), size("l0_c_size")};
    return ge::GRAPH_SUCCESS;
}

// A family stands for its architecture: CANN reports ascend910_93 as ASCEND910B too.
platform_ascendc::SocVersion platform_ascendc::PlatformAscendC::GetSocVersion() const
{
    switch (GetCurNpuArch()) {
        case NpuArch::DAV_1001: return SocVersion::ASCEND910;
        case NpuArch::DAV_2002: return SocVersion::ASCEND310P;
        case NpuArch::DAV_2201: return SocVersion::ASCEND910B;
        case NpuArch::DAV_3002: return SocVersion::ASCEND310B;
        case NpuArch::DAV_3510: return SocVersion::ASCEND950;
        default: return SocVersion::RESERVED_VERSION;
    }
}

uint64_t platform_ascendc::PlatformAscendC::memorySize(CoreMemType type) const
{
    uint64_t bytes, heldBack = type == CoreMemType::UB ? reserved : 0;
    file().GetLocalMemSize(type, bytes);
    if ((type == CoreMemType::UB || type == CoreMemType::L1) && GetSocVersion() == SocVersion::ASCEND910B)
        heldBack += 256;
    return bytes > heldBack ? bytes - heldBack : 0;
}

namespace Ops::Base {

[[gnu::weak]] const gert::Shape& EnsureNotScalar(const gert::Shape& shape)
{
    static const gert::Shape one = {1};
    return shape.IsScalar() ? one : shape;
}

}  // namespace Ops::Base
