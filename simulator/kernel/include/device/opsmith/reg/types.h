// Registers, the choices that calls on them take, and how both are handed to the runtime.
#pragma once
#include "opsmith/abi/reg.h"
#include "opsmith/basic/algorithms.h"
#include "opsmith/basic/compare.h"
#include "opsmith/basic/reduce.h"

namespace AscendC {

namespace Reg {

using MaskReg = opsmith::reg::Mask;
using AddrReg = opsmith::reg::Offset;
using UnalignReg = opsmith::reg::Unaligned;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1}, RegTraitNumTwo = {2};

// Every dtype has the same layout, since kernels reinterpret a register by casting a reference to it.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
    using ActualT = T;
    using RegType = opsmith::reg::Vector;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = trait.REG_NUM;

    [[gnu::always_inline]] RegTensor(OPSMITH_SITE) { reg[0].declaredAt = site.line; }
    operator RegType&() { return reg[0]; }

    RegType reg[REG_NUM];
};

// The compiler's type for a register of these elements.
template <typename Element>
struct TypeGet {
    struct T : opsmith::reg::Vector {};
};
// The compiler's name for a rounding mode.
template <RoundMode mode>
constexpr RoundMode GetRound()
{
    return mode;
}

struct DefaultType {};
using AscendC::ReduceType;

// clang-format off
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class HighLowPart { LOWEST, HIGHEST };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class PairReduce { SUM };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
enum class LoadDist {
    DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
    DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_UNPACK_B32, DIST_UNPACK4_B8, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
    DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_DINTLV_B32,
};
enum class StoreDist {
    DIST_NORM, DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32,
    DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16, DIST_PACK_B32, DIST_PACK_B64, DIST_PACK4_B32,
    DIST_INTLV_B8, DIST_INTLV_B16, DIST_INTLV_B32,
};
// clang-format on

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};
constexpr CastTrait castTrait = {};

#define OPSMITH_SPECIFIC_MODE(Name, ...)                \
    struct Name##SpecificMode {                         \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
        __VA_ARGS__;                                    \
        Name##Algo algo = Name##Algo::INTRINSIC;        \
    };
OPSMITH_SPECIFIC_MODE(Exp)
OPSMITH_SPECIFIC_MODE(Ln)
OPSMITH_SPECIFIC_MODE(Log)
OPSMITH_SPECIFIC_MODE(Log2)
OPSMITH_SPECIFIC_MODE(Log10)
OPSMITH_SPECIFIC_MODE(Div, bool precisionMode = false)
OPSMITH_SPECIFIC_MODE(Sqrt, bool precisionMode = false)

}  // namespace Reg
namespace MicroAPI = Reg;
}  // namespace AscendC

namespace opsmith::reg {

// `Stated` is the dtype that the call's template arguments or its pointer give.
template <typename Stated = AscendC::Reg::DefaultType, typename Register>
[[gnu::always_inline]] inline Operand operandOf(Register& given)
{
    using T = typename Register::ActualT;
    static_assert(AscendC::SupportType<Stated, AscendC::Reg::DefaultType, T>(),
                  "the register's dtype is not that of the call's template argument or pointer");
    static_assert(Register::REG_NUM == 1 || sizeof(T) == 8 || std::is_same_v<T, complex32>,
                  "RegTraitNumTwo is for 64-bit dtypes and complex32");
    return {const_cast<Vector*>(given.reg), typeOf<T>, Register::REG_NUM};
}

// For the calls that take no pair.
template <typename Stated = AscendC::Reg::DefaultType, typename Register>
[[gnu::always_inline]] inline Operand singleOf(Register& given)
{
    static_assert(Register::REG_NUM == 1, "this form of the call does not take RegTraitNumTwo");
    return operandOf<Stated>(given);
}

template <typename T = uint8_t>
[[gnu::always_inline]] inline Operand maskOperand(Mask& mask)
{
    return {&mask, typeOf<T>};
}

template <typename Register, typename Scalar>
OPSMITH_HOT uint64_t codeFor(Scalar scalar)
{
    using T = typename Register::ActualT;
    if constexpr (std::is_constructible_v<T, Scalar>) {
        return codeOf(T(scalar));
    } else {
        return codeOf(scalar);
    }
}

constexpr Modes modesOf(AscendC::Reg::MaskMergeMode mode) { return {mode == AscendC::Reg::MaskMergeMode::MERGING}; }
template <typename SpecificMode>
constexpr Modes modesOf(const SpecificMode* mode)
{
    return {modesOf(mode->mrgMode).merges, keepsSubnormals(mode->algo)};
}
template <auto mode>
constexpr Modes MODES = modesOf(mode);

// For the calls that cannot keep the lanes which the mask leaves out.
template <auto mode>
constexpr Modes ZEROING = [] {
    static_assert(!modesOf(mode).merges, "this call does not take MaskMergeMode::MERGING");
    return modesOf(mode);
}();

template <AscendC::CMPMODE mode>
constexpr Primitive COMPARISON = Primitive(int(Primitive::less) + int(mode));

}  // namespace opsmith::reg

#define OPSMITH_REG_NAME(entry) {__func__, "Reg::" #entry}
