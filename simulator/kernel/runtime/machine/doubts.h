// A scalar cannot be followed through the kernel's own C++. To learn whether junk or an unset variable mattered, the
// kernel is run again with other values there. Python does that for a project, and a program does it through these.
#pragma once

namespace opsmith {

// Each is called before the read.
inline void (*onJunkRead)();
inline void (*onUnsetRead)(void* address, int size);

// The cores' own memories are in this file, which a forked process shares.
int localMemoryFile();

}  // namespace opsmith
