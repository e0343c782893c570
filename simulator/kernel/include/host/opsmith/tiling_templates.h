// The repositories' way to try several tiling classes in order of priority.
#pragma once
#include "opsmith/registration.h"

#define ASCENDC_EXTERN_C

namespace Ops::Base {

struct AiCoreParams {
    uint64_t ubSize = 0, numBlocks = 0, blockDim = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

    // GRAPH_PARAM_INVALID passes the call on to the next class.
    ge::graphStatus DoTiling()
    {
        using Self = TilingBaseClass;
        for (auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::requireCapable, &Self::DoOpTiling,
                          &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
            if (ge::graphStatus status = (this->*step)()) return status;
        }
        return context_->SetTilingKey(GetTilingKey());
    }

protected:
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual void DumpTilingInfo() {}

    gert::TilingContext* context_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    AiCoreParams aicoreParams_;

private:
    ge::graphStatus requireCapable() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace Ops::Base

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

namespace Ops::NN::Optiling {
using Base::AiCoreParams, Base::TilingBaseClass, opsmith::TilingRegistry;
}
namespace Ops::Math::OpTiling {
using Base::AiCoreParams, Base::TilingBaseClass, opsmith::TilingRegistry;
}
