// Cores, the workspace, caches and debugging.
#pragma once
#include "opsmith/basic/copy.h"
#include "opsmith/basic/pipe.h"
#include "opsmith/integer_math.h"

extern "C" int printf(const char* format, ...);

inline int64_t get_block_idx() { return opsmith::coreRole().block; }
inline int64_t get_subblockid() { return opsmith::coreRole().subBlock; }
inline int64_t get_subblockdim() { return opsmith::coreRole().subBlocks; }
inline int64_t get_block_num() { return opsmith::blockCount(); }
static struct {
    operator int64_t() const { return get_block_idx(); }
} block_idx;
static struct {
    operator int64_t() const { return get_block_num(); }
} block_num;
inline uint8_t* GetSysWorkSpacePtr() { return opsmith::systemWorkspace(); }
inline void SetSysWorkSpacePtr(uint8_t*) {}

namespace opsmith {

// The device's printf takes half and bfloat16 for %f.
template <typename T>
auto printable(T value)
{
    if constexpr (AscendC::SupportType<T, half, bfloat16_t>()) {
        return double(float(value));
    } else {
        return value;
    }
}

template <typename... Values>
void failAssertion(Site site, const char* condition, const char* format = "", Values... values)
{
    char reason[400], message[600];
    __builtin_snprintf(reason, sizeof reason, format, printable(values)...);
    __builtin_snprintf(message, sizeof message, "the assertion '%s' failed%s%s", condition, *reason ? ": " : "",
                       reason);
    trap(message, site);
}

template <typename T>
void printElement(T element)
{
    if constexpr (std::is_convertible<T, double>::value) {
        printf(" %.9g", double(element));
    } else {
        printf(" 0x%llx", (unsigned long long)codeOf(element));
    }
}

template <typename T>
void dump(const uint8_t* address, uint32_t label, uint32_t count, Site site)
{
    printf("DumpTensor %u, core %ld, line %ld:", label, long(blockIndex()), site.line);
    T element;
    for (uint32_t i = 0; i < count && peek(&element, address + i * sizeof(T), sizeof(T)); ++i) printElement(element);
    printf("\n");
}

}  // namespace opsmith

namespace AscendC {
using ::GetSysWorkSpacePtr, ::SetSysWorkSpacePtr;

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

inline int64_t GetBlockIdx() { return opsmith::blockIndex(); }
inline int64_t GetBlockNum() { return opsmith::blockCount(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return OPSMITH_ARCH_3510 ? TOTAL_UB_SIZE : 0; }
inline uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }
constexpr uint32_t GetVecLen() { return OPSMITH_ARCH_3510 ? ONE_REPEAT_BYTE_SIZE : 0; }
inline void GetArchVersion(uint32_t& version) { version = __CCE_AICORE__; }
// It grows with each call, but is not a time.
inline int64_t GetSystemCycle() { return opsmith::basic::issuedCalls(); }
inline void InitSocState() { opsmith::specialRegisters().atomic = opsmith::Atomic::NONE; }

// The launch has set the workspace already, and the kernel's own argument is the user's part.
// A program's kernel may hand its workspace on under any name, and then the launch does not know of it.
inline uint8_t* GetUserWorkspace(uint8_t* given)
{
    return opsmith::systemWorkspace() || !given ? opsmith::userWorkspace() : given + RESERVED_WORKSPACE;
}
inline void SetSysWorkspace(uint8_t*) {}
inline void SetSysWorkSpace(uint8_t*) {}
inline void SetSysWorkspaceForce(uint8_t*) {}

// Only one kernel runs at a time here, and nothing is profiled.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool force = false>
void SetNextTaskStart()
{
}
template <bool force = false>
void WaitPreTaskEnd()
{
}
inline void PrintTimeStamp(uint32_t) {}
template <pipe_t = PIPE_S, uint16_t = 0>
void MarkStamp(uint16_t = 0)
{
}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

enum class EngineType : int32_t { AIC = 1, AIV };

template <EngineType engine, auto function, typename... Arguments>
void Async(Arguments... arguments)
{
    if ((engine == EngineType::AIC) == opsmith::coreRole().isCube) function(arguments...);
}

template <int count = 1>
void Nop(OPSMITH_SITE)
{
    if (OPSMITH_ARCH_3510 && count > 0) opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
}

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

// It orders all pipes, whichever the configuration names.
template <bool isAIVOnly = true, const SyncAllConfig& = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll(OPSMITH_SITE)
{
    opsmith::syncAll(0, isAIVOnly, site);
}
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& work, int32_t usedCores = 0, OPSMITH_SITE)
{
    opsmith::basic::syncThroughMemory(flags.address, work.view, usedCores, site);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT { ALL, DDR, UB, SEQ };

template <typename T, CacheLine line, DcciDst where = DcciDst::CACHELINE_OUT, typename Tensor>
void DataCacheCleanAndInvalid(const Tensor& tensor)
{
    // The unified buffer is taken as coherent.
    if constexpr (where != DcciDst::CACHELINE_UB) {
        if (line == CacheLine::ENTIRE_DATA_CACHE) {
            opsmith::flushCache();
        } else {
            opsmith::flushLine((uint8_t*)tensor.GetPhyAddr());
        }
    }
}
template <MemDsbT what>
void DataSyncBarrier(OPSMITH_SITE)
{
    opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
}
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T)
{
}
inline void ICachePreLoad(int64_t) {}
inline int64_t GetICachePreloadStatus() { return 0; }

template <typename T>
T ReadGmByPassDCache(T* address, OPSMITH_SITE)
{
    T value;
    opsmith::loadUncached(&value, (uint8_t*)address, sizeof(T), site);
    return value;
}
template <typename T>
void WriteGmByPassDCache(T* address, T value, OPSMITH_SITE)
{
    opsmith::storeUncached((uint8_t*)address, &value, sizeof(T), site);
}

inline void Trap(OPSMITH_SITE) { opsmith::trap("the kernel called Trap", site); }

template <typename... Values>
void printf(const char* format, Values... values)
{
    ::printf(format, opsmith::printable(values)...);
}
template <typename... Values>
void PRINTF(const char* format, Values... values)
{
    AscendC::printf(format, values...);
}
template <typename T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count, OPSMITH_SITE)
{
    opsmith::dump<T>(tensor.view.address, label, count, site);
}
template <typename T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count, OPSMITH_SITE)
{
    opsmith::dump<T>(tensor.address, label, count, site);
}
template <typename Tensor>
void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count, const ShapeInfo&, OPSMITH_SITE)
{
    DumpTensor(tensor, label, count, site);
}
template <typename Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t offset, uint32_t count, OPSMITH_SITE)
{
    DumpTensor(tensor[offset], label, count, site);
}

}  // namespace AscendC

namespace Ops::Base {
constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::ONE_REPEAT_BYTE_SIZE; }
}  // namespace Ops::Base
