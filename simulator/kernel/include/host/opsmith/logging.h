// Logging and checks. Errors and warnings are printed, to be shown if the function fails.
#pragma once
#include <cinttypes>
#include <string>

#include "opsmith/contexts.h"

namespace opsmith {

inline std::string textOf(const std::string& text) { return text; }
inline std::string textOf(int64_t number) { return std::to_string(number); }

template <typename... Details>
void logInvalid(const char* file, int line, const char* what, const Details&... details)
{
    printf("%s:%d: invalid %s", file, line, what);
    (printf(": %s", textOf(details).c_str()), ...);
    printf("\n");
}

}  // namespace opsmith

#define OP_LOGD(...) ((void)0)
#define OP_LOGI(...) ((void)0)
#define OP_LOGE(who, ...) (printf("%s:%d: ", __FILE__, __LINE__), __VA_OPT__(printf(__VA_ARGS__), )(void) printf("\n"))
#define OP_LOGW OP_LOGE
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE
#define OpLogSub(module, level, who, ...) OP_LOGE(who, __VA_ARGS__)
#define REPORT_INNER_ERR_MSG(...) ((void)0)
#define REPORT_PREDEFINED_ERR_MSG(...) ((void)0)
#define OPS_LOG_D OP_LOGD
#define OPS_LOG_I OP_LOGI
#define OPS_LOG_W OP_LOGW
#define OPS_LOG_E OP_LOGE
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE
#define OPSMITH_INVALID(what, who, ...) opsmith::logInvalid(__FILE__, __LINE__, what, __VA_ARGS__)
#include "opsmith/invalid_macros.h"

// The log library underneath, on which repositories build macros of their own.
#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_EVENT 16
#define DLOG_TYPE_DEBUG 0
#define MSG_LENGTH 1024
#define OP_SUBMOD_NAME "OPS"
#define OPS_UTILS_LOG_SUB_MOD_NAME "OP_TILING"
#define OPS_UTILS_LOG_PACKAGE_TYPE ""
#define DlogRecord(module, level, ...) (printf(__VA_ARGS__), printf("\n"))
#define AlogRecord(module, type, ...) DlogRecord(module, __VA_ARGS__)

// In a namespace, so that a project may have its own of these names.
namespace opsmith::log_modules {
constexpr int32_t OP = 63, OP_MODULE_ID = OP;
}
using namespace opsmith::log_modules;

inline int32_t CheckLogLevel(int32_t, int32_t level) { return level == DLOG_WARN || level == DLOG_ERROR; }
inline int32_t AlogCheckDebugLevel(uint32_t module, int32_t level) { return CheckLogLevel(module, level); }

#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define OPBASE_API
#define VAR_UNUSED __attribute__((unused))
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
    size_t GetLength() const { return size(); }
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

namespace std {
template <>
struct hash<ge::AscendString> : hash<string> {};
}  // namespace std

namespace Ops::Base {

enum ViewErrorCode { VECTOR_INNER_ERROR = 89999, CUBE_INNER_ERROR = 69999 };

// Who logs: a name, or a context.
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) { return context->GetNodeName(); }
inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

inline std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
inline std::string ToString(const gert::Shape& shape)
{
    std::string text = "[";
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) text += (axis ? ", " : "") + std::to_string(shape[axis]);
    return text + "]";
}
inline std::string ToString(const std::vector<const gert::Shape*>& shapes)
{
    std::string text;
    for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
    return "[" + text + "]";
}

}  // namespace Ops::Base
