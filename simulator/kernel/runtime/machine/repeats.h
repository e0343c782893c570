// How a vector call's mask, repeats and strides pick elements from the unified buffer.
#pragma once
#include "elementwise.h"
#include "memory.h"
#include "opsmith/abi/vector.h"
#include "timing/calls.h"

namespace opsmith {

// The lanes that a call works on.
struct Repeats {
    int perRepeat;
    int64_t count;  // of repeats; 0 if there is nothing to do
    int lanes, lastLanes;  // up to the last active one: in every repeat but the last, and in that
    bool hasHoles = false;
    uint64_t mask[2] = {};

    int lanesIn(int64_t repeat) const { return repeat + 1 == count ? lastLanes : lanes; }
    int64_t elements() const { return (count - 1) * lanes + lastLanes; }
    bool isActive(int lane) const
    {
        // Types narrower than 16 bits have more lanes than the mask has bits, which cover them in groups.
        const int bit = lane / std::max(perRepeat / 128, 1);
        return !hasHoles || mask[bit / 64] >> bit % 64 & 1;
    }
};

// A repeat has as many lanes as fit of the widest type. This also updates the mask register, and counts the call.
// `pace` is that of timing::vectorCall.
Repeats resolveExtent(const Call& call, const Extent& extent, int widestBits, int64_t maxRepeats = 255, float pace = 1);

// Its part for a call with a count, which leaves the mask register full and in its normal mode.
inline void resetMask()
{
    SpecialRegisters& registers = core->registers;
    registers.mask[0] = registers.mask[1] = ~0ULL;
    registers.maskCounts = false;
}
[[gnu::always_inline]] inline void countVectorCall(const Call& call, int64_t elements, int64_t repeats, int perRepeat,
                                                   float pace)
{
    timing::vectorCall(call, repeats, perRepeat, pace);
    ++core->work.vectorCalls;
    core->work.vectorElements += elements;
}

// An operand's lanes, repeat by repeat.
class Window {
public:
    Window() = default;
    // Checks the access. It is false if that cannot be simulated.
    Window(const Call& call, const Operand& operand, const Repeats& repeats, Use use);

    explicit operator bool() const { return bool(bytes); }

    // From its start to the end of its furthest lane.
    int64_t reach(const Repeats& repeats) const;
    // One repeat's lanes, side by side.
    void read(const Call& call, int64_t repeat, int lanes, const Bytes& to) const;
    void write(const Call& call, int64_t repeat, const Repeats& repeats, const Bytes& from) const;

    Bytes bytes;
    DType type;
    int64_t blockStride, repeatStride;  // in bytes
    bool isPacked;  // each lane of the call directly follows the one before
};

}  // namespace opsmith
