// A MatmulPolicy names the parts that a Matmul object is made of. A kernel may replace one: CopyCubeOut.
#pragma once
#include "opsmith/cube/matmul_helpers.h"

namespace AscendC {

enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };
enum class InputTypeTag : uint8_t { A, B, scaleA, scaleB, C };

template <class Type, typename Converted = typename Type::T>
struct MatmulInputAType : Type {
    using TRANS_T = Converted;
    static constexpr InputTypeTag TAG = InputTypeTag::A;
};
template <class Type, typename Converted = typename Type::T>
struct MatmulInputBType : Type {
    using TRANS_T = Converted;
    static constexpr InputTypeTag TAG = InputTypeTag::B;
};

// Whether a core's share is one base block.
constexpr bool IsBasic(const MatmulConfig& config)
{
    return config.basicM && config.singleCoreM == config.basicM && config.singleCoreN == config.basicN &&
           config.singleCoreK == config.basicK;
}
constexpr bool IsBasic(const MatmulApiStaticTiling& tiling) { return IsBasic(tiling.cfg); }

}  // namespace AscendC

namespace opsmith::cube {

struct BuiltInPart {};

template <MatmulObject::Policy which>
struct BuiltInPolicy {
    static constexpr auto POLICY = which;
    using CopyCubeInA = BuiltInPart;
    using CopyCubeInB = BuiltInPart;
    using CubeInBufferA = BuiltInPart;
    using CubeInBufferB = BuiltInPart;
    using CopyCubeOut = BuiltInPart;
    using CubeOutBuffer = BuiltInPart;
    using Scheduler = BuiltInPart;
};

// What a part of the kernel's own may ask of the object's other parts. All of them are this one class.
template <class A>
class Modules {
public:
    static inline const MatmulObject* object;  // whose part is running

    uint8_t GetSubBlockIdx() const { return object->subBlock; }
    bool GetFakeMsg() const { return false; }
    uint64_t GetSelfDefineData() const { return object->userData; }
    uint64_t GetUserDefineInfo() const { return object->userInfo; }

    const Modules& GetTiling() const { return *this; }
#define OPSMITH_GETTER(Name, field) \
    template <bool = false>         \
    int32_t Get##Name() const       \
    {                               \
        return object->field;       \
    }
#define OPSMITH_TILING_GETTER(name) OPSMITH_GETTER(name, tiling.name)
    // clang-format off
    OPSMITH_GETTER(OrgM, orgM) OPSMITH_GETTER(OrgN, orgN) OPSMITH_GETTER(OrgKa, orgKa) OPSMITH_GETTER(OrgKb, orgKb)
    OPSMITH_GETTER(OrgKc, orgKc) OPSMITH_GETTER(SingleCoreM, m) OPSMITH_GETTER(SingleCoreN, n)
    OPSMITH_GETTER(SingleCoreK, k) OPSMITH_GETTER(BaseM, tiling.baseM) OPSMITH_GETTER(BaseN, tiling.baseN)
    OPSMITH_GETTER(BaseK, tiling.baseK) OPSMITH_TILING_GETTER(CLayoutInfoB) OPSMITH_TILING_GETTER(CLayoutInfoS1)
    OPSMITH_TILING_GETTER(CLayoutInfoN) OPSMITH_TILING_GETTER(CLayoutInfoG) OPSMITH_TILING_GETTER(CLayoutInfoS2)

    bool IsQuantSenario() const { return object->scaling != Conversion::NONE && object->c.type != DType::int32; }
    // clang-format on
    bool IsPerChannelSenario() const { return object->scaling == Conversion::WORD_FOR_EACH_COLUMN; }
    uint64_t GetQuantScalarValue() const { return object->quantWord; }
    QuantMode_t GetMatmulQuantMode() const
    {
#define OPSMITH_MATCHING_MODE(name, from, to)                                                              \
    if (typeOf<typename AscendC::GetMmDstType<typename A::T>::Type> == DType::from && target == DType::to) \
        return IsPerChannelSenario() ? V##name : name;
        const DType target = object->c.type == DType::uint8 ? DType::int8 : object->c.type;
        OPSMITH_SCALING_MODES(OPSMITH_MATCHING_MODE)
        return NoQuant;
    }
    void CopyQuantTensor(AscendC::LocalTensor<uint64_t>& words, int32_t block, int32_t columns, OPSMITH_SITE) const
    {
        words.view = stageQuantWords(*object, int64_t(block) * object->tiling.baseN, columns, site);
    }
    void FreeQuantTensor(AscendC::LocalTensor<uint64_t>&) const {}
};

}  // namespace opsmith::cube

// In a part, IMPL is the Modules that its policy was given.
#define MATMUL_USE_MODULE(Name) static_assert(true)
#define MATMUL_USE_MODULE_ON(Name, tag) static_assert(true)
#define MATMUL_MODULE(Name) (&static_cast<const IMPL&>(IMPL()))
#define MATMUL_CONST_MODULE MATMUL_MODULE

namespace AscendC::Impl::Detail {

#define OPSMITH_MATMUL_POLICY(Name, which)                                              \
    template <const auto& config, typename Impl, class A, class B, class C, class Bias> \
    struct Name : opsmith::cube::BuiltInPolicy<opsmith::cube::MatmulObject::which> {};
OPSMITH_MATMUL_POLICY(MatmulPolicy, WHOLE)
OPSMITH_MATMUL_POLICY(MatmulWithScalePolicy, WHOLE)
OPSMITH_MATMUL_POLICY(NBuffer33MatmulPolicy, WHOLE)
OPSMITH_MATMUL_POLICY(TrianUpperMatmulPolicy, UPPER_TRIANGLE)
OPSMITH_MATMUL_POLICY(TrianLowerMatmulPolicy, LOWER_TRIANGLE)
OPSMITH_MATMUL_POLICY(SplitMMatmulPolicy, HALF_OF_ROWS)
OPSMITH_MATMUL_POLICY(SplitNMatmulPolicy, HALF_OF_COLUMNS)

// Parts that wrap a library's own copies. Libraries name them in templates that most kernels never use.
template <class Object, class Input, const auto& config, typename, template <class, const auto&> class Copy>
class CopyCubeIn {};
template <class Object, class A, class B, class C, const auto& config, McgShfMode, typename,
          template <class, class> class Copy>
class CopyCubeOut {
    static_assert(!sizeof(Object), "not modelled: a MatmulPolicy whose CopyCubeOut wraps another copy");
};

enum class FixpipeParamsType : int8_t { V220, V300, V310, NONE };

template <const auto& config>
struct MatmulFeatureTrait {
    static constexpr bool IsSupportL0CToUB() { return OPSMITH_ARCH_3510; }
    static constexpr bool IsNeedUB() { return false; }
    static constexpr FixpipeParamsType GetFixpipeParamsType()
    {
        return OPSMITH_ARCH_3510 ? FixpipeParamsType::V310 : FixpipeParamsType::V220;
    }
};

// The Fixpipe of one base block. The object has ordered it after the product, so it needs no unitFlag.
template <class A, class C, const auto& config, FixpipeParamsType>
class FixpipeParamsUtil {
    using Result = typename C::T;
    using Sum = typename GetMmDstType<typename A::T>::Type;
    static constexpr FixpipeConfig FORM = {C::format == CubeFormat::NZ             ? CO2Layout::NZ
                                           : C::format == CubeFormat::COLUMN_MAJOR ? CO2Layout::COLUMN_MAJOR
                                                                                   : CO2Layout::ROW_MAJOR,
                                           PhyPosIsUB(C::pos)};

public:
    FixpipeParamsUtil(int32_t columns, int32_t rows, int32_t groups, int32_t, int32_t, int32_t dstStride)
    {
        const int32_t unit = C::format == CubeFormat::ND_ALIGN ? ONE_BLK_SIZE / sizeof(Result) : 1;
        params_.isChannelSplit = C::format == CubeFormat::NZ && ToMatmulConfig(config).isEnableChannelSplit;
        params_.nSize =
            C::format == CubeFormat::NZ && !params_.isChannelSplit ? groups * BLOCK_CUBE : CeilAlign(columns, unit);
        params_.mSize = rows;
        params_.srcStride = CeilAlign<int32_t>(rows, BLOCK_CUBE);
        params_.dstStride = OPSMITH_ARCH_3510 ? CeilAlign(dstStride, unit) : dstStride;
        params_.reluEn = ToMatmulConfig(config).enableRelu;
        if constexpr (C::format == CubeFormat::COLUMN_MAJOR) params_.params.srcNzC0Stride = 1;
    }
    void SetQuantMode(QuantMode_t mode) { params_.quantPre = mode; }
    void SetQuantScalar(uint64_t word) { params_.deqScalar = word; }
    void SetCastMode()
    {
        if (IsSameTypeV<Sum, float> && sizeof(Result) == 2)
            SetQuantMode(IsSameTypeV<Result, half> ? F322F16 : F322BF16);
    }
    void SetMcgShfMode(McgShfMode mode) { params_.dualDstCtl = uint8_t(mode); }
    void SetSubBlockId(uint8_t index) { params_.subBlockId = index; }

    template <typename Tensor>
    void FixpipeOut(const Tensor& dst, const LocalTensor<Sum>& src, OPSMITH_SITE)
    {
        Fixpipe<Result, Sum, FORM>(dst, src, params_, site);
    }
    template <typename Tensor>
    void FixpipeOut(const Tensor& dst, const LocalTensor<Sum>& src, const LocalTensor<uint64_t>& words, OPSMITH_SITE)
    {
        Fixpipe<Result, Sum, FORM>(dst, src, words, params_, site);
    }

    std::conditional_t<OPSMITH_ARCH_3510, FixpipeParamsArch3510<FORM.format>, FixpipeParamsV220> params_;
};

}  // namespace AscendC::Impl::Detail
