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
// `usedCores` is 0 for all of them.
void syncAll(int usedCores, Site site);

}  // namespace opsmith
