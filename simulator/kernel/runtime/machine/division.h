// Going on after an integer division by zero, as a chip seems to.
#pragma once

namespace opsmith {

// A thread always goes on, and the scalar unit does if the user has allowed it.
void catchDivisions();
// Set once a kernel has started threads.
inline bool (*isThreadRunning)();

}  // namespace opsmith
