// A vector function is one call to the rest of the core. Inside it, loads and stores may overtake each other, unless
// a LocalMemBar lies between them, they use the same register, or the store's value comes from the load.
#pragma once
#include <vector>

#include "machine/memory.h"
#include "step.h"

namespace opsmith::reg {

// One load or store of the unified buffer. Its offsets count from its address.
class Transfer {
public:
    // `vector` is the register that it fills or empties, and null for a scalar.
    Transfer(Step& step, Side side, const void* address, const Vector* vector, int alignment);

    // Tells the rest of the core which bytes it may touch. It comes before any `read` or `write` of them.
    void reach(int64_t start, int64_t end);
    // What lies outside the buffer, or may not have been stored yet, arrives as junk: a mask often leaves it out.
    void read(const Bytes& to, int64_t offset, int size);
    // The same bytes. They are the buffer's own if none is junk, and otherwise a copy in `room`.
    Bytes contents(int64_t offset, int size, Room& room);
    void write(int64_t offset, const Bytes& from, int size);
    // Bytes that `read` made junk for want of a barrier are a fault once they are used. They are then defined again.
    static void reportRaces(const Bytes& used, int size);
    // The same order for the kernel's own access, which the processor makes.
    void touch(int size);
    // For a store that is only timed, whose mask is unknown. A scalar must still wait for it, and lose its value.
    void skip(int size);

private:
    // The number of the latest access of a side that this one is known to follow.
    uint32_t knownEnd(Side earlier) const;
    // Calls `race(access, offset, size)` for the runs of bytes that an access of a side may still be using.
    template <typename Race>
    void findRaces(Side earlier, int64_t offset, int size, Race race);
    void reportRacesWith(Side earlier, int64_t offset, int size);
    void record(int64_t offset, int size);
    bool mayRace(Side earlier, int64_t offset, int size) const;
    void taintUnordered(const Bytes& to, int64_t offset, int size);
    Origin originOutside(int64_t offset) const;

    Step& step;
    const Side side;
    const Vector* const vector;
    const int alignment;
    uint32_t number;
    View view;
    int64_t start = 0;  // of the address, in the unified buffer
    int64_t low = 0, high = 0;  // the buffer's bounds
    Place place = REGISTER;
    Bytes bytes;  // at the address; false until `reach` finds some that can be simulated
};

// The last partial block of an unaligned store, which the chip holds back.
struct HeldTail {
    uint32_t number;
    uintptr_t end;
    SiteId site;
    const char* name;
};
// Those of the vector function that is running. They are faults when it ends.
extern std::vector<HeldTail> heldTails;

// How many bytes the latest Squeeze kept for an unaligned store, or negative if none is waiting.
extern int squeezedForStore;

}  // namespace opsmith::reg
