// Logging and checks. Errors and warnings are printed, to be shown if the function fails.
#pragma once
#include <cinttypes>
#include <string>

#include "opsmith/graph_types.h"

namespace opsmith {

inline const char* textOf(const char* text) { return text; }
inline const char* textOf(const std::string& text) { return text.c_str(); }

template <typename... Details>
void logInvalid(const char* file, int line, const char* what, const Details&... details)
{
    printf("%s:%d: invalid %s", file, line, what);
    (printf(": %s", textOf(details)), ...);
    printf("\n");
}

}  // namespace opsmith

#define OP_LOGD(...) ((void)0)
#define OP_LOGI(...) ((void)0)
#define OP_LOGE(who, ...) (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), (void)printf("\n"))
#define OP_LOGW OP_LOGE
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OPS_LOG_D OP_LOGD
#define OPS_LOG_I OP_LOGI
#define OPS_LOG_W OP_LOGW
#define OPS_LOG_E OP_LOGE
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE
#define OPSMITH_INVALID(what, who, ...) opsmith::logInvalid(__FILE__, __LINE__, what, __VA_ARGS__)
#include "opsmith/invalid_macros.h"

#define unlikely(condition) (condition)
#define likely(condition) (condition)
#define OP_CHECK_IF(condition, log, action) \
    do {                                    \
        if (condition) {                    \
            log;                            \
            action;                         \
        }                                   \
    } while (0)
#define OP_TILING_CHECK OP_CHECK_IF
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT

namespace ge {

struct AscendString : std::string {
    using std::string::string;
    const char* GetString() const { return c_str(); }
};

#define OPSMITH_NAME_OF(name, ...) \
    if (value == name) return #name;
inline const char* GetFormatName(Format value)
{
    const char* name = [=]() -> const char* { OPSMITH_FORMATS(OPSMITH_NAME_OF) return "FORMAT_RESERVED"; }();
    return name + strlen("FORMAT_");
}

struct TypeUtils {
    static std::string DataTypeToSerialString(DataType value) { OPSMITH_DTYPES(OPSMITH_NAME_OF) return "UNDEFINED"; }
    static std::string FormatToSerialString(Format value) { return GetFormatName(value); }
    static AscendString DataTypeToAscendString(DataType value) { return DataTypeToSerialString(value).c_str(); }
    static AscendString FormatToAscendString(Format value) { return FormatToSerialString(value).c_str(); }
    static bool GetDataTypeLength(DataType dtype, uint32_t& bytes)
    {
        if (bitsOf(dtype)) bytes = GetSizeByDataType(dtype);
        return bitsOf(dtype);
    }
};

}  // namespace ge

namespace Ops::Base {

inline std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
inline std::string ToString(const gert::Shape& shape)
{
    std::string text = "[";
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) text += (axis ? ", " : "") + std::to_string(shape[axis]);
    return text + "]";
}

}  // namespace Ops::Base
