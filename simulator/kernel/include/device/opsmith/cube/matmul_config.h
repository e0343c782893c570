// The types and settings of a Matmul object. Most settings only choose among the vendor's schedules.
#pragma once
#include "opsmith/abi/matmul.h"
#include "opsmith/basic/tensor.h"

enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 0xFF
};

// Kernels fill these structs by position, so the fields keep the order of the reference.
struct MatmulConfig {
    bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
    uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
             singleCoreMN = 0;
    bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false,
         doSpecialMDL = false, enableInit = true;
    BatchMode batchMode = BatchMode::NONE;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true,
         enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false,
         enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false,
         isCO1Shared = false;
    uint32_t sharedCO1BufferSize = 64 << 10;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
};

struct MatmulShapeParams {
    uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;

    constexpr void applyTo(MatmulConfig& config) const
    {
        config.singleCoreM = singleCoreM;
        config.singleCoreN = singleCoreN;
        config.singleCoreK = singleCoreK;
        config.basicM = basicM;
        config.basicN = basicN;
        config.basicK = basicK;
    }
};
struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;

    constexpr void applyTo(MatmulConfig& config) const
    {
        config.isPerTensor = isPerTensor;
        config.hasAntiQuantOffset = hasAntiQuantOffset;
    }
};
struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;

    constexpr void applyTo(MatmulConfig& config) const
    {
        config.isNBatch = isNBatch;
        config.batchMode = batchMode;
        config.isBiasBatch = isBiasBatch;
        config.bmmOutMode = bmmOutMode;
    }
};
struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false,
         isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false,
         enableRelu = false;

    constexpr void applyTo(MatmulConfig& config) const
    {
        config.iterateOrder = iterateOrder;
        config.scheduleType = scheduleType;
        config.isPartialOutput = isPartialOutput;
        config.isEnableChannelSplit = isEnableChannelSplit;
        config.enableRelu = enableRelu;
    }
};
struct MatmulBiasParams {
    bool enableSetBias = true;

    constexpr void applyTo(MatmulConfig& config) const { config.enableSetBias = enableSetBias; }
};

// An argument with no name changes no result here.

constexpr MatmulConfig GetNormalConfig(bool = false, bool isNBatch = false, bool = false,
                                       BatchMode mode = BatchMode::BATCH_LESS_THAN_L1, bool = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool hasUnitFlag = true,
                                       bool hasDualMaster = false, BatchOutMode outMode = SINGLE_BATCH)
{
    MatmulConfig config = {true};
    MatmulBatchParams{isNBatch, mode, true, outMode}.applyTo(config);
    config.iterateOrder = order;
    config.scheduleType = schedule;
    config.enUnitFlag = hasUnitFlag;
    config.enableMixDualMaster = hasDualMaster;
    return config;
}
constexpr MatmulConfig GetMDLConfig(bool = false, bool isNBatch = false, uint32_t preload = 0, bool = false,
                                    bool = false, bool = false, bool hasUnitFlag = false, bool = true, bool = true,
                                    bool = false, bool hasDualMaster = false, bool = false, bool = false)
{
    MatmulConfig config = {false, false, true};
    config.isNBatch = isNBatch;
    config.doMTE2Preload = preload;
    config.enUnitFlag = hasUnitFlag;
    config.enableMixDualMaster = hasDualMaster;
    return config;
}
constexpr MatmulConfig GetSpecialMDLConfig(bool = false, bool isNBatch = false, uint32_t preload = 0, bool = false,
                                           bool = false, bool = false)
{
    MatmulConfig config = GetMDLConfig(false, isNBatch, preload);
    config.doMultiDataLoad = false;
    config.doSpecialMDL = true;
    return config;
}
constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool = false, bool isNBatch = false,
                                      BatchMode mode = BatchMode::BATCH_LESS_THAN_L1)
{
    MatmulConfig config = {false, true, false, m, n, k};
    config.isNBatch = isNBatch;
    config.batchMode = mode;
    config.enUnitFlag = false;
    return config;
}
constexpr MatmulConfig GetIBShareNormConfig(bool = false, bool isNBatch = false, bool = false,
                                            BatchMode mode = BatchMode::BATCH_LESS_THAN_L1, bool = false,
                                            bool hasUnitFlag = true)
{
    MatmulConfig config;
    config.doIBShareNorm = true;
    config.isNBatch = isNBatch;
    config.batchMode = mode;
    config.enUnitFlag = hasUnitFlag;
    return config;
}

constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(),
                       CFG_IBSHARE_NORM = GetIBShareNormConfig(), MM_CFG_BB = GetBasicConfig(128, 128, 128);

template <MatmulConfigMode mode, typename... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params)
{
    constexpr MatmulConfig TEMPLATES[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
    MatmulConfig config = TEMPLATES[int(mode)];
    (params.applyTo(config), ...);
    return config;
}

// A field of -1 is taken from the tiling that Init is given.
struct MatmulApiStaticTiling {
#define OPSMITH_OPEN_FIELD(Type, name) Type name = -1;
    OPSMITH_CUBE_FIELDS(, OPSMITH_OPEN_FIELD)
    MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

template <TPosition position, CubeFormat cubeFormat, typename Type, bool transposes = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool isShared = false, TPosition source = TPosition::GM>
struct MatmulType {
    using T = Type;
    static constexpr TPosition pos = position, srcPos = source;
    static constexpr CubeFormat format = cubeFormat;
    static constexpr LayoutMode layout = batchLayout;
    static constexpr bool isTrans = transposes, ibShare = isShared;
    static constexpr CubeFormat scaleFormat = cubeFormat;
    static constexpr bool isSparse = false;
};

template <TPosition position, TPosition ofIndex, CubeFormat format, typename Type, bool transposes = false,
          LayoutMode layout = LayoutMode::NONE, bool isShared = false>
struct SparseMatmulType : MatmulType<position, format, Type, transposes, layout, isShared> {
    static constexpr TPosition indexPosition = ofIndex;
    static constexpr bool isSparse = true;
};

template <TPosition position, TPosition ofScales, CubeFormat format, typename Type, bool transposes = false,
          TPosition source = TPosition::GM, CubeFormat formatOfScales = format, bool transposesScales = transposes,
          TPosition sourceOfScales = source>
struct MatmulTypeWithScale : MatmulType<position, format, Type, transposes, LayoutMode::NONE, false, source> {
    static constexpr TPosition scalePosition = ofScales, srcScalePos = sourceOfScales;
    static constexpr CubeFormat scaleFormat = formatOfScales;
    static constexpr bool isScaleTrans = transposesScales;
};

template <typename T>
struct GetMmDstType {
    using Type = std::conditional_t<SupportType<T, int8_t, int4b_t>(), int32_t, float>;
};
template <typename T>
using GetDstType = GetMmDstType<T>;

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

// The shapes are those of the configuration. The rest has two buffers where they fit, as the vendor's does, but the
// steps in L1 are not its choice.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1Bytes = 512 * 1024)
{
    auto fixed = [](uint32_t size) { return size ? int32_t(size) : -1; };
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    tiling.singleCoreM = fixed(config.singleCoreM);
    tiling.baseM = fixed(config.basicM);
    tiling.singleCoreN = fixed(config.singleCoreN);
    tiling.baseN = fixed(config.basicN);
    tiling.singleCoreK = fixed(config.singleCoreK);
    tiling.baseK = fixed(config.basicK);
    constexpr int64_t L0_BYTES = 64 * 1024, LINE_BITS = 512 * 8;
    constexpr int64_t leftBits = opsmith::Element<typename A::T>::bits,
                      rightBits = opsmith::Element<typename B::T>::bits;
    const int64_t depth = config.basicK, left = config.basicM * depth * leftBits / 8,
                  right = config.basicN * depth * rightBits / 8;
    if (left && right) {
        tiling.dbL0A = 2 * left <= L0_BYTES ? 2 : 1;
        tiling.dbL0B = 2 * right <= L0_BYTES ? 2 : 1;
    }
    if (!config.singleCoreM) return tiling;
    // A load gains nothing past a whole line of L2 for each row.
    int32_t step = 1;
    while (left && step * depth < config.singleCoreK && step * depth * leftBits < LINE_BITS &&
           2 * (step + 1) * (left + right) <= l1Bytes)
        ++step;
    tiling.stepKa = tiling.stepKb = step;
    tiling.depthA1 = tiling.depthB1 =
        step * depth < config.singleCoreK && 2 * (left + right) <= l1Bytes ? 2 * step : step;
    tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
    tiling.isBias = config.enableSetBias;
    return tiling;
}

// The same, with the three shapes as tuples of constants: the core's, that of a load into L1, and a base block's.
template <class A, class B, class C, class Bias, class Single, class Load, class Base>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(MatmulConfig config)
{
    constexpr Single single;
    constexpr Base base;
    MatmulShapeParams{Std::get<0>(single), Std::get<1>(single), Std::get<2>(single),
                      Std::get<0>(base),   Std::get<1>(base),   Std::get<2>(base)}
        .applyTo(config);
    return GetMatmulApiTiling<A, B, C, Bias>(config);
}

struct DataCopyOutParams {
    uint8_t quantMode = 0;
    uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    int curM = 0, curN = 0;
    uint64_t cbufWorkspaceAddr = 0;
};

using MatmulCopyOut = void(const void*, const LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);
using MatmulCopyIn = void(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);

template <MatmulCopyOut* copyC = nullptr, MatmulCopyIn* copyA = nullptr, MatmulCopyIn* copyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr MatmulCopyOut* DataCopyOutPtr = copyC;
    static constexpr MatmulCopyIn *CopyA1Ptr = copyA, *CopyB1Ptr = copyB;
};

}  // namespace AscendC
