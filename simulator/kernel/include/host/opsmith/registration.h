// How a project names its functions: through an OpDef, or through IMPL_OP and its kin.
#pragma once
#include "opsmith/contexts.h"

namespace opsmith {

struct Functions {
    ge::graphStatus (*inferShape)(gert::InferShapeContext*);
    ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*);
    ge::graphStatus (*tiling)(gert::TilingContext*);
    ge::graphStatus (*tilingParse)(gert::TilingParseContext*);
    void* (*newCompileInfo)();
    ge::graphStatus (*inferShapeRange)(gert::InferShapeRangeContext*);
};

const char* calledOperator();
// Those of an operator, or a spare set for any other than the one that is called.
Functions& functionsOf(const char* op);

}  // namespace opsmith

// A setter of something that opsmith has already read from the definition, or does not need.
#define OPSMITH_IGNORED(Class, Name)                           \
    template <typename... Values>                              \
    Class& Name(const Values&...)                              \
    {                                                          \
        return *this;                                          \
    }                                                          \
    template <typename Item = int, typename... Values>         \
    Class& Name(std::initializer_list<Item>, const Values&...) \
    {                                                          \
        return *this;                                          \
    }

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    explicit OpImplRegisterV2(const char* op) : functions(&opsmith::functionsOf(op)) {}

    OpImplRegisterV2& InferShape(decltype(opsmith::Functions::inferShape) function)
    {
        functions->inferShape = function;
        return *this;
    }
    OpImplRegisterV2& InferDataType(decltype(opsmith::Functions::inferDataType) function)
    {
        functions->inferDataType = function;
        return *this;
    }
    OpImplRegisterV2& Tiling(decltype(opsmith::Functions::tiling) function, size_t = 0)
    {
        functions->tiling = function;
        return *this;
    }
    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(decltype(opsmith::Functions::tilingParse) function)
    {
        functions->newCompileInfo = []() -> void* { return new CompileInfo(); };
        functions->tilingParse = function;
        return *this;
    }
    OpImplRegisterV2& InferShapeRange(decltype(opsmith::Functions::inferShapeRange) function)
    {
        functions->inferShapeRange = function;
        return *this;
    }
    OPSMITH_IGNORED(OpImplRegisterV2, InferOutDataTypeSameWithFirstInput);
    OPSMITH_IGNORED(OpImplRegisterV2, InputsDataDependency);
    OPSMITH_IGNORED(OpImplRegisterV2, TilingInputsDataDependency);
    OPSMITH_IGNORED(OpImplRegisterV2, OutputShapeDependOnCompute);
    OPSMITH_IGNORED(OpImplRegisterV2, PrivateAttr);
    OPSMITH_IGNORED(OpImplRegisterV2, GenSimplifiedKey);
    OPSMITH_IGNORED(OpImplRegisterV2, HostInputs);
    OPSMITH_IGNORED(OpImplRegisterV2, CheckSupport);
    OPSMITH_IGNORED(OpImplRegisterV2, OpSelectFormat);
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>, std::initializer_list<TilingPlacement>)
    {
        return *this;
    }

private:
    opsmith::Functions* functions;
};

}  // namespace gert

#define OPSMITH_JOIN_NOW(a, b) a##b
#define OPSMITH_JOIN(a, b) OPSMITH_JOIN_NOW(a, b)
#define IMPL_OP(Op) \
    static gert::OpImplRegisterV2 OPSMITH_JOIN(opsmithRegistration, __COUNTER__) = gert::OpImplRegisterV2(#Op)
#define IMPL_OP_INFERSHAPE(Op) IMPL_OP(Op)
#define IMPL_OP_OPTILING(Op) IMPL_OP(Op)
// The same tiling function, run on the device instead.
#define DEVICE_IMPL_OP_OPTILING(Op) IMPL_OP(Op)
#define OP_ADD(Op, ...) static Op opsmithDefinitionOf##Op(#Op)

namespace AscendC {
}
namespace optiling {
}

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class InitValueType { INIT_VALUE_UINT64_T };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    ScalarVar(ScalarType, double) {}
};

#define OPSMITH_PORT(Name) OPSMITH_IGNORED(OpParamDef, Name)
struct OpParamDef {
    OPSMITH_PORT(ParamType);
    OPSMITH_PORT(DataType);
    OPSMITH_PORT(DataTypeList);
    OPSMITH_PORT(DataTypeForBinQuery);
    OPSMITH_PORT(Format);
    OPSMITH_PORT(FormatList);
    OPSMITH_PORT(FormatForBinQuery);
    OPSMITH_PORT(UnknownShapeFormat);
    OPSMITH_PORT(ValueDepend);
    OPSMITH_PORT(AutoContiguous);
    OPSMITH_PORT(IgnoreContiguous);
    OPSMITH_PORT(Scalar);
    OPSMITH_PORT(ScalarList);
    OPSMITH_PORT(To);
    OPSMITH_PORT(Version);
    OPSMITH_PORT(Follow);
    OPSMITH_PORT(Comment);
    OPSMITH_PORT(OutputShapeDependOnCompute);
    OpParamDef& InitValue(uint64_t) { return *this; }
    OpParamDef& InitValue(const ScalarVar&) { return *this; }
    OpParamDef& InitValue(std::initializer_list<ScalarVar>) { return *this; }
};

#define OPSMITH_ATTR(Name) OPSMITH_IGNORED(OpAttrDef, Name)
struct OpAttrDef {
    OPSMITH_ATTR(AttrType);
    OPSMITH_ATTR(Bool);
    OPSMITH_ATTR(Int);
    OPSMITH_ATTR(Float);
    OPSMITH_ATTR(String);
    OPSMITH_ATTR(ListBool);
    OPSMITH_ATTR(ListInt);
    OPSMITH_ATTR(ListFloat);
    OPSMITH_ATTR(ListListInt);
    OPSMITH_ATTR(Version);
    OPSMITH_ATTR(Comment);
    OpAttrDef& ListInt(std::initializer_list<int64_t>) { return *this; }
    OpAttrDef& ListFloat(std::initializer_list<float>) { return *this; }
    OpAttrDef& ListListInt(std::initializer_list<std::initializer_list<int64_t>>) { return *this; }
};

struct PortOwner {
    OpParamDef& Input(const char*) { return port; }
    OpParamDef& Output(const char*) { return port; }
    OpParamDef port;
};

#define OPSMITH_CONFIG(Name) OPSMITH_IGNORED(OpAICoreConfig, Name)
struct OpAICoreConfig : PortOwner {
    OpAICoreConfig(const char* = nullptr) {}
    OPSMITH_CONFIG(DynamicCompileStaticFlag);
    OPSMITH_CONFIG(DynamicFormatFlag);
    OPSMITH_CONFIG(DynamicRankSupportFlag);
    OPSMITH_CONFIG(DynamicShapeSupportFlag);
    OPSMITH_CONFIG(NeedCheckSupportFlag);
    OPSMITH_CONFIG(PrecisionReduceFlag);
    OPSMITH_CONFIG(ExtendCfgInfo);
};

#define OPSMITH_ENGINE(Name) OPSMITH_IGNORED(OpAICoreDef, Name)
struct OpAICoreDef {
    gert::OpImplRegisterV2 functions;
    OpAICoreDef& SetTiling(decltype(opsmith::Functions::tiling) function)
    {
        functions.Tiling(function);
        return *this;
    }
    OPSMITH_ENGINE(AddConfig);
    OPSMITH_ENGINE(SetCheckSupport);
    OPSMITH_ENGINE(SetOpSelectFormat);
    OPSMITH_ENGINE(SetOpSupportInfo);
    OPSMITH_ENGINE(SetOpSpecInfo);
    OPSMITH_ENGINE(SetParamGeneralize);
    OPSMITH_ENGINE(LaunchWithZeroEleOutputTensors);
    OPSMITH_ENGINE(ExtendCfgInfo);
    OPSMITH_ENGINE(HcclGroup);
};

class OpDef : public PortOwner {
public:
    explicit OpDef(const char* op) : engine{gert::OpImplRegisterV2(op)} {}

    OpAttrDef& Attr(const char*) { return attr; }
    OpAICoreDef& AICore() { return engine; }
    OpAICoreDef& AICPU() { return engine; }
    OpAICoreDef& HostCPU() { return engine; }
    OpAICoreDef& MC2() { return engine; }
    OpDef& SetInferShape(decltype(opsmith::Functions::inferShape) function)
    {
        engine.functions.InferShape(function);
        return *this;
    }
    OpDef& SetInferDataType(decltype(opsmith::Functions::inferDataType) function)
    {
        engine.functions.InferDataType(function);
        return *this;
    }
    OpDef& SetInferShapeRange(decltype(opsmith::Functions::inferShapeRange) function)
    {
        engine.functions.InferShapeRange(function);
        return *this;
    }
    OPSMITH_IGNORED(OpDef, FormatMatchMode);
    OPSMITH_IGNORED(OpDef, EnableFallBack);
    OPSMITH_IGNORED(OpDef, Comment);

private:
    OpAttrDef attr;
    OpAICoreDef engine;
};

enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

}  // namespace ops
