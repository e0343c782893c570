// Calls a project's inference and tiling functions. host.py writes the call and reads the log.
#include <cstdlib>

#include "opsmith/base/floats.h"
#include "opsmith/crash_handler.h"
#include "opsmith/narrow_float.h"
#include "opsmith/platform.h"
#include "opsmith/registration.h"
#include "opsmith/tiling_data.h"

namespace opsmith {

// Projects register their functions before main starts, so these two come from the environment.
const char* calledOperator() { return getenv("OPSMITH_OPERATOR"); }
int logFile() { return atoi(getenv("OPSMITH_LOG")); }

Functions& functionsOf(const char* op)
{
    static Functions called, others;
    return strcmp(op, calledOperator()) ? others : called;
}

bool declareField(const char* owner, const char* type, const char* name, size_t count)
{
    return dprintf(logFile(), "field\t%s\t%s\t%s\t%zu\n", owner, type, name, count);
}

bool declareTilingStruct(const char* op, const char* name) { return dprintf(logFile(), "struct\t%s\t%s\n", op, name); }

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

uint16_t narrowCode(double value, int exponentBits)
{
    return exponentBits == 5 ? NarrowFloat<5>(value).code : NarrowFloat<8>(value).code;
}

float narrowValue(uint16_t code, int exponentBits)
{
    return exponentBits == 5 ? float(__builtin_bit_cast(NarrowFloat<5>, code))
                             : float(__builtin_bit_cast(NarrowFloat<8>, code));
}

int64_t readNumber()
{
    int64_t number;
    if (fread(&number, sizeof number, 1, stdin) != 1) _exit(2);
    return number;
}

// Followed by zeros, which end a string. A length below zero stands for no data.
void* readBytes()
{
    int64_t length = readNumber();
    if (length < 0) return nullptr;
    void* bytes = calloc(length + 8, 1);
    if (fread(bytes, 1, length, stdin) != size_t(length)) _exit(2);
    return bytes;
}

const char* readText() { return static_cast<const char*>(readBytes()); }

void readShape(gert::Shape& shape)
{
    for (int64_t rank = readNumber(); rank > 0; --rank) shape.AppendDim(readNumber());
}

void readSide(Side& side)
{
    side.portCount = readNumber();
    side.ports = new gert::AnchorInstanceInfo[side.portCount];
    for (size_t port = 0; port < side.portCount; ++port) {
        side.ports[port] = {side.tensorCount, size_t(readNumber())};
        side.tensorCount += side.ports[port].count;
    }
    side.tensors = new gert::Tensor[side.tensorCount];
    for (gert::Tensor* tensor = side.tensors; tensor < side.tensors + side.tensorCount; ++tensor) {
        tensor->dtype = ge::DataType(readNumber());
        tensor->format = {ge::Format(readNumber()), ge::Format(readNumber())};
        readShape(tensor->shape.MutableOriginShape());
        readShape(tensor->shape.MutableStorageShape());
        tensor->values = readBytes();
    }
}

// `depth` levels of lists around plain bytes.
void* readAttr(int64_t depth)
{
    if (depth == 0) return readBytes();
    size_t count = readNumber();
    if (depth == 1) return new gert::ContinuousVector{count, readBytes()};
    void** lists = new void*[count];
    for (size_t index = 0; index < count; ++index) lists[index] = readAttr(depth - 1);
    return new gert::ContinuousVector{count, lists};
}

void readCall()
{
    static fe::PlatFormInfos chip;
    for (int64_t entries = readNumber(); entries > 0; --entries) {
        const char *section = readText(), *key = readText();
        chip.sections[section][key] = readText();
    }
    call.op = calledOperator();
    call.platform = &chip;
    readSide(call.inputs);
    readSide(call.outputs);
    call.attrs.count = readNumber();
    call.attrs.values = new void*[call.attrs.count];
    for (size_t index = 0; index < call.attrs.count; ++index) call.attrs.values[index] = readAttr(readNumber());
}

template <typename Context>
bool succeeds(ge::graphStatus (*function)(Context*))
{
    Context context;
    if (function && function(&context) == ge::GRAPH_SUCCESS) return true;
    dprintf(logFile(), "%s\t1\n", function ? "failed" : "absent");
    return false;
}

void logOutputs()
{
    for (size_t index = 0; index < call.outputs.tensorCount; ++index) {
        const gert::Tensor& output = call.outputs.tensors[index];
        const gert::Shape& shape = output.GetOriginShape();
        dprintf(logFile(), "output\t%d", output.dtype);
        for (size_t axis = 0; axis < shape.GetDimNum() && axis < shape.kMaxDimNum; ++axis) {
            dprintf(logFile(), "\t%lld", (long long)shape[axis]);
        }
        dprintf(logFile(), "\n");
    }
}

void logTiling()
{
    dprintf(logFile(), "tiling\t%u\t%llu\t%zu\t%d\t", call.blockDim, (unsigned long long)call.tilingKey,
            call.workspaces[0], call.needsAtomic);
    const uint8_t* bytes = static_cast<const uint8_t*>(call.tilingData.GetData());
    FILE* log = fdopen(logFile(), "a");
    for (size_t index = 0; index < call.tilingData.GetDataSize() && index < call.tilingData.GetCapacity(); ++index) {
        fprintf(log, "%02x", bytes[index]);
    }
    fprintf(log, "\n");
    fflush(log);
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

int main(int, char** words)
{
    using namespace opsmith;
    installCrashHandler(logFile());
    readCall();
    const Functions& functions = functionsOf(calledOperator());
    if (!strcmp(words[1], "InferDataType")) {
        if (succeeds(functions.inferDataType)) logOutputs();
    } else if (!strcmp(words[1], "InferShape")) {
        if (succeeds(functions.inferShape)) logOutputs();
    } else {
        if (functions.newCompileInfo) call.compileInfo = functions.newCompileInfo();
        if ((!functions.tilingParse || succeeds(functions.tilingParse)) && succeeds(functions.tiling)) logTiling();
    }
    dprintf(logFile(), "done\t1\n");
}
