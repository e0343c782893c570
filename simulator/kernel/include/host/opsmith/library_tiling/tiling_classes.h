// The high-level calls' tiling structs once more, with setters, as members of BEGIN_TILING_DATA_DEF structs.
// A tiling function here fills in the shapes and how many rows make a pass. The places of the chip's intermediate
// results stay zero.
#pragma once
#include "opsmith/library_tiling/sizes.h"
#include "opsmith/tiling_structs.h"

// The kernel has these structs already, so their fields are not logged.
#pragma push_macro("OPSMITH_FIELD")
#undef OPSMITH_FIELD
#define OPSMITH_FIELD(Type, name, count)
#define OPSMITH_CLASS_WORD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define OPSMITH_TILING_CLASS(Name, FIELDS) \
    BEGIN_TILING_DATA_DEF(Name) FIELDS(OPSMITH_CLASS_WORD, TILING_DATA_FIELD_DEF) END_TILING_DATA_DEF
namespace optiling {
OPSMITH_TILING_STRUCTS(OPSMITH_TILING_CLASS)
}
#pragma pop_macro("OPSMITH_FIELD")

namespace opsmith {
namespace work {

template <typename Plain>
void deliver(const Plain& from, Plain& to)
{
    to = from;
}

#define OPSMITH_SET_WORD(name) to.set_##name(from.name);
#define OPSMITH_SET_FIELD(Type, name) OPSMITH_SET_WORD(name)
#define OPSMITH_DELIVER(Name, FIELDS) \
    inline void deliver(const ::Name& from, optiling::Name& to) { FIELDS(OPSMITH_SET_WORD, OPSMITH_SET_FIELD) }
OPSMITH_TILING_STRUCTS(OPSMITH_DELIVER)

// An axis that the shape lacks has size 1.
inline int64_t axisOf(const ge::Shape& shape, size_t axis) { return axis < shape.GetDimNum() ? shape.GetDim(axis) : 1; }

}  // namespace work
}  // namespace opsmith
