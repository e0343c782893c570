// The one device of a program, and what it says about itself.
#include "device.h"

#include <utility>

#include "opsmith/narrow_float.h"

namespace opsmith::acl {
namespace {

// Programs often name whichever card of their server was free, so each of these is the one simulated chip.
constexpr int DEVICE_IDS = 16;

std::recursive_mutex turns;
thread_local int32_t chosenDevice = 0;
thread_local aclError lastError = ACL_SUCCESS;
thread_local std::string lastMessage;
bool isInitialised = false;
char theContext;

aclError checkDevice(const HostCall& call, int64_t device)
{
    if (device >= 0 && device < DEVICE_IDS) return ACL_SUCCESS;
    return call.fail(ACL_ERROR_RT_INVALID_DEVICEID, text("there is no device %ld", device));
}

template <typename T>
aclError answer(const HostCall& call, T* place, std::common_type_t<T> value)
{
    if (!place) return call.refuse("invalid_argument", "is given a null pointer for its result");
    *place = value;
    return ACL_SUCCESS;
}

aclError describeDevice(const HostCall& call, uint32_t device, aclrtDevAttr attr, int64_t* value)
{
    if (aclError error = checkDevice(call, device)) return error;
    switch (attr) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM: return answer(call, value, setupNumber("ai_cores"));
        case ACL_DEV_ATTR_VECTOR_CORE_NUM: return answer(call, value, setupNumber("vector_cores"));
        case ACL_DEV_ATTR_WARP_SIZE: return answer(call, value, 32);
        case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE: return answer(call, value, 2048);
        case ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE: return answer(call, value, setupNumber("ub_size"));
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return answer(call, value, setupNumber("device_bytes"));
        case ACL_DEV_ATTR_L2_CACHE_SIZE: return answer(call, value, setupNumber("l2_size"));
    }
    return call.refuse("not_modelled", text("is asked for attribute %d, which is not modelled", attr));
}

}  // namespace

HostCall::HostCall(const char* name, SiteId site) : name(name), site(site), turn(turns) {}

aclError HostCall::fail(aclError code, const std::string& message) const
{
    lastMessage = std::string(name) + ": " + message;
    return lastError = code;
}

aclError HostCall::refuse(const char* rule, const std::string& message) const
{
    fault(rule, site, "%s %s", name, message.c_str());
    return fail(ACL_ERROR_INVALID_PARAM, text("broke the rule %s; see the faults at the end", rule));
}

}  // namespace opsmith::acl

using namespace opsmith;
using namespace opsmith::acl;

aclError aclInit(const char*)
{
    OPSMITH_HOST_CALL;
    if (isInitialised) return call.fail(ACL_ERROR_REPEAT_INITIALIZE, "it has been called already");
    isInitialised = true;
    return ACL_SUCCESS;
}

aclError aclFinalize()
{
    OPSMITH_HOST_CALL;
    isInitialised = false;
    return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg()
{
    static thread_local std::string given;
    given = std::exchange(lastMessage, "");
    return given.empty() ? nullptr : given.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(lastError, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return lastError; }

float aclFloat16ToFloat(aclFloat16 value) { return __builtin_bit_cast(NarrowFloat<5>, value); }
aclFloat16 aclFloatToFloat16(float value) { return NarrowFloat<5>(value).code; }

size_t aclDataTypeSize(aclDataType type)
{
    return type >= 0 && type < DTYPE_CODES ? divideUp(DTYPES[type].bits, 8) : 0;
}

aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch)
{
    OPSMITH_HOST_CALL;
    return answer(call, major, 1) || answer(call, minor, 0) ? ACL_ERROR_INVALID_PARAM : answer(call, patch, 0);
}

// A launch has the time limit of `opsmith exec`.
aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }
aclError aclrtSetOpWaitTimeout(uint32_t) { return ACL_SUCCESS; }

aclError aclrtSetDevice(int32_t device)
{
    OPSMITH_HOST_CALL;
    if (aclError error = checkDevice(call, device)) return error;
    chosenDevice = device;
    return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t device)
{
    OPSMITH_HOST_CALL;
    waitForAllStreams();
    return checkDevice(call, device);
}
[[gnu::alias("aclrtResetDevice")]] aclError aclrtResetDeviceForce(int32_t);

aclError aclrtGetDevice(int32_t* device)
{
    OPSMITH_HOST_CALL;
    return answer(call, device, chosenDevice);
}

aclError aclrtGetDeviceCount(uint32_t* count)
{
    OPSMITH_HOST_CALL;
    return answer(call, count, 1);
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attr, int64_t* value)
{
    OPSMITH_HOST_CALL;
    return describeDevice(call, device, attr, value);
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t* value)
{
    OPSMITH_HOST_CALL;
    const aclrtDevAttr attr = info == ACL_DEVICE_INFO_AI_CORE_NUM       ? ACL_DEV_ATTR_AICORE_CORE_NUM
                              : info == ACL_DEVICE_INFO_VECTOR_CORE_NUM ? ACL_DEV_ATTR_VECTOR_CORE_NUM
                                                                        : ACL_DEV_ATTR_L2_CACHE_SIZE;
    return describeDevice(call, device, attr, value);
}

aclError aclrtGetRunMode(aclrtRunMode* mode)
{
    OPSMITH_HOST_CALL;
    return answer(call, mode, ACL_HOST);
}

const char* aclrtGetSocName() { return setupLines("soc")[0][0].c_str(); }

// Cross-core flags need no memory here.
aclError aclrtGetHardwareSyncAddr(void** address)
{
    OPSMITH_HOST_CALL;
    return answer(call, address, &theContext);
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes)
{
    OPSMITH_HOST_CALL;
    return answer(call, bytes, 0) ? ACL_ERROR_INVALID_PARAM : answer(call, address, uintptr_t(&theContext));
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device)
{
    OPSMITH_HOST_CALL;
    if (aclError error = checkDevice(call, device)) return error;
    return answer(call, context, &theContext);
}

aclError aclrtGetCurrentContext(aclrtContext* context)
{
    OPSMITH_HOST_CALL;
    return answer(call, context, &theContext);
}

aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }

uint64_t aclprofStr2Id(const char* message) { return message ? std::hash<std::string_view>()(message) : UINT64_MAX; }
aclError aclprofRangePushEx(aclprofEventAttributes*) { return ACL_SUCCESS; }
aclError aclprofRangePop() { return ACL_SUCCESS; }
