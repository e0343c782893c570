// One run of bytes into or out of global memory, checked and counted. Every form of copy is made of these.
#pragma once
#include "memory.h"

namespace opsmith {

// What lies outside the tensor arrives as junk. The last block may hang over its end by `slack` with no fault.
void load(const Call& call, const Bytes& to, const uint8_t* from, int64_t size, int64_t slack = BLOCK_BYTES - 1);
// It obeys the core's atomic mode.
void store(const Call& call, uint8_t* to, const Bytes& from, int64_t size);

// The latest copy into a core that rounded its count down, which may explain junk in an output.
struct DroppedLoad {
    SiteId site = NO_SITE;
    int64_t bytes = 0;
};
extern DroppedLoad droppedLoad;

}  // namespace opsmith
