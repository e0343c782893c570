#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context)
{
    using namespace matmul_tiling;
    const gert::Shape& a = context->GetInputShape(0)->GetStorageShape();
    const gert::Shape& b = context->GetInputShape(1)->GetStorageShape();
    if (a.GetDimNum() != 2 || b.GetDimNum() != 2 || a[1] != b[0]) return ge::GRAPH_FAILED;

    platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
    MultiCoreMatmulTiling search(chip);
    search.SetDim(chip.GetCoreNumAic());
    search.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    search.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    search.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    search.SetOrgShape(a[0], b[1], a[1]);
    search.SetShape(a[0], b[1], a[1]);
    auto* tiling = context->GetTilingData<AscendC::tiling::TCubeTiling>();
    if (search.GetTiling(*tiling) == -1) return ge::GRAPH_FAILED;
    context->SetBlockDim(tiling->usedCoreNum);
    context->GetWorkspaceSizes(1)[0] = chip.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = {context->GetInputShape(0)->GetDim(0), context->GetInputShape(1)->GetDim(1)};
    return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Product : public OpDef {
public:
    explicit Product(const char* name) : OpDef(name)
    {
        this->Input("a").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Input("b").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Output("c").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->SetInferShape(::InferShape);
        this->AICore().SetTiling(Tile);
        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend950");
    }
};

OP_ADD(Product);

}  // namespace ops
