// Production operators ask a library for tiles that CANN installs only as a binary. This stands in for it.
// It is a source of its own, built with the repository's headers, which have the structs.
#include "op_cache_tiling.h"
#include "opsmith/library.h"
#if __has_include("tbe_tiling_api.h")
#include "tbe_tiling_api.h"
#endif

// Operators register how their tuned tilings are stored. Their own declarations of these need a JSON library.
namespace tuningtiling {

class TuningTilingDef;
struct TuningTilingClassFactory {
    static void RegisterTilingData(const ge::AscendString&, std::shared_ptr<TuningTilingDef> (*)());
};
void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString&, std::shared_ptr<TuningTilingDef> (*)()) {}

using KeyMaker = std::function<bool(const gert::TilingContext*, std::shared_ptr<void>&, size_t&)>;
using KeyPrinter = std::function<bool(const std::shared_ptr<void>&, size_t, ge::AscendString&)>;
using KeyReader = std::function<bool(std::shared_ptr<void>&, size_t&, const ge::AscendString&)>;
struct OpBankKeyFuncRegistryV2 {
    OpBankKeyFuncRegistryV2(const ge::AscendString&, const KeyMaker&);
    OpBankKeyFuncRegistryV2(const ge::AscendString&, const KeyPrinter&, const KeyReader&);
};
OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const ge::AscendString&, const KeyMaker&) {}
OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const ge::AscendString&, const KeyPrinter&, const KeyReader&) {}

}  // namespace tuningtiling

namespace RuntimeKb {

// The bank of tuned tilings is empty.
uint32_t QueryBank(const void*, size_t, const std::string&, const std::string&, uint32_t,
                   std::shared_ptr<tuningtiling::TuningTilingDef>&)
{
    constexpr uint32_t NO_SUCH_KEY = 1;
    return NO_SUCH_KEY;
}

}  // namespace RuntimeKb

namespace optiling {

bool TilingPrepareForOpCache(gert::TilingContext*) { return true; }
bool TilingPrepareForOpCache(gert::TilingParseContext*) { return true; }

// The Matmul object's tiling, counted in fractals.
bool GenTiling(const std::string&, const BatchmatmulCompileParas&, BatchmatmulRunParas& call, CacheTilingData& result,
               gert::TilingContext*)
{
    using namespace matmul_tiling;
    const int64_t cores = opsmith::chip().GetCoreNumAic();
    result.batch_dim = std::max<int64_t>(std::min(call.batch, cores), 1);
    MultiCoreMatmulTiling search(opsmith::chip());
    search.SetDim(cores / result.batch_dim);
    search.SetAType(TPosition::GM, CubeFormat::ND, DataType(call.dtype_a), call.trans_a_flag);
    search.SetBType(TPosition::GM, CubeFormat::ND, DataType(call.dtype_b), call.trans_b_flag);
    search.SetShape(call.ori_shape_m, call.ori_shape_n, call.ori_shape_k);
    search.EnableBias(call.bias_flag);
    ::TCubeTiling tiling;
    if (search.GetTiling(tiling)) return false;

    const int64_t depthUnit = opsmith::split::piecesOf(C0_BYTE_SIZE, ge::GetSizeByDataType(ge::DataType(call.dtype_a)));
    result.tiling_id = 0;
    result.m_dim = opsmith::split::piecesOf(tiling.M, tiling.singleCoreM);
    result.n_dim = opsmith::split::piecesOf(tiling.N, tiling.singleCoreN);
    result.m_l0 = tiling.baseM / C0_SIZE;
    result.n_l0 = tiling.baseN / C0_SIZE;
    result.k_l0 = tiling.baseK / std::max<int64_t>(depthUnit, C0_SIZE);
    result.kal1_16 = result.k_l0 * tiling.stepKa;
    result.kbl1_16 = result.k_l0 * tiling.stepKb;
    result.db_al1 = tiling.depthA1 / tiling.stepKa;
    result.db_bl1 = tiling.depthB1 / tiling.stepKb;
    result.db_l0c = tiling.dbL0C;
    return true;
}

// These find nothing, so an operator goes on to its own tiling if it has one.
bool CheckSupportConditionQbmm(QbmmType, QuantBatchMatmulRunParas&, uint64_t, bool) { return false; }
bool GenWqbmmTiling(const std::string&, const WeightQuantBatchMatmulCacheTilingParas&,
                    WeightQuantBatchMatmulCacheTilingData&)
{
    return false;
}

#if __has_include("tbe_tiling_api.h")
// For the gradients of convolutions: the smallest tiles, which always fit, on one core.
bool GetTbeTiling(gert::TilingContext* context, Conv3dBackpropV2TBETilingData& result, OpTypeV2)
{
    result.m_l0 = result.n_l0 = result.m_al1 = result.n_bl1 = 1;
    // float32 is transposed two fractals at a time.
    auto isFloat = [&](int input) { return context->GetInputDesc(input)->GetDataType() == ge::DT_FLOAT; };
    result.k_l0 = result.k_al1 = result.k_bl1 = isFloat(0) || isFloat(1) ? 2 : 1;
    result.db_l0c = result.db_al1 = result.db_bl1 = 1;
    result.batch_dim = result.d_dim = result.group_dim = result.m_dim = result.n_dim = result.k_dim = 1;
    return true;
}
#endif

}  // namespace optiling
