// The classes that a tiling function asks for a TCubeTiling. matmul_split.h makes the choices.
#pragma once
#include "opsmith/library_tiling/matmul_split.h"
#include "opsmith/library_tiling/tiling_classes.h"

namespace matmul_tiling {

#ifndef __NPU_ARCH__
using half = double;  // as in CANN, so sizeof(half) is 8 in a tiling function
#endif
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;
constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;

// Up to DT_UINT2 the codes are those of ge::DataType, which tiling functions cast to this.
// clang-format off
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
    DT_DOUBLE, DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_BFLOAT16, DT_HIFLOAT8,
    DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
    SysTilingTempBufSize(int32_t ub = 0, int32_t l1 = 0, int32_t l0c = 0) : ubSize(ub), l1Size(l1), l0cSize(l0c) {}
    int32_t ubSize, l1Size, l0cSize;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    MatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse traverse = MatrixTraverse::NOSET, bool convertsOnVector = false)
        : mmConfigType(type),
          enableL1CacheUB(cachesUb),
          scheduleType(schedule),
          traverse(traverse),
          enVecND2NZ(convertsOnVector)
    {
    }
    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

// Each setter returns 0, and GetTiling returns -1 if no tiling fits.
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() : MatmulApiTilingBase(opsmith::chip()) {}
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& chip)
    {
        using Memory = platform_ascendc::CoreMemType;
        problem.l1 = chip.memorySize(Memory::L1);
        problem.ub = chip.memorySize(Memory::UB);
        problem.l0a = chip.memorySize(Memory::L0_A);
        problem.l0b = chip.memorySize(Memory::L0_B);
        problem.l0c = chip.memorySize(Memory::L0_C);
        problem.biasTable = chip.memorySize(Memory::BT);
    }
    explicit MatmulApiTilingBase(const PlatformInfo& chip) : MatmulApiTilingBase()
    {
        SetBufferSpace(chip.l1Size, chip.l0CSize, chip.ubSize);
    }
    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition position, CubeFormat, DataType type, bool isTransposed = false)
    {
        problem.leftBits = bitsOf(type);
        problem.leftIsInL1 = position == TPosition::TSCM;
        problem.m.unit = isTransposed ? std::max<int64_t>(16, 256 / problem.leftBits) : 16;
        return 0;
    }
    int32_t SetBType(TPosition position, CubeFormat, DataType type, bool isTransposed = false)
    {
        problem.rightBits = bitsOf(type);
        problem.rightIsInL1 = position == TPosition::TSCM;
        problem.n.unit = isTransposed ? 16 : std::max<int64_t>(16, 256 / problem.rightBits);
        return 0;
    }
    int32_t SetCType(TPosition position, CubeFormat, DataType type)
    {
        problem.resultIsInUb = position >= TPosition::VECIN && position <= TPosition::VECCALC;
        problem.resultBits = bitsOf(type);
        return 0;
    }
    int32_t SetBiasType(TPosition, CubeFormat, DataType) { return 0; }
    int32_t SetScaleAType(TPosition, CubeFormat, bool = false) { return 0; }
    int32_t SetScaleBType(TPosition, CubeFormat, bool = true) { return 0; }
    int32_t SetDequantType(DequantType) { return 0; }
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
    int32_t SetSparse(bool isOn = false)
    {
        isSparse = isOn;
        return 0;
    }
    int32_t SetMadType(MatrixMadType type)
    {
        problem.hasScales = type == MatrixMadType::MXMODE;
        return 0;
    }
    int32_t EnableBias(bool isOn = false)
    {
        problem.hasBias = given.isBias = isOn;
        return 0;
    }
    int32_t SetBias(bool isOn = false) { return EnableBias(isOn); }
    int32_t SetTraverse(MatrixTraverse order)
    {
        given.iterateOrder = order == MatrixTraverse::FIRSTN;
        return 0;
    }
    void SetMatmulConfigParams(const MatmulConfigParams& params)
    {
        if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
    }
    void SetMatmulConfigParams(int32_t type = 1, bool cachesUb = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse order = MatrixTraverse::NOSET, bool = false)
    {
        SetMatmulConfigParams(MatmulConfigParams(type, cachesUb, schedule, order));
    }
    bool EnableL1BankConflictOptimise() { return false; }

    int32_t SetShape(int32_t m, int32_t n, int32_t k)
    {
        problem.m.size = m;
        problem.n.size = n;
        problem.k.size = k;
        return 0;
    }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb)
    {
        given.M = m;
        given.N = n;
        given.Ka = ka;
        given.Kb = kb;
        return 0;
    }
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1)
    {
        // Whether the blocks fit is left to GetTiling, and -1 keeps what an earlier call has fixed.
        if (!m || !n || !k || (m > 0 && m % C0_SIZE) || (n > 0 && n % C0_SIZE)) return -1;
        if (m > 0) problem.m.base = m;
        if (n > 0) problem.n.base = n;
        if (k > 0) problem.k.base = k;
        return 0;
    }
    int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                          int32_t minK = -1)
    {
        problem.m.maxBase = maxM;
        problem.n.maxBase = maxN;
        problem.k.maxBase = maxK;
        problem.m.minBase = minM;
        problem.n.minBase = minN;
        problem.k.minBase = minK;
        return 0;
    }
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t biasTable = -1)
    {
        auto limit = [](int64_t& room, int32_t bytes) { room = bytes < 0 ? room : bytes; };
        limit(problem.l1, l1);
        limit(problem.l0c, l0c);
        limit(problem.ub, ub);
        limit(problem.biasTable, biasTable);
        return 0;
    }

#define OPSMITH_LAYOUT_SETTER(X, S, D)                                                  \
    int32_t Set##X##Layout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)       \
    {                                                                                   \
        given.X##LayoutInfoB = b, given.X##LayoutInfo##S = s, given.X##LayoutInfoN = n; \
        return given.X##LayoutInfoG = g, given.X##LayoutInfo##D = d, 0;                 \
    }
    OPSMITH_LAYOUT_SETTER(A, S, D)
    OPSMITH_LAYOUT_SETTER(B, S, D)
    OPSMITH_LAYOUT_SETTER(C, S1, S2)
    int32_t SetBatchNum(int32_t count)
    {
        given.BatchNum = count;
        return 0;
    }
    int32_t SetBatchInfoForNormal(int32_t ofA, int32_t ofB, int32_t m, int32_t n, int32_t k)
    {
        SetALayout(ofA, m, 1, 1, k);
        SetBLayout(ofB, n, 1, 1, k);
        SetCLayout(std::max(ofA, ofB), m, 1, 1, n);
        return SetBatchNum(std::max(ofA, ofB));
    }

    int64_t GetTiling(::TCubeTiling& tiling)
    {
        if (!choose()) return -1;
        tiling = chosen;
        return 0;
    }
    int64_t GetTiling(optiling::TCubeTiling& tiling)
    {
        if (!choose()) return -1;
        opsmith::work::deliver(chosen, tiling);
        return 0;
    }
    int32_t GetBaseM() const { return chosen.baseM; }
    int32_t GetBaseN() const { return chosen.baseN; }
    int32_t GetBaseK() const { return chosen.baseK; }

protected:
    opsmith::split::Problem problem;
    ::TCubeTiling chosen;
    int32_t coresDown = 0, coresAcross = 0;

private:
    static int64_t bitsOf(DataType type)
    {
        if (type == DataType::DT_FLOAT || type == DataType::DT_INT32) return 32;
        if (type == DataType::DT_FLOAT16 || type == DataType::DT_BF16 || type == DataType::DT_BFLOAT16) return 16;
        return type == DataType::DT_INT4 || type == DataType::DT_FLOAT4_E2M1 || type == DataType::DT_FLOAT4_E1M2 ? 4
                                                                                                                 : 8;
    }

    bool choose()
    {
        opsmith::split::Problem open = problem;
        chosen = given;
        // Either shape stands in for the other.
        auto settle = [](opsmith::split::Axis& axis, int32_t& whole) {
            axis.size = axis.size > 0 ? axis.size : whole;
            return (whole = whole > 0 ? whole : axis.size) > 0;
        };
        if (!settle(open.m, chosen.M) || !settle(open.n, chosen.N) || !settle(open.k, chosen.Ka) ||
            !settle(open.k, chosen.Kb))
            return false;
        open.k.unit =
            open.hasScales || isSparse ? 64 : std::max<int64_t>(16, 256 / std::min(open.leftBits, open.rightBits));
        if (!opsmith::split::chooseShares(open) || !opsmith::split::chooseBlocks(open, chosen)) return false;
        chosen.singleCoreM = open.m.share;
        chosen.singleCoreN = open.n.share;
        chosen.singleCoreK = open.k.share;
        coresDown = opsmith::split::piecesOf(open.m.size, open.m.share);
        coresAcross = opsmith::split::piecesOf(open.n.size, open.n.share);
        chosen.usedCoreNum =
            std::min(open.cores, coresDown * coresAcross * opsmith::split::piecesOf(open.k.size, open.k.share));
        chosen.batchM = chosen.batchN = chosen.singleBatchM = chosen.singleBatchN = 1;
        chosen.mxTypePara = open.hasScales ? 0x01010101 : 0;
        return true;
    }

    ::TCubeTiling given;
    bool isSparse = false;
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t cores)
    {
        problem.cores = cores;
        return 0;
    }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1)
    {
        problem.m.share = m;
        problem.n.share = n;
        problem.k.share = k;
        return 0;
    }
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1)
    {
        problem.m.maxShare = maxM;
        problem.n.maxShare = maxN;
        problem.k.maxShare = maxK;
        problem.m.minShare = minM;
        problem.n.minShare = minN;
        problem.k.minShare = minK;
        return 0;
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k)
    {
        problem.m.shareUnit = std::max(m, 1);
        problem.n.shareUnit = std::max(n, 1);
        problem.k.shareUnit = std::max(k, 1);
        return 0;
    }
    void EnableMultiCoreSplitK(bool isOn) { problem.splitsDepth = isOn; }
    void SetSplitK(bool isOn) { EnableMultiCoreSplitK(isOn); }

    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const
    {
        m = chosen.singleCoreM;
        n = chosen.singleCoreN;
        k = chosen.singleCoreK;
        return 0;
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) const
    {
        cores = chosen.usedCoreNum;
        down = coresDown;
        across = coresAcross;
        return 0;
    }
};

// One core takes a whole batch.
class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across, int32_t& batchesDown,
                       int32_t& batchesAcross) const
    {
        cores = down = across = batchesDown = batchesAcross = 1;
        return 0;
    }
};

}  // namespace matmul_tiling

#define OPSMITH_MATMUL_SIZES(Name)                                                                         \
    inline int32_t Name(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes)         \
    {                                                                                                      \
        return sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()}, 0; \
    }                                                                                                      \
    inline int32_t Name##V2(::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes)             \
    {                                                                                                      \
        return sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize}, 0;                   \
    }
OPSMITH_MATMUL_SIZES(MatmulGetTmpBufSize)
OPSMITH_MATMUL_SIZES(MultiCoreMatmulGetTmpBufSize)
OPSMITH_MATMUL_SIZES(BatchMatmulGetTmpBufSize)
