#include "overlap.h"

namespace opsmith {
namespace {

int64_t blocksIn(const Window& window, int lanes) { return divideUp(packedSize(window.type, lanes), BLOCK_BYTES); }

// From the window's start to the end of its furthest block.
int64_t reachOf(const Window& window, const Repeats& repeats)
{
    return (repeats.count - 1) * window.repeatStride + (blocksIn(window, repeats.lanes) - 1) * window.blockStride +
           BLOCK_BYTES;
}

enum class Overlap { HARMLESS, WITHIN_A_REPEAT, BETWEEN_REPEATS };

// Lanes of bits do not fill blocks, so this goes by bytes.
Overlap overlapOfPacked(const Window& target, const Window& source, const Repeats& repeats)
{
    const int64_t ahead = source.bytes.data - target.bytes.data;
    for (int64_t repeat = 1; repeat < repeats.count; ++repeat) {
        const int64_t start = ahead + repeat * source.repeatStride;
        if (start < repeat * target.repeatStride && start + packedSize(source.type, repeats.lanesIn(repeat)) > 0)
            return Overlap::BETWEEN_REPEATS;
    }
    const bool isShifted = ahead && std::abs(ahead) < packedSize(source.type, repeats.lanesIn(0));
    return isShifted ? Overlap::WITHIN_A_REPEAT : Overlap::HARMLESS;
}

Overlap overlapOfStrided(const Window& target, const Window& source, const Repeats& repeats)
{
    const int64_t reach = reachOf(target, repeats), ahead = source.bytes.data - target.bytes.data;
    std::vector<int64_t> firstWriter(reach / BLOCK_BYTES, repeats.count);
    Overlap found = Overlap::HARMLESS;
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat) {
        auto written = [&](int64_t block) { return repeat * target.repeatStride + block * target.blockStride; };
        for (int64_t block = 0; block < blocksIn(target, repeats.lanesIn(repeat)); ++block) {
            int64_t& writer = firstWriter[written(block) / BLOCK_BYTES];
            writer = std::min(writer, repeat);
        }
        for (int64_t block = 0; block < blocksIn(source, repeats.lanesIn(repeat)); ++block) {
            const int64_t read = ahead + repeat * source.repeatStride + block * source.blockStride;
            if (read < 0 || read >= reach) continue;
            const int64_t writer = firstWriter[read / BLOCK_BYTES];
            if (writer < repeat) return Overlap::BETWEEN_REPEATS;
            if (writer == repeat && read != written(block)) found = Overlap::WITHIN_A_REPEAT;
        }
    }
    return found;
}

}  // namespace

void checkOverlap(const Call& call, const Window& target, const Window& source, const Repeats& repeats,
                  bool mayAccumulate)
{
    const int64_t ahead = source.bytes.data - target.bytes.data;
    if (ahead >= reachOf(target, repeats) || -ahead >= reachOf(source, repeats) || repeats.hasHoles) return;
    const bool isPacked = target.isPacked && source.isPacked;
    if (!isPacked && std::min(bitsOf(target.type), bitsOf(source.type)) < 8) return;
    const Overlap overlap = (isPacked ? overlapOfPacked : overlapOfStrided)(target, source, repeats);
    const bool standsStill = !target.repeatStride || !source.repeatStride;
    const char* place = nameOf(source.bytes.place);
    if (overlap == Overlap::BETWEEN_REPEATS && !standsStill) {
        fault("overlapping_operands", call.site,
              "%s overwrites part of its source in %s before reading it; source and destination may coincide exactly, "
              "or not at all",
              call.name, place);
    } else if (overlap == Overlap::BETWEEN_REPEATS && !mayAccumulate) {
        fault("undefined_overlap", call.site,
              "%s reads in %s what its earlier repeats wrote; the reference allows that only for the second source of "
              "Add, Sub, Mul, Max, Min, AddRelu and SubRelu",
              call.name, place);
    } else if (overlap == Overlap::WITHIN_A_REPEAT && bitsOf(target.type) == bitsOf(source.type)) {
        fault("undefined_overlap", call.site,
              "%s's source and destination in %s partly overlap within a repeat, which the reference does not allow; "
              "make them coincide, or keep them apart",
              call.name, place);
    }
}

void checkApart(const Call& call, const Bytes& target, int64_t targetSize, const Bytes& source, int64_t sourceSize)
{
    if (target.data >= source.data + sourceSize || source.data >= target.data + targetSize) return;
    fault("undefined_overlap", call.site,
          "%s writes over its own source in %s, which the reference does not allow; give the result its own buffer",
          call.name, nameOf(source.place));
}

}  // namespace opsmith
