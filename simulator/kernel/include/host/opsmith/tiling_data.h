// The older style of tiling data. Its fields are logged, so that the kernel gets the same struct.
#pragma once
#include "opsmith/graph_types.h"

namespace opsmith {
// `count` is 0 for a field that is no array.
bool declareField(const char* owner, const char* type, const char* name, size_t count);
bool declareTilingStruct(const char* op, const char* name);
}  // namespace opsmith

#define BEGIN_TILING_DATA_DEF(Name)                                           \
    class Name {                                                              \
        static constexpr const char* opsmithName = #Name;                     \
                                                                              \
    public:                                                                   \
        size_t GetDataSize() const { return (sizeof *this + 7) / 8 * 8; }     \
        void SaveToBuffer(void* buffer, size_t capacity) const                \
        {                                                                     \
            if (sizeof *this <= capacity) memcpy(buffer, this, sizeof *this); \
        }

#define OPSMITH_FIELD(Type, name, count) \
    static inline bool opsmithField_##name = opsmith::declareField(opsmithName, #Type, #name, count);

#define TILING_DATA_FIELD_DEF(Type, name)            \
    OPSMITH_FIELD(Type, name, 0)                     \
    Type name##_ = {};                               \
    void set_##name(Type value) { name##_ = value; } \
    Type get_##name() const { return name##_; }

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                  \
    OPSMITH_FIELD(Type, name, count)                                                  \
    Type name##_[count] = {};                                                         \
    void set_##name(const Type* values) { memmove(name##_, values, sizeof name##_); } \
    Type* get_##name() { return name##_; }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
    OPSMITH_FIELD(Type, name, 0)                 \
    Type name;

#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(Op, Name) \
    static bool opsmithTilingOf##Op##Name = opsmith::declareTilingStruct(#Op, #Name);
