#include "repeats.h"

#include <optional>
#include "scalar.h"

namespace opsmith {

static uint64_t lowBits(int64_t count) { return count <= 0 ? 0 : count >= 64 ? ~0ULL : (1ULL << count) - 1; }

static Repeats counted(const Call& call, int64_t count, int perRepeat)
{
    // With a stride of 0, an absurd count would stay in bounds.
    if (count < 0 || count > mappedBytes()) {
        fault("outside_buffer", call.site, "%s is given a count of {n:%ld}; check how it is computed", call.name,
              count);
        count = 0;
    }
    const int64_t repeats = (count + perRepeat - 1) >> __builtin_ctz(perRepeat);
    return {perRepeat, repeats, perRepeat, int(count - (repeats - 1) * perRepeat)};
}

static Repeats masked(const Call& call, const uint64_t* mask, int64_t repeats, int perRepeat, int64_t maxRepeats)
{
    if (repeats < 0 || repeats > maxRepeats) {
        fault("too_many_repeats", call.site, "%s is given {n:%ld} repeats, but takes 0 to {n:%ld}; split the call",
              call.name, repeats, maxRepeats);
        repeats &= 255;
    }
    const int bits = std::min(perRepeat, 128);
    const uint64_t low = mask[0] & lowBits(bits), high = mask[1] & lowBits(bits - 64);
    if (!(low | high)) {
        static const bool isRefused = setupNumber("npu_arch") == 1001 || setupNumber("npu_arch") == 2002;
        fault(isRefused ? "invalid_argument" : "empty_mask", call.site, "%s is given a mask of 0, %s; skip the call",
              call.name, isRefused ? "which this chip does not take" : "so it does nothing, and some chips refuse it");
        return {perRepeat, 0};
    }
    const int used = high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll(low), lanes = used * (perRepeat / bits);
    return {perRepeat,  repeats, lanes, lanes, __builtin_popcountll(low) + __builtin_popcountll(high) < used,
            {low, high}};
}

static Repeats resolve(const Call& call, const Extent& extent, int perRepeat, int64_t maxRepeats)
{
    SpecialRegisters& registers = core->registers;
    uint64_t* mask = registers.mask;
    if (extent.form == Extent::EVERY_LANE) {
        const uint64_t full[] = {~0ULL, ~0ULL};
        return masked(call, full, extent.repeats, perRepeat, maxRepeats);
    }
    if (extent.form == Extent::COUNT) {
        if (!extent.setsMask && registers.maskCounts) return counted(call, mask[0], perRepeat);
        resetMask();
        return counted(call, extent.count, perRepeat);
    }
    if (extent.setsMask && extent.form == Extent::MASK_BITS) {
        mask[0] = extent.bits[0];
        mask[1] = perRepeat > 64 ? extent.bits[1] : 0;
        for (int word : {0, 1}) checkScalarIsSet(mask[word], sizeof *mask, call.site);
    } else if (extent.setsMask && registers.maskCounts) {
        mask[0] = extent.count;
    } else if (extent.setsMask) {
        if (extent.count < 0 || extent.count > perRepeat) {
            fault("mask_too_long", call.site,
                  "%s is given a mask of {n:%ld}, but a repeat has %d lanes of this dtype; "
                  "use more repeats, or the form with a count",
                  call.name, extent.count, perRepeat);
        }
        const int64_t bits = perRepeat > 128 ? divideUp(extent.count, perRepeat / 128) : extent.count;
        mask[0] = lowBits(bits);
        mask[1] = lowBits(bits - 64);
    }
    return registers.maskCounts ? counted(call, mask[0], perRepeat)
                                : masked(call, mask, extent.repeats, perRepeat, maxRepeats);
}

Repeats resolveExtent(const Call& call, const Extent& extent, int widestBits, int64_t maxRepeats, float pace)
{
    const int perRepeat = REPEAT_BYTES * 8 >> __builtin_ctz(std::max(widestBits, 8));
    const Repeats repeats = resolve(call, extent, perRepeat, maxRepeats);
    if (repeats.count) countVectorCall(call, repeats.elements(), repeats.count, perRepeat, pace);
    return repeats;
}

// A chip does not know a tensor's size, but the vendor's CPU debugger stops here.
static void checkTensorSize(const Call& call, const View& view, int64_t end)
{
    if (end <= view.bytes || end <= wholeBlocks(view.bytes) || end > roomIn(view)) return;
    if (core->buffers[view.buffer].hasLooseSizes) return;
    fault("beyond_tensor_size", call.site,
          "%s uses {n:%ld} B of a tensor whose size is {n:%u} B, and so reaches into the rest of %s; check the count "
          "against the size that Get, GetWithOffset or SetSize was given",
          call.name, end, view.bytes, nameOf(core->buffers[view.buffer].place));
}

// A chip reads whatever lies behind a buffer, which does no harm unless the kernel uses those lanes. So this gives a
// copy in which they are junk. It is null if the read stays in its buffer, or is wrong whatever becomes of it.
static Bytes readOverrun(const Call& call, const View& view, int64_t size)
{
    const int64_t room = size > view.bytes ? roomIn(view) : size;
    if (room >= size || !room || setup.isTimeOnly) return {};
    const Buffer& buffer = core->buffers[view.buffer];
    const int64_t start = buffer.bytes - room;
    if (start < 0 || buffer.space != Space::UB || buffer.start + start + size > setup.capacity[int(Space::UB)])
        return {};
    const Bytes inside = access(call, view, {0, room}, Use::READ);
    if (!inside) return {};

    static std::string what;
    what = text("%s reads bytes {n:%ld} to {n:%ld} of %s, which holds {n:%ld} B", call.name, start, start + size,
                nameOf(buffer.place), buffer.bytes);
    fault("unused_overrun", call.site, "%s; the lanes past its end reach no output in this run", what.c_str());
    const Origin origin = originFor(call.site, buffer.place, [](const Call&, Place, int64_t) { return what; }, call);
    junkRead(origin).isOverrun = true;

    // One for each source that a call may have.
    static std::optional<Scratch> copies[4];
    static size_t taken = 0;
    Bytes copy = copies[taken++ % std::size(copies)].emplace(size).bytes();
    copy.place = buffer.place;
    move(call, copy, inside, room);
    markUndefined(copy + room, size - room, origin);
    memcpy(copy.data + room, inside.data + room, size - room);
    return copy;
}

int64_t Window::reach(const Repeats& repeats) const
{
    auto endOf = [&](int64_t repeat) {
        const int64_t last = packedSize(type, repeats.lanesIn(repeat)) - 1;
        return repeat * repeatStride + last / BLOCK_BYTES * blockStride + last % BLOCK_BYTES + 1;
    };
    return std::max(endOf(repeats.count - 1), endOf(std::max(repeats.count - 2, int64_t(0))));
}

Window::Window(const Call& call, const Operand& operand, const Repeats& repeats, Use use) : type(operand.type)
{
    const int64_t repeatBytes = packedSize(type, repeats.perRepeat);
    blockStride = operand.isStrided ? int64_t(operand.blockStride) * BLOCK_BYTES : BLOCK_BYTES;
    repeatStride = operand.isStrided ? int64_t(operand.repeatStride) * BLOCK_BYTES : repeatBytes;
    const bool hasPackedBlocks = blockStride == BLOCK_BYTES || packedSize(type, repeats.lanes) <= BLOCK_BYTES;
    isPacked =
        hasPackedBlocks && (repeats.count == 1 || (repeatStride == repeatBytes && repeats.lanes == repeats.perRepeat));
    if (use == Use::READ && repeats.count && blockStride > 0 && repeatStride >= 0) {
        if ((bytes = readOverrun(call, *operand.view, reach(repeats)))) return;
    }
    if (isPacked) {
        bytes = access(call, *operand.view, {0, packedSize(type, repeats.elements())}, use);
        checkTensorSize(call, *operand.view, packedSize(type, repeats.elements()));
        return;
    }
    if (blockStride < 0 || repeatStride < 0) {
        fault("outside_buffer", call.site, "%s is given a negative stride; strides count blocks forward", call.name);
        return;
    }
    bool isUsable = true;
    auto check = [&](int64_t first, int64_t count, int lanes) {
        const int64_t size = packedSize(type, lanes), step = hasPackedBlocks ? size : BLOCK_BYTES;
        for (int64_t done = 0; count > 0 && done < size; done += step) {
            const int64_t offset = first * repeatStride + done / BLOCK_BYTES * blockStride;
            const Bytes part =
                access(call, *operand.view, {offset, std::min(step, size - done), count, repeatStride}, use);
            isUsable &= bool(part);
            if (!offset) bytes = part;
        }
    };
    const bool isRagged = repeats.lastLanes != repeats.lanes;
    check(0, isRagged ? repeats.count - 1 : repeats.count, repeats.lanes);
    if (isRagged) check(repeats.count - 1, 1, repeats.lastLanes);
    if (!isUsable) bytes = {};
}

void Window::read(const Call& call, int64_t repeat, int lanes, const Bytes& to) const
{
    const Bytes from = bytes + repeat * repeatStride;
    const int64_t size = packedSize(type, lanes), step = blockStride == BLOCK_BYTES ? size : BLOCK_BYTES;
    for (int64_t done = 0; done < size; done += step) {
        move(call, to + done, from + done / BLOCK_BYTES * blockStride, std::min(step, size - done));
    }
}

void Window::write(const Call& call, int64_t repeat, const Repeats& repeats, const Bytes& from) const
{
    const Bytes to = bytes + repeat * repeatStride;
    const int bits = bitsOf(type), lanes = repeats.lanesIn(repeat);
    const int64_t size = packedSize(type, lanes);
    const int64_t step = repeats.hasHoles ? sizeOf(type) : blockStride == BLOCK_BYTES ? size : BLOCK_BYTES;
    for (int64_t done = 0; done < size; done += step) {
        if (!repeats.isActive(done * 8 / bits)) continue;
        move(call, to + (done / BLOCK_BYTES * blockStride + done % BLOCK_BYTES), from + done,
             std::min(step, size - done));
    }
}

}  // namespace opsmith
