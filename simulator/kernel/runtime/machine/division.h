// Going on after an integer division by zero, as a chip does.
#pragma once

namespace opsmith {

// A thread always goes on, and the scalar unit does if the user has allowed it.
void catchDivisions(bool (*isInThread)() = nullptr);

}  // namespace opsmith
