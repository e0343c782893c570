// Races between the threads of a block. Two accesses are in order if a barrier lies between them, or a call of the
// warp that made both, or a fence of the thread that made the first.
#pragma once
#include "block.h"

namespace opsmith::simt {

// Before the access is made. `offset` is where the bytes lie in their place.
// Gives whether it is the first of its kind that the block makes to any of them.
bool checkRaces(const Call& call, AccessKind kind, const Bytes& bytes, int64_t offset, int64_t size);
void forgetRaces();

// A store races only if it changes something, since threads often all store one value. That is seen once it is made.
extern bool hasDoubtfulStore;
void settleDoubtfulStore();

}  // namespace opsmith::simt
