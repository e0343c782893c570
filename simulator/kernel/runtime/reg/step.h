// One call on registers: its operands as packed lanes, its mask, and the loads and stores that it waits for.
#pragma once
#include "function_time.h"
#include "machine/elementwise.h"
#include "machine/setup.h"
#include "opsmith/abi/reg.h"

namespace opsmith::reg {

// Enough for a pair of registers.
using Room = Staging<2 * VECTOR_BYTES>;

// Sizes and counts of lanes are powers of two, and a division would cost as much as a short call.
constexpr int quotient(int dividend, int powerOfTwo) { return dividend >> __builtin_ctz(powerOfTwo); }

constexpr int bytesIn(Operand operand) { return operand.count * VECTOR_BYTES; }
constexpr int lanesIn(Operand operand) { return quotient(bytesIn(operand), sizeOf(operand.type)); }

// In a register all junk has an origin, so these only move bytes.
inline void copyBytes(const Bytes& to, const Bytes& from, int size)
{
    memcpy(to.data, from.data, size);
    if (from.isClean) return markDefined(to, size);
    memcpy(to.junk, from.junk, size);
    memcpy(to.origin, from.origin, size);
}
// `count` pieces of `size` bytes. The pitches are in bytes.
void copyLanes(const Bytes& to, int toPitch, const Bytes& from, int fromPitch, int size, int count);
// The `size` bytes at `offset` in each of `count` lanes of `width` bytes, packed.
Bytes narrowed(const Bytes& from, int width, int offset, int size, int count, Room& room);
// The reverse, with zeros in the rest of each lane.
Bytes widened(const Bytes& from, int width, int offset, int size, int count, Room& room);

inline Bytes zeroed(const Bytes& bytes, int size)
{
    memset(bytes.data, 0, size);
    markDefined(bytes, size);
    return bytes;
}

// Makes bytes junk and keeps their values. It does nothing for an origin of 0.
inline void taint(const Bytes& bytes, int size, Origin origin)
{
    if (!origin) return;
    memset(bytes.junk, ALL_JUNK, size);
    memset(bytes.origin, origin, size);
}

// The origin of the first junk in some bytes of a register, or 0.
inline Origin firstJunk(const Bytes& bytes, int size)
{
    for (int at = 0; at < size; ++at) {
        if (bytes.junk[at]) return bytes.origin[at];
    }
    return 0;
}

// The bytes of a Mask, from `count` packed bits that are repeated or thinned out to fit it.
Bytes bitsAsMask(const Bytes& bits, int count, Room& room);

// A mask spread over packed lanes: every byte of an active lane is 0xFF. A lane whose bit is junk counts as active.
class Selection {
public:
    // Lane i has `size` bytes, and obeys the bit at i * pitch. Without bits, every lane is active.
    Selection(const Bytes& bits, int pitch, int size, int lanes) : bytes(size * lanes)
    {
        if (bits) spreadOver(bits, pitch, size, lanes);
    }

    bool isAll() const { return isEveryLane; }
    bool isActive(int at) const { return isEveryLane || spread.data[at]; }
    // Where the junk in the bit of the lane at this byte came from, or 0.
    Origin doubtAt(int at) const { return hasDoubts && spread.junk[at] ? spread.origin[at] : 0; }
    Origin firstDoubt() const;
    bool coversJunk(const Bytes& lanes) const;
    // Gives the other lanes the bytes of `kept`, or zeros without it.
    void apply(const Bytes& lanes, const Bytes& kept = {}) const;

private:
    void spreadOver(const Bytes& bits, int pitch, int size, int lanes);

    Room spread;
    int bytes;
    bool isEveryLane = true, hasDoubts = false;
};

class Step {
public:
    Step(const char* name, SiteId site) : call{name, VECTOR, site} {}
    Step(const char* name, Site site) : Step(name, siteId(site)) {}
    // It also checks that the chip has the call for this dtype.
    Step(Name name, DType type, Site site);
    Step(const Step&) = delete;
    ~Step() { functionTime.add(cost, readyAt); }

    Bytes read(Vector& vector)
    {
        if (!vector.isWritten) materialise(vector);
        readyAt = std::max(readyAt, vector.readyAt);
        after = {std::max(after.load, vector.after.load), std::max(after.store, vector.after.store)};
        return {vector.data, vector.junk, vector.origin, REGISTER, vector.isClean};
    }
    // For a Selection of the bits at `offset` in lanes of `pitch` bytes. Nothing, if all are known to be active.
    Bytes bits(Mask& mask, int pitch, int offset = 0)
    {
        return mask.fullPitch && !((pitch | offset) & (mask.fullPitch - 1)) ? Bytes() : read(mask) + offset;
    }
    // A pair is joined in `room`.
    Bytes read(Operand operand, Room& room)
    {
        return operand.count == 1 ? read(*operand.vectors) : join(operand, room);
    }
    Selection select(Mask* mask, Operand operand)
    {
        const int size = sizeOf(operand.type), pitch = quotient(size, operand.count);
        return Selection(mask ? bits(*mask, pitch) : Bytes(), pitch, size, lanesIn(operand));
    }

    void write(Vector& vector, const Bytes& from) const
    {
        memcpy(vector.data, from.data, VECTOR_BYTES);
        if (!hasJunk(from, VECTOR_BYTES)) return wroteValues(vector);
        memcpy(vector.junk, from.junk, VECTOR_BYTES);
        memcpy(vector.origin, from.origin, VECTOR_BYTES);
        wrote(vector, false);
    }
    // After a call has put values with no junk straight into a register's `data`.
    void wroteValues(Vector& vector) const
    {
        if (!vector.isClean) memset(vector.junk, 0, VECTOR_BYTES);
        wrote(vector, true);
    }
    void write(Operand operand, const Bytes& lanes) const;
    // In a launch that is only timed this stands for the whole call, and is true.
    bool skips(Operand target, std::initializer_list<Operand> sources, Mask* mask = nullptr)
    {
        if (!setup.isTimeOnly) return false;
        if (mask && !mask->fullPitch) read(*mask);
        for (const Operand& source : sources) {
            for (int i = 0; source.vectors && i < source.count; ++i) read(source.vectors[i]);
        }
        for (int i = 0; target.vectors && i < target.count; ++i) wroteValues(target.vectors[i]);
        return true;
    }

    const Call call;
    Progress after;
    StepCost cost;
    uint64_t readyAt = 0;  // of its operands

private:
    void wrote(Vector& vector, bool isClean) const
    {
        vector.after = after;
        vector.readyAt = functionTime.doneAt(cost, readyAt);
        vector.isWritten = true;
        vector.isClean = isClean;
        vector.fullPitch = 0;
    }
    // Writes the bytes of a full mask, or makes a register that nothing has written junk.
    void materialise(Vector& vector) const;
    Bytes join(Operand pair, Room& room);
};

}  // namespace opsmith::reg
