// The kernel's own loads and stores: GetValue, SetValue and raw pointers.
#pragma once
#include "memory.h"

namespace opsmith {

// Checks one access through a pointer, before the processor makes it. A unit whose code uses pointers in a way of
// its own, as SIMT threads do, takes this place while it runs.
using PointerCheck = void (*)(uint8_t* address, int64_t size, Use use, SiteId site);
extern PointerCheck checkPointer;

void checkScalarPointer(uint8_t* address, int64_t size, Use use, SiteId site);
// Notes a scalar that holds the pattern that variables start with. A run with other values there changes it.
void checkScalarIsSet(const uint64_t& bits, int size, SiteId site);

}  // namespace opsmith
