// Which calls, dtypes and conversions the chip's profile lists.
#pragma once
#include "elementwise.h"

namespace opsmith {

// Whether the chip has the profile's entry for this dtype. A profile that lists no calls has them all.
bool hasInstruction(const char* entry, DType type);
// The same, with a fault if not. The run goes on, so that its outputs still compare.
bool requireInstruction(const Call& call, const char* entry, DType type);
inline bool requireInstruction(const Call& call, DType type) { return requireInstruction(call, call.name, type); }

// Whether the chip lists a RoundMode for this pair.
bool hasCastMode(DType source, DType target, int mode);
// What Cast does. `mode` is a RoundMode. `saturates` counts only where the control register leaves it to each call.
Formula castFormula(const Call& call, DType source, DType target, int mode, bool saturates = true);

}  // namespace opsmith
