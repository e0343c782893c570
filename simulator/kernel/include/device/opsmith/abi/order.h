// Flags and barriers, within a core and between cores.
#pragma once
#include "opsmith/abi/core.h"

namespace opsmith {

int takeEvent(Pipe from, Pipe to, bool keep, Site site);
void returnEvent(Pipe from, Pipe to, int id);
void setFlag(Pipe from, Pipe to, int id, Site site);
void waitFlag(Pipe from, Pipe to, int id, Site site);
void pipeBarrier(Pipe pipe, Site site);
void lockMutex(Pipe pipe, int id, Site site);
void unlockMutex(Pipe pipe, int id, Site site);
int takeMutex(Site site);
void returnMutex(int id);

// Who sets a cross-core flag, and for whom. The numbers are CANN's.
enum class CrossCoreMode : uint8_t { ALL_OF_KIND, VECTOR_PAIR, CUBE_AND_BOTH, CUBE_AND_ONE = 4 };
void setCrossCoreFlag(CrossCoreMode mode, Pipe pipe, int id, Site site);
void waitCrossCoreFlag(CrossCoreMode mode, Pipe pipe, int id, Site site);
// `usedCores` is 0 for all of them.
void syncAll(int usedCores, bool isOfVectors, Site site);

}  // namespace opsmith
