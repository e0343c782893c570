// The headers that operator repositories keep in common/, for a project that was copied out of one.
// Inside a repository its own are used.
#pragma once
#include "opsmith/base/constants.h"
#include "opsmith/base/infer_reduced.h"
#include "opsmith/base/infer_shapes.h"
#include "opsmith/base/math.h"
#include "opsmith/base/platform.h"
#include "opsmith/base/tiling.h"
#include "opsmith/base/tiling_class.h"
#include "opsmith/library.h"

#define CUBE_INNER_ERR_REPORT OP_LOGE
#define OPS_REPORT_CUBE_INNER_ERR OP_LOGE
#define OPS_ERR_IF OP_CHECK_IF
#define OP_LOGE_IF(condition, result, ...) OP_CHECK_IF(condition, OP_LOGE(__VA_ARGS__), return result)

namespace opsmith {

class TilingRegistry {
public:
    static TilingRegistry& GetInstance()
    {
        static TilingRegistry registry;
        return registry;
    }

    template <typename Class>
    bool add(const char* op, int32_t priority)
    {
        if (strcmp(op, calledOperator())) return false;
        Entry** place = &first;
        while (*place && (*place)->priority < priority) place = &(*place)->next;
        auto tile = [](gert::TilingContext* context) { return Class(context).DoTiling(); };
        return *place = new Entry{priority, tile, *place};
    }

    ge::graphStatus DoTilingImpl(gert::TilingContext* context) const
    {
        for (const Entry* entry = first; entry; entry = entry->next) {
            ge::graphStatus status = entry->tile(context);
            if (status != ge::GRAPH_PARAM_INVALID) return status;
        }
        printf("no registered tiling class is capable of this call\n");
        return ge::GRAPH_FAILED;
    }

private:
    struct Entry {
        int32_t priority;
        ge::graphStatus (*tile)(gert::TilingContext*);
        Entry* next;
    };
    Entry* first = nullptr;
};

}  // namespace opsmith

#define REGISTER_TILING_TEMPLATE(op, Class, priority)        \
    static bool OPSMITH_JOIN(opsmithTemplate, __COUNTER__) = \
        opsmith::TilingRegistry::GetInstance().add<Class>(op, priority)
#define REGISTER_OPS_TILING_TEMPLATE(Op, Class, priority) REGISTER_TILING_TEMPLATE(#Op, Class, priority)

#define OPSMITH_REPOSITORY(Namespace) \
    namespace Ops::Namespace {        \
    using Base::AiCoreParams;         \
    using Base::EnsureNotScalar;      \
    using Base::IsRegbaseSocVersion;  \
    using Base::TilingBaseClass;      \
    using opsmith::TilingRegistry;    \
    }
OPSMITH_REPOSITORY(Math::OpTiling)
OPSMITH_REPOSITORY(NN::OpTiling)
OPSMITH_REPOSITORY(NN::Optiling)
OPSMITH_REPOSITORY(Cv::OpTiling)
OPSMITH_REPOSITORY(Transformer::OpTiling)
