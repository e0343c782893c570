// The older style of tiling data. Its fields are logged, so that the kernel gets the same struct.
#pragma once
#include "opsmith/graph_types.h"

namespace opsmith {
// `count` is 0 for a field that is no array.
bool declareField(const char* owner, const char* type, const char* name, size_t count);
bool declareTilingStruct(const char* op, const char* name);

// After SetDataPtr a struct's fields are kept in the buffer that it was given. No buffer undoes that.
void keepIn(void* buffer, const void* tilingStruct, size_t size);
void* keptAt(const void* field);

// CANN's structs point to their data. So once one is assigned another, its setters set that one's fields too.
void assignSharing(void* copy, const void* original, size_t size);
void endSharing(const void* tilingStruct);
void setField(void* field, const void* value, size_t size);
}  // namespace opsmith

namespace optiling {
// CANN's base of all such structs. Here each converts to it, since a base would move the fields of nested ones.
struct TilingDef {
    size_t GetDataSize() const { return size; }
    void SaveToBuffer(void* buffer, size_t capacity) const
    {
        if (size <= capacity) memmove(buffer, opsmith::keptAt(fields), size);
    }

    const void* fields;
    size_t size;
};
}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name)                                                                              \
    class alignas(8) Name {                                                                                      \
        static constexpr const char* opsmithName = #Name;                                                        \
                                                                                                                 \
    public:                                                                                                      \
        Name() { SetDataPtr(nullptr); }                                                                          \
        explicit Name(void* buffer) { SetDataPtr(buffer); }                                                      \
        Name(const Name&) = default;                                                                             \
        Name& operator=(const Name& other) { return opsmith::assignSharing(this, &other, sizeof other), *this; } \
        ~Name() { opsmith::endSharing(this); }                                                                   \
        void SetDataPtr(void* buffer) { opsmith::keepIn(buffer, this, sizeof *this); }                           \
        size_t GetDataSize() const { return sizeof *this; }                                                      \
        void SaveToBuffer(void* buffer, size_t capacity) const                                                   \
        {                                                                                                        \
            ::optiling::TilingDef{this, sizeof *this}.SaveToBuffer(buffer, capacity);                            \
        }                                                                                                        \
        operator ::optiling::TilingDef&() const                                                                  \
        {                                                                                                        \
            static ::optiling::TilingDef latest;                                                                 \
            return latest = {this, sizeof *this};                                                                \
        }

#define OPSMITH_FIELD(Type, name, count) \
    static inline bool opsmithField_##name = opsmith::declareField(opsmithName, #Type, #name, count);

#define TILING_DATA_FIELD_DEF(Type, name)                                              \
    OPSMITH_FIELD(Type, name, 0)                                                       \
    Type name##_ = {};                                                                 \
    void set_##name(Type value) { opsmith::setField(&name##_, &value, sizeof value); } \
    Type get_##name() const { return name##_; }

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                            \
    OPSMITH_FIELD(Type, name, count)                                                            \
    Type name##_[count] = {};                                                                   \
    void set_##name(const Type* values) { opsmith::setField(name##_, values, sizeof name##_); } \
    Type* get_##name() { return (Type*)opsmith::keptAt(name##_); }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
    OPSMITH_FIELD(Type, name, 0)                 \
    Type name;

#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(Op, Name) \
    static bool opsmithTilingOf##Op##Name = opsmith::declareTilingStruct(#Op, #Name);
