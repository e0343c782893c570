#include "step.h"

#include "machine/support.h"

namespace opsmith::reg {
namespace {

void copyPlane(uint8_t* to, int toPitch, const uint8_t* from, int fromPitch, int size, int count)
{
    auto copy = [&](int bytes) {
        for (int i = 0; i < count; ++i) memcpy(to + i * toPitch, from + i * fromPitch, bytes);
    };
    if (size > 8) {
        copy(size);
    } else {
        withSize(size, [&](auto lane) { copy(sizeof lane); });
    }
}

template <typename Visit>
void withSizes(int narrow, int wide, Visit visit)
{
    withSize(narrow, [&](auto a) {
        withSize(wide, [&](auto b) {
            if constexpr (sizeof a <= sizeof b) visit(&a, &b);
        });
    });
}

template <typename ResizePlane>
Bytes resized(const Bytes& from, int fromSize, Room& room, int toSize, ResizePlane resize)
{
    Bytes to = room.bytes();
    resize(to.data, from.data);
    if (hasJunk(from, fromSize)) {
        resize(to.junk, from.junk);
        resize(to.origin, from.origin);
    } else {
        markDefined(to, toSize);
    }
    return to;
}

void setLanes(Vector& mask, int pitch, int active, int step)
{
    withSize(pitch, [&](auto lane) {
        auto* bits = reinterpret_cast<decltype(lane)*>(mask.data);
        for (int i = 0; i < int(VECTOR_BYTES / sizeof lane); ++i) bits[i] = i < active ? 1 : 0;
        for (int i = 0; step > 1 && i < active; ++i) bits[i] = i % step ? 0 : 1;
    });
    memset(mask.junk, 0, VECTOR_BYTES);
    mask.isWritten = mask.isClean = true;
}

// Returns whether any of the bits is `sought`.
bool spreadBits(uint8_t* __restrict to, const uint8_t* __restrict bits, int pitch, int size, int lanes, bool sought)
{
    bool isFound;
    withSize(size, [&](auto found) {
        using Lane = decltype(found);
        const Lane other = sought ? 0 : ~Lane(0);
        auto spread = [&](auto bitAt) {
            for (int i = 0; i < lanes; ++i) found |= other ^ (reinterpret_cast<Lane*>(to)[i] = -Lane(bitAt(i) & 1));
        };
        if (pitch == size) {
            spread([&](int i) { return reinterpret_cast<const Lane*>(bits)[i]; });
        } else {
            spread([&](int i) { return bits[i * pitch]; });
        }
        isFound = found;
    });
    return isFound;
}

void blend(uint8_t* __restrict to, const uint8_t* __restrict other, const uint8_t* __restrict keeps, int size)
{
    for (int at = 0; at < size; ++at) to[at] = (to[at] & keeps[at]) | (other[at] & ~keeps[at]);
}

}  // namespace

void copyLanes(const Bytes& to, int toPitch, const Bytes& from, int fromPitch, int size, int count)
{
    const bool isJunky = hasJunk(from, (count - 1) * fromPitch + size);
    if (fromPitch == 0 && toPitch == size && size <= 8) {
        fillLanes(to.data, from.data, size, count);
    } else {
        copyPlane(to.data, toPitch, from.data, fromPitch, size, count);
    }
    if (!isJunky && toPitch == size) return markDefined(to, count * size);
    copyPlane(to.junk, toPitch, from.junk, fromPitch, size, count);
    if (isJunky) copyPlane(to.origin, toPitch, from.origin, fromPitch, size, count);
}

Bytes narrowed(const Bytes& from, int width, int offset, int size, int count, Room& room)
{
    return resized(from, count * width, room, count * size, [&](uint8_t* __restrict out, const uint8_t* __restrict in) {
        withSizes(size, width, [&](auto* narrow, auto* wide) {
            narrow = decltype(narrow)(out), wide = decltype(wide)(in);
            for (int i = 0, shift = 8 * offset, end = count; i < end; ++i) narrow[i] = wide[i] >> shift;
        });
    });
}

Bytes widened(const Bytes& from, int width, int offset, int size, int count, Room& room)
{
    return resized(from, count * size, room, count * width, [&](uint8_t* __restrict out, const uint8_t* __restrict in) {
        withSizes(size, width, [&](auto* narrow, auto* wide) {
            using Wide = std::remove_pointer_t<decltype(wide)>;
            narrow = decltype(narrow)(in), wide = decltype(wide)(out);
            for (int i = 0, shift = 8 * offset, end = count; i < end; ++i) wide[i] = Wide(narrow[i]) << shift;
        });
    });
}

void Selection::spreadOver(const Bytes& bits, int pitch, int size, int lanes)
{
    isEveryLane = !spreadBits(spread.data, bits.data, pitch, size, lanes, false);
    hasDoubts = hasJunk(bits, (lanes - 1) * pitch + 1) && spreadBits(spread.junk, bits.junk, pitch, size, lanes, true);
    if (!hasDoubts) return;
    isEveryLane = false;
    for (int at = 0; at < bytes; ++at) {
        spread.data[at] |= spread.junk[at];
        spread.origin[at] = bits.origin[at / size * pitch];
    }
}

Origin Selection::firstDoubt() const { return hasDoubts ? firstJunk(const_cast<Room&>(spread).bytes(), bytes) : 0; }

bool Selection::coversJunk(const Bytes& lanes) const
{
    if (isEveryLane || lanes.isClean) return hasJunk(lanes, bytes);
    uint8_t any = 0;
    for (int at = 0; at < bytes; ++at) any |= lanes.junk[at] & spread.data[at];
    return any;
}

void Selection::apply(const Bytes& lanes, const Bytes& kept) const
{
    if (isEveryLane) return;
    static const uint8_t ZEROS[sizeof spread.data] = {};
    blend(lanes.data, kept ? kept.data : ZEROS, spread.data, bytes);
    blend(lanes.junk, kept ? kept.junk : ZEROS, spread.data, bytes);
    if (kept) blend(lanes.origin, kept.origin, spread.data, bytes);
    for (int at = 0; hasDoubts && at < bytes; ++at) taint(lanes + at, 1, doubtAt(at));
}

Step::Step(Name name, DType type, Site site) : Step(name.spelling, site)
{
    if (name.entry) requireInstruction(call, name.entry, type);
}

void Step::materialise(Vector& vector) const
{
    if (vector.fullPitch) return setLanes(vector, vector.fullPitch, VECTOR_BYTES, 1);
    auto describe = [](const Call& call, Place, int64_t) {
        return text("%s reads a register that nothing has written", call.name);
    };
    markUndefined({vector.data, vector.junk, vector.origin}, VECTOR_BYTES,
                  originFor(call.site, REGISTER, describe, call));
    vector.isWritten = true;
}

Bytes Step::join(Operand pair, Room& room)
{
    const int half = sizeOf(pair.type) / 2;
    for (int i = 0; i < 2; ++i)
        copyLanes(room.bytes() + i * half, 2 * half, read(pair.vectors[i]), half, half, lanesIn(pair));
    return room.bytes();
}

void Step::write(Operand operand, const Bytes& lanes) const
{
    if (operand.count == 1) return write(*operand.vectors, lanes);
    const int half = sizeOf(operand.type) / 2;
    Room halves;
    for (int i = 0; i < 2; ++i) {
        copyLanes(halves.bytes(), half, lanes + i * half, 2 * half, half, lanesIn(operand));
        write(operand.vectors[i], halves.bytes());
    }
}

Mask::Mask(const Mask& other) { *this = other; }

Mask& Mask::operator=(const Mask& other)
{
    if (other.isWritten) {
        Vector::operator=(other);
    } else {
        after = {};
        isWritten = isClean = false;
        fullPitch = other.fullPitch;
    }
    return *this;
}

void fillMask(Mask& mask, int lanes, uint32_t count, int step)
{
    const int pitch = quotient(VECTOR_BYTES, lanes);
    if (count < uint32_t(lanes) || step > 1) return setLanes(mask, pitch, std::min<uint32_t>(count, lanes), step);
    mask.fullPitch = pitch;
}

Bytes bitsAsMask(const Bytes& bits, int count, Room& room)
{
    const Bytes mask = room.bytes();
    for (int at = 0; at < VECTOR_BYTES; ++at) {
        const int bit = at * count / VECTOR_BYTES;
        mask.data[at] = bits.data[bit / 8] >> bit % 8 & 1;
        mask.junk[at] = bits.junk[bit / 8] >> bit % 8 & 1;
        mask.origin[at] = bits.origin[bit / 8];
    }
    return mask;
}

void maskFromBits(Mask& mask, int lanes, const uint64_t* bits)
{
    Room given, room;
    memcpy(zeroed(given.bytes(), BLOCK_BYTES).data, bits, lanes / 8);
    Step("MoveMask", Site::ofCaller()).write(mask, bitsAsMask(given.bytes(), lanes, room));
}

void maskFromRegister(Mask& mask, int lanes, Vector& source, int part, Site site)
{
    Step step("MaskGenWithRegTensor", site);
    Room room;
    step.write(mask, bitsAsMask(step.read(source) + part * lanes / 8, lanes, room));
}

}  // namespace opsmith::reg
