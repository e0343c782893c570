// lib/matmul_intf.h: the Matmul object. It is not precompiled, since a kernel may define ASCENDC_CUBE_ONLY before it.
#pragma once
#include "kernel_operator.h"

#if OPSMITH_HAS_CUBE
#include "opsmith/cube/matmul_policy.h"

namespace AscendC {

#define OPSMITH_MATMUL_PARAMETERS                                                                     \
    class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,                         \
                                     class Callbacks = MatmulCallBackFunc<nullptr, nullptr, nullptr>, \
                                     template <const auto&, typename, class, class, class, class>     \
                                     class Policy = Impl::Detail::MatmulPolicy

// On a cube core. MatmulClient is the same on a vector core, but for IterateBatch.
template <OPSMITH_MATMUL_PARAMETERS>
class MatmulImpl {
protected:
    using Left = typename A::T;
    using Right = typename B::T;
    using Result = typename C::T;
    using Object = opsmith::cube::MatmulObject;
    using Chosen = Policy<config, opsmith::cube::Modules<A>, A, B, C, Bias>;
    static constexpr MatmulConfig CONFIG = ToMatmulConfig(config);
    template <class... Parts>
    static constexpr bool ARE_BUILT_IN = (std::is_same_v<Parts, opsmith::cube::BuiltInPart> && ...);
    static_assert(
        ARE_BUILT_IN<typename Chosen::CopyCubeInA, typename Chosen::CopyCubeInB, typename Chosen::Scheduler,
                     typename Chosen::CubeInBufferA, typename Chosen::CubeInBufferB, typename Chosen::CubeOutBuffer>,
        "not modelled: a MatmulPolicy that replaces another part than CopyCubeOut");
    static_assert(!CONFIG.intraBlockPartSum, "not modelled: a Matmul object with intraBlockPartSum");

public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;

    MatmulImpl()
    {
        object.a = operandOf<A>();
        object.b = operandOf<B>();
        object.c = operandOf<C>();
        object.bias = operandOf<Bias>();
        object.scaleA.format = A::scaleFormat;
        object.scaleB.format = B::scaleFormat;
        object.isSparse = B::isSparse;
        object.policy = Chosen::POLICY;
        object.isShared = A::ibShare && B::ibShare;
        object.loadsSteps = CONFIG.doMultiDataLoad || CONFIG.doSpecialMDL;
        object.hasUnitFlags = CONFIG.enUnitFlag;
        object.splitsDepth = CONFIG.isPartialOutput;
        object.splitsChannels = CONFIG.isEnableChannelSplit;
        object.hasRelu = CONFIG.enableRelu;
        object.hasBiasForEachBatch = CONFIG.isBiasBatch;
        if (Callbacks::CopyA1Ptr) object.copyA = copyIn<Callbacks::CopyA1Ptr>;
        if (Callbacks::CopyB1Ptr) object.copyB = copyIn<Callbacks::CopyB1Ptr>;
        if (Callbacks::DataCopyOutPtr) object.copyC = copyOut;
        if constexpr (!ARE_BUILT_IN<typename Chosen::CopyCubeOut>) {
            object.copyC = copyByPolicy;
            object.copiesAllOfC = true;
        }
        object.subBlock = AscendC::GetSubBlockIdx();
    }

    void Init(const TCubeTiling* tiling, TPipe* = nullptr, OPSMITH_SITE)
    {
        object.tiling = tiling ? *tiling : TCubeTiling();
        if constexpr (std::is_same<std::decay_t<decltype(config)>, MatmulApiStaticTiling>::value) {
#define OPSMITH_TAKE_FIXED(Type, name) \
    if (config.name != -1) object.tiling.name = config.name;
            OPSMITH_CUBE_FIELDS(, OPSMITH_TAKE_FIXED)
        }
        if (CONFIG.iterateOrder != IterateOrder::UNDEF) object.tiling.iterateOrder = int(CONFIG.iterateOrder);
        opsmith::cube::initMatmul(object, site);
    }
    void End() { opsmith::cube::awaitResults(); }

    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int kc = 0)
    {
        object.orgM = m;
        object.orgN = n;
        object.orgKa = ka;
        object.orgKb = kb;
        object.orgKc = kc;
    }
    void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    void SetTail(int m = -1, int n = -1, int k = -1)
    {
        object.m = m == -1 ? object.m : m;
        object.n = n == -1 ? object.n : n;
        object.k = k == -1 ? object.k : k;
    }

#define OPSMITH_OPERAND_SETTER(Name, Type, operand)                        \
    void Name(const GlobalTensor<Type>& tensor, bool isTransposed = false) \
    {                                                                      \
        set(object.operand, tensor.address, isTransposed);                 \
    }                                                                      \
    void Name(const LocalTensor<Type>& tensor, bool isTransposed = false)  \
    {                                                                      \
        set(object.operand, tensor.view, isTransposed);                    \
    }
    OPSMITH_OPERAND_SETTER(SetTensorA, Left, a)
    OPSMITH_OPERAND_SETTER(SetTensorB, Right, b)
    OPSMITH_OPERAND_SETTER(SetBias, typename Bias::T, bias)
    OPSMITH_OPERAND_SETTER(SetTensorScaleA, fp8_e8m0_t, scaleA)
    OPSMITH_OPERAND_SETTER(SetTensorScaleB, fp8_e8m0_t, scaleB)
    OPSMITH_OPERAND_SETTER(SetSparseIndex, uint8_t, sparseIndex)
    void SetTensorA(Left value) { setScalar(object.a, opsmith::codeOf(value)); }
    void SetTensorB(Right value) { setScalar(object.b, opsmith::codeOf(value)); }
    void DisableBias() { object.bias.isSet = false; }
    void ClearBias() { DisableBias(); }

    void SetQuantScalar(uint64_t word)
    {
        object.scaling = opsmith::cube::Conversion::ONE_WORD;
        object.quantWord = word;
    }
    template <template <typename> class Tensor>
    void SetQuantVector(const Tensor<uint64_t>& words)
    {
        object.scaling = opsmith::cube::Conversion::WORD_FOR_EACH_COLUMN;
        object.quantWords = opsmith::endOf(words);
    }
    void SetHF32(bool isOn = false, int32_t mode = 0)
    {
        SetHF32Mode(isOn);
        SetHF32TransMode(mode == 1);
    }

    template <class T>
    void SetWorkspace(const T* address, int)
    {
        object.workspace = (uint8_t*)address;
    }
    template <class T>
    void SetWorkspace(const GlobalTensor<T>& tensor)
    {
        object.workspace = tensor.address;
    }
    void SetLocalWorkspace(const LocalTensor<uint8_t>&) {}
    void SetUserDefInfo(uint64_t value) { object.userInfo = value; }
    void SetSelfDefineData(uint64_t value) { object.userData = value; }
    void SetSubBlockIdx(uint8_t index) { object.subBlock = index; }
    uint8_t GetSubBlockIdx() const { return object.subBlock; }
    void SetNBatchOutNum(int32_t) {}  // how many results leave L0C at once
    void SetBatchNum(int32_t ofA, int32_t ofB)
    {
        object.tiling.ALayoutInfoB = ofA;
        object.tiling.BLayoutInfoB = ofB;
        batches = {ofA, ofB};
    }

    template <bool sync = true>
    bool Iterate(bool addsToLast = false, OPSMITH_SITE)
    {
        return opsmith::cube::iterate(object, sync, addsToLast, site);
    }
    template <bool sync = true, typename T>
    bool Iterate(bool addsToLast, const LocalTensor<T>& result, OPSMITH_SITE)
    {
        return opsmith::cube::iterateInto(object, result.view, addsToLast, site);
    }

    template <bool sync = true, template <typename> class Tensor>
    void GetTensorC(const Tensor<Result>& to, uint8_t atomic = 0, bool isSequential = false, OPSMITH_SITE)
    {
        opsmith::cube::takeResult(object, {opsmith::endOf(to), atomic, isSequential}, false, site);
    }
    template <bool sync = true>
    void GetTensorC(const GlobalTensor<Result>& global, const LocalTensor<Result>& local, uint8_t atomic = 0,
                    bool isSequential = false, OPSMITH_SITE)
    {
        GetTensorC(global, atomic, isSequential, site);
        opsmith::cube::takeResult(object, {local.view, 0, true}, true, site);
    }
    // A deprecated form. It pads each row to whole blocks of 32 B, and its sizes are taken to be the block's.
    template <bool sync, bool pads>
    void GetTensorC(const LocalTensor<Result>& to, uint8_t atomic = 0, bool isSequential = false, uint32_t = 0,
                    uint32_t = 0, OPSMITH_SITE)
    {
        const CubeFormat format = object.c.format;
        if (pads) object.c.format = CubeFormat::ND_ALIGN;
        GetTensorC<sync>(to, atomic, isSequential, site);
        object.c.format = format;
    }
    // Each block has its own place in the workspace.
    template <bool sync = true>
    GlobalTensor<Result> GetTensorC(uint8_t atomic = 0, bool = false, OPSMITH_SITE)
    {
        const auto block =
            opsmith::globalAt((Result*)object.workspace)[object.taken * object.tiling.baseM * object.tiling.baseN];
        GetTensorC(block, atomic, true, site);
        return block;
    }

    template <bool sync = true, template <typename> class Tensor>
    void IterateAll(const Tensor<Result>& to, uint8_t atomic = 0, bool isSequential = false, bool = false,
                    bool isFake = false, OPSMITH_SITE)
    {
        if (!isFake) opsmith::cube::iterateAll(object, {opsmith::endOf(to), atomic, isSequential}, sync, site);
    }
    void WaitIterateAll() { End(); }

    template <template <typename> class Tensor>
    void IterateBatch(const Tensor<Result>& to, bool, uint8_t atomic, bool isSequential, uint32_t strideA = 0,
                      uint32_t strideB = 0, uint32_t = 0, OPSMITH_SITE)
    {
        const int64_t ofA = batches.ofA ? batches.ofA : object.tiling.ALayoutInfoB;
        const int64_t ofB = batches.ofB ? batches.ofB : object.tiling.BLayoutInfoB;
        opsmith::cube::iterateBatches(object, {opsmith::endOf(to), atomic, isSequential}, {ofA, ofB, strideA, strideB},
                                      true, site);
    }

protected:
    Object object;

private:
    template <class Type>
    static opsmith::cube::MatmulOperand operandOf()
    {
        return {opsmith::typeOf<typename Type::T>, Type::format, Type::layout, Type::isTrans,
                opsmith::spaceAt(Type::pos) == opsmith::Space::L1};
    }
    void set(opsmith::cube::MatmulOperand& operand, const opsmith::cube::Storage& storage, bool isTransposed)
    {
        operand.storage = storage;
        operand.isTransposed = isTransposed;
        operand.isSet = true;
        operand.isScalar = false;
        object.iterated = 0;
    }
    void setScalar(opsmith::cube::MatmulOperand& operand, uint64_t code)
    {
        set(operand, {}, false);
        operand.isScalar = true;
        operand.scalar = code;
    }

    template <MatmulCopyIn* callback>
    static void copyIn(const Object& object, const opsmith::cube::TileCopy& copy)
    {
        callback(LocalTensor<int8_t>(copy.tile), copy.global, copy.row, copy.column, copy.rows, copy.columns,
                 object.userInfo, object.userData);
    }
    static void copyOut(const Object& object, const opsmith::cube::TileCopy& copy)
    {
        DataCopyOutParams params;
        params.cBurstNum = opsmith::cube::fractalsIn(copy.columns);
        params.burstLen = copy.rows * opsmith::cube::RESULT_ROW_BYTES / ONE_BLK_SIZE;
        params.dstStride = copy.stride;
        params.oriNSize = C::format == CubeFormat::NZ ? 0 : copy.columns;
        params.quantScalar = object.quantWord;
        params.curM = copy.row;
        params.curN = copy.column;
        Callbacks::DataCopyOutPtr(copy.global, LocalTensor<int8_t>(copy.tile), &params, object.userInfo,
                                  object.userData);
    }
    static void copyByPolicy(const Object& object, const opsmith::cube::TileCopy& copy)
    {
        static_assert(C::layout == LayoutMode::NONE, "not modelled: a batch through a policy's CopyCubeOut");
        using opsmith::cube::fractalsIn;
        opsmith::cube::Modules<A>::object = &object;
        const LocalTensor<typename GetMmDstType<Left>::Type> sums(copy.tile);
        auto run = [&](const auto& to, auto isSequential) {
            typename Chosen::CopyCubeOut().template Copy<isSequential.value>(to, sums, copy.row, copy.column, copy.rows,
                                                                             copy.columns, fractalsIn(copy.rows),
                                                                             fractalsIn(copy.columns));
        };
        const auto to = [&] {
            if constexpr (PhyPosIsGM(C::pos))
                return opsmith::globalAt((Result*)copy.output.storage.global);
            else
                return LocalTensor<Result>(copy.output.storage.local);
        }();
        if (copy.output.isSequential) {
            run(to, std::true_type());
        } else {
            run(to, std::false_type());
        }
    }

    opsmith::cube::Batches batches = {0, 0};
};

template <OPSMITH_MATMUL_PARAMETERS>
class MatmulClient : public MatmulImpl<A, B, C, Bias, config, Callbacks, Policy> {
    using Result = typename C::T;

public:
    template <bool sync = true, bool = false, template <typename> class Tensor>
    void IterateBatch(const Tensor<Result>& to, uint32_t ofA, uint32_t ofB, bool isSequential, uint32_t strideA = 0,
                      uint32_t strideB = 0, uint32_t = 0, bool = false, uint8_t atomic = 0, OPSMITH_SITE)
    {
        opsmith::cube::iterateBatches(this->object, {opsmith::endOf(to), atomic, isSequential},
                                      {ofA, ofB, strideA, strideB}, sync, site);
    }
    template <bool sync = true, bool = false>
    void IterateNBatch(uint32_t rounds, uint32_t ofA, uint32_t ofB, bool isSequential, uint32_t strideA = 0,
                       uint32_t strideB = 0, uint32_t = 0, bool = false, uint8_t atomic = 0, OPSMITH_SITE)
    {
        opsmith::cube::iterateBatches(this->object, {this->object.workspace, atomic, isSequential},
                                      {ofA, ofB, strideA, strideB, rounds}, sync, site);
    }
    template <bool sync = true>
    GlobalTensor<Result> GetBatchTensorC(uint32_t ofA, uint32_t ofB, bool = false, OPSMITH_SITE)
    {
        return opsmith::globalAt((Result*)opsmith::cube::takeBatches(this->object, {}, {ofA, ofB}, site));
    }
    template <bool sync = true>
    void GetBatchTensorC(const LocalTensor<Result>& to, uint32_t ofA, uint32_t ofB, bool = false, OPSMITH_SITE)
    {
        opsmith::cube::takeBatches(this->object, to.view, {ofA, ofB}, site);
    }
    void WaitIterateBatch() { this->End(); }
    template <bool sync = true, typename... Arguments>
    auto GetBatchC(const Arguments&... arguments)
    {
        return GetBatchTensorC<sync>(arguments...);
    }
    void AsyncGetTensorC(const LocalTensor<Result>& to, OPSMITH_SITE) { this->GetTensorC(to, 0, true, site); }
    void WaitGetTensorC() { this->End(); }
};

template <OPSMITH_MATMUL_PARAMETERS>
#ifdef ASCENDC_CUBE_ONLY
using Matmul = MatmulImpl<A, B, C, Bias, config, Callbacks, Policy>;
#else
using Matmul = MatmulClient<A, B, C, Bias, config, Callbacks, Policy>;
#endif

}  // namespace AscendC
namespace matmul = AscendC;

namespace opsmith::cube {

// Each object may be followed by its tiling. `place` counts the objects.
inline void registerObjects(Site, int) {}
template <typename Object, typename... Rest>
void registerObjects(Site site, int place, Object& object, const void* tiling, Rest&&... rest);
template <typename Object, typename Next, typename... Rest, typename = typename Next::AType>
void registerObjects(Site site, int place, Object&, Next& next, Rest&&... rest)
{
    registerObjects(site, place + 1, next, rest...);
}
template <typename Object>
void registerObjects(Site, int, Object&)
{
}
template <typename Object, typename... Rest>
void registerObjects(Site site, int place, Object& object, const void* tiling, Rest&&... rest)
{
    object.Init(registeredTiling(place, static_cast<const TCubeTiling*>(tiling)), nullptr, site);
    registerObjects(site, place + 1, rest...);
}

}  // namespace opsmith::cube

// One kind of core returns here. On the chip the cube core would serve the vector cores' requests until they end.
#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    opsmith::cube::becomeClient();              \
    if (g_coreType != AscendC::AIC) return;     \
    opsmith::cube::registerObjects(opsmith::Site::here(), 0, __VA_ARGS__)
#else
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                            \
    opsmith::cube::becomeClient();                                         \
    opsmith::cube::registerObjects(opsmith::Site::here(), 0, __VA_ARGS__); \
    if (g_coreType != AscendC::AIV) return
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ

#else
namespace matmul = AscendC;
#endif
