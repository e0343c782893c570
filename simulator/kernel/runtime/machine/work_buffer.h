// The room that a call borrows for its intermediate results. They are not computed here, so it is left as junk.
#pragma once
#include "memory.h"

namespace opsmith {

struct WorkNeed {
    int64_t least;
    // The call divides its buffer into equal parts, and writes up to `touched` bytes in all from their starts.
    int64_t touched = least;
    int parts = 1;
};

Span touchedBy(const WorkNeed& need, const View& work);
// False, after a fault, if it is too small.
bool checkWorkSize(const Call& call, const View& work, const WorkNeed& need);
void overwriteWork(const Call& call, const View& work, const Span& span);
// A call that is given no work buffer takes what lies behind the last buffer of the unified buffer.
void checkFreeRoom(const Call& call, const WorkNeed& need);

}  // namespace opsmith
