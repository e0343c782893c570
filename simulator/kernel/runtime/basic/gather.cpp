// The calls that take a tensor of offsets.
#include <utility>

#include "common.h"
#include "machine/buffers.h"

namespace opsmith::basic {
namespace {

// The places in a tensor that some offsets name, checked, and the bytes from the lowest to the highest.
class Places {
public:
    static constexpr uint32_t NOWHERE = ~0U;

    // Each is `size` bytes long. One whose offset is junk, out of bounds or masked off is NOWHERE.
    Places(const Call& call, const View& tensor, const View& offsets, int64_t base, int size, int64_t count,
           const Repeats* repeats = nullptr)
        : given(access(call, offsets, {0, count * 4}, Use::READ))
    {
        const Buffer* buffer = bufferOf(tensor, call.name, call.site);
        if (!given || !buffer) return;
        const bool isJunky = hasJunk(given, count * 4);
        const bool isMasked = repeats && (repeats->hasHoles || repeats->lanes < repeats->perRepeat);
        const int64_t room = roomIn(tensor);
        at.assign(count, NOWHERE);
        low = room;
        for (int64_t i = 0; i < count; ++i) {
            const int lane = isMasked ? i % repeats->perRepeat : 0;
            if (isMasked && (lane >= repeats->lanes || !repeats->isActive(lane))) continue;
            if (isJunky && hasJunk(given + 4 * i, 4)) continue;
            const int64_t offset = given.as<uint32_t>()[i] + base;
            if (offset + size > room) {
                fault("outside_buffer", call.site,
                      "%s is given offset {n:%ld} into %s, which holds {n:%ld} B from there on", call.name, offset,
                      nameOf(buffer->place), room);
                continue;
            }
            if (offset & (size - 1)) {
                fault("misaligned", call.site, "%s's offsets into %s count bytes, and {n:%ld} is not a multiple of %d",
                      call.name, nameOf(buffer->place), offset, size);
            }
            at[i] = offset & -size;
            low = std::min<int64_t>(low, at[i]);
            high = std::max<int64_t>(high, at[i] + size);
        }
        low = std::min(low, high) & -BLOCK_BYTES;
    }

    explicit operator bool() const { return !at.empty(); }

    // Copies what places `first` on hold, side by side. `from` is the tensor's start.
    void collect(const Call& call, const Bytes& to, const Bytes& from, int size, int64_t first, int64_t count) const
    {
        const uint32_t* places = &at[first];
        const bool isPlain = from.isClean && !std::count(places, places + count, NOWHERE) && size <= 4;
        const int shift = __builtin_ctz(size);
        if (isPlain) return moveElements(call, to, from, 0, size, count, [&](int64_t i) { return places[i] >> shift; });
        for (int64_t i = 0; i < count; ++i) {
            if (places[i] == NOWHERE) {
                markUndefined(to + i * size, size, originOf(call, given, 4 * (first + i), 4));
            } else {
                move(call, to + i * size, from + places[i], size);
            }
        }
    }

    // Gives the tensor's start.
    Bytes read(const Call& call, const View& tensor) const
    {
        Bytes used = access(call, tensor, {low, high - low}, Use::READ);
        if (used) used.isClean = !hasJunk(used, high - low);
        return used ? used + -low : used;
    }

    Bytes given;
    std::vector<uint32_t> at;
    int64_t low = 0, high = 0;
};

constexpr int BLOCKS = REPEAT_BYTES / BLOCK_BYTES;

// A repeat of bytes has as many lanes as one of 16 bits.
Repeats resolveIndexed(const Call& call, DType type, const Extent& extent)
{
    requireInstruction(call, type);
    return bitsOf(type) < 8 ? Repeats{} : resolveExtent(call, extent, std::max(bitsOf(type), 16));
}

int64_t offsetCount(const Repeats& repeats) { return (repeats.count - 1) * repeats.perRepeat + repeats.lastLanes; }

void writeRepeats(const Call& call, const Window& to, const Repeats& repeats, const Bytes& from)
{
    if (to.isPacked && !repeats.hasHoles) return move(call, to.bytes, from, packedSize(to.type, repeats.elements()));
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat)
        to.write(call, repeat, repeats, from + repeat * packedSize(to.type, repeats.perRepeat));
}

// Collects pieces of `size` bytes, through a copy since the result may overlap the source.
void gatherPieces(const Call& call, const Operand& target, const Repeats& repeats, const View& source,
                  const Places& places, int size)
{
    if (!places) return;
    const Bytes from = places.read(call, source);
    const Window to(call, target, repeats, Use::WRITE);
    if (!from || !to) return;
    if (to.isPacked) {
        checkApart(call, to.bytes, packedSize(to.type, repeats.elements()), from + places.low,
                   places.high - places.low);
    }
    const Scratch staged(places.at.size() * size);
    places.collect(call, staged.bytes(), from, size, 0, places.at.size());
    writeRepeats(call, to, repeats, staged.bytes());
}

}  // namespace

void gather(const Operand& target, const View& source, const View& offsets, int64_t base, const Extent& extent,
            Site site)
{
    const Call call = beginCall("Gather", VECTOR, site);
    const Repeats repeats = resolveIndexed(call, target.type, extent);
    if (!repeats.count) return;
    const int size = sizeOf(target.type);
    const Places places(call, source, offsets, base, size, offsetCount(repeats), &repeats);
    // The register-based chips index narrow elements by 16 bits.
    static const bool hasShortIndices = setupNumber("npu_arch") > 3000;
    if (hasShortIndices && size <= 2 && places.high - base > size << 16) {
        fault("invalid_argument", call.site,
              "Gather is given offset {n:%ld}, but those of %s must be below {n:%d} on this chip; move srcBaseAddr "
              "instead",
              places.high - base - size, nameOf(target.type), size << 16);
    }
    gatherPieces(call, target, repeats, source, places, size);
}

void gatherBlocks(const Operand& target, const View& source, const View& offsets, int64_t count, Site site)
{
    const Call call = beginCall("Gatherb", VECTOR, site);
    requireInstruction(call, target.type);
    const Repeats repeats = resolveExtent(call, {Extent::EVERY_LANE, false, 0, count}, bitsOf(target.type));
    if (!repeats.count || bitsOf(target.type) < 8) return;
    gatherPieces(call, target, repeats, source, {call, source, offsets, 0, BLOCK_BYTES, repeats.count * BLOCKS},
                 BLOCK_BYTES);
}

void scatter(const View& target, const Operand& source, const View& offsets, int64_t base, const Extent& extent,
             Site site)
{
    const Call call = beginCall("Scatter", VECTOR, site);
    const Repeats repeats = resolveIndexed(call, source.type, extent);
    if (!repeats.count) return;
    const int size = sizeOf(source.type);
    const Places places(call, target, offsets, base, size, offsetCount(repeats), &repeats);
    const Window from(call, source, repeats, Use::READ);
    if (!places || !from) return;
    const Bytes used = access(call, target, {places.low, places.high - places.low}, Use::WRITE);
    if (!used) return;
    const Scratch staged(repeats.count * repeats.perRepeat * size);
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat)
        from.read(call, repeat, repeats.lanesIn(repeat), staged.bytes() + repeat * repeats.perRepeat * size);
    std::vector<uint8_t> isTaken((places.high - places.low) / size);
    for (size_t i = 0; i < places.at.size(); ++i) {
        const int lane = i % repeats.perRepeat;
        if (lane < repeats.lanes && repeats.isActive(lane) && hasJunk(places.given + 4 * i, 4))
            noteScalarJunk(call, places.given + 4 * i, 4 * i);
        if (places.at[i] == Places::NOWHERE) continue;
        const int64_t offset = places.at[i] - places.low;
        const Bytes element = staged.bytes() + i * size;
        if (std::exchange(isTaken[offset / size], 1) && memcmp(used.data + offset, element.data, size)) {
            fault(
                "undefined_overlap", call.site,
                "Scatter stores different values at offset {n:%u} of %s, and a chip may keep either; make the offsets "
                "distinct",
                places.at[i], nameOf(used.place));
        }
        move(call, used + offset, element, size);
    }
}

void interpolate(const Operand& target, const Interpolation& sources, const Extent& extent, Site site)
{
    const Call call = beginCall("BilinearInterpolation", VECTOR, site);
    const DType type = target.type;
    if (!requireInstruction(call, type)) return;
    const Repeats repeats = resolveExtent(call, extent, bitsOf(type));
    const int64_t steps = repeats.count * sources.terms, size = sizeOf(type), perBlock = BLOCK_BYTES / size;
    if (!steps) return;
    const Places places(call, *sources.blocks, *sources.offsets, 0, BLOCK_BYTES, steps * BLOCKS);
    const int weightsPerStep = sources.weighsEachBlock ? BLOCKS : 1;
    const Bytes weights = access(call, *sources.weights, {0, steps * weightsPerStep * size}, Use::READ);
    const Bytes blocks = places ? places.read(call, *sources.blocks) : Bytes();
    const Window to(call, target, repeats, Use::WRITE);
    Staging<REPEAT_BYTES> rooms[3];
    const Elements term = {rooms[0].bytes(), type}, spread = {rooms[1].bytes(), type}, sum = {rooms[2].bytes(), type};
    for (int64_t step = 0; weights && blocks && to && step < steps; ++step) {
        places.collect(call, term.bytes, blocks, BLOCK_BYTES, step * BLOCKS, BLOCKS);
        moveElements(call, spread.bytes, weights + step * weightsPerStep * size, weightsPerStep * size, size,
                     repeats.perRepeat, [&](int lane) { return sources.weighsEachBlock ? lane / perBlock : 0; });
        const bool isFirst = step % sources.terms == 0;
        apply(call, Primitive::multiply, isFirst ? sum : term, {term, spread}, repeats.lanes);
        if (!isFirst) apply(call, Primitive::add, sum, {sum, term}, repeats.lanes);
        if ((step + 1) % sources.terms == 0) to.write(call, step / sources.terms, repeats, sum.bytes);
    }
}

View bitsAtCompareRegister(Site site)
{
    const Call call = beginCall("Select", VECTOR, site);
    const Bytes held = access(call, compareRegister(), {0, 4}, Use::READ);
    if (setup.isTimeOnly) return wholeMemoryView(Space::UB);  // any address takes as long
    if (!hasJunk(held, 4)) return viewOfPointer(reinterpret_cast<void*>(uintptr_t(*held.as<uint32_t>())));
    fault("invalid_argument", call.site,
          "this Select finds the address of its bits in the compare register; put it there with SetCmpMask");
    return {};
}

}  // namespace opsmith::basic
