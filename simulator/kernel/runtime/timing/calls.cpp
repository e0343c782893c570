#include "calls.h"

#include <numeric>

#include "machine/convert.h"
#include "opsmith/abi/copy.h"
#include "shared_memory.h"
#include "time_only.h"

namespace opsmith::timing {
namespace {

constexpr int64_t FRACTAL_ROWS = 16, MAX_ROWS = 1 << 28;

int conflictsOf(const Operand& operand)
{
    if (!operand.view || !operand.isStrided || !operand.blockStride || !costs.bankGroups) return 1;
    const int groups = costs.bankGroups / std::gcd(operand.blockStride, costs.bankGroups);
    return std::max(REPEAT_BYTES / BLOCK_BYTES / groups, 1);
}

// Each row asks for whole lines, however little of them it needs.
int64_t requestsOf(const Span& span)
{
    const int64_t start = span.offset;
    if (span.rows == 1 || span.pitch % LINE_BYTES == 0)
        return span.rows * divideUp((start & (LINE_BYTES - 1)) + span.bytes, LINE_BYTES);
    const int64_t step = std::gcd(std::gcd(start, span.pitch), LINE_BYTES);
    return span.rows * (wholeBlocks(span.bytes) + LINE_BYTES - std::min(step, span.bytes)) / LINE_BYTES;
}

}  // namespace

float paceOfOperands(const Operand& target, const Operand* sources, int count)
{
    int conflicts = conflictsOf(target);
    for (int i = 0; i < count; ++i) conflicts = std::max(conflicts, conflictsOf(sources[i]));
    return std::max<float>(conflicts, paceOfSources(sources, count));
}

void globalCopy(const Call& call, const uint8_t* address, const Span& span, int queue)
{
    if (!costs.areKnown || span.bytes <= 0 || span.rows <= 0) return;
    const bool isOneRun = span.rows == 1 || span.pitch == span.bytes;
    const int64_t rows = isOneRun ? 1 : std::min(span.rows, MAX_ROWS), pitch = isOneRun ? 0 : span.pitch;
    const int64_t rowBytes = std::min<int64_t>(isOneRun ? span.bytes * span.rows : span.bytes, UINT32_MAX);
    Region* region = regionOf(address + span.offset);
    const int64_t start = region ? address + span.offset - region->bytes.data : 0, bytes = rowBytes * rows;
    const bool isStore = call.pipe != MTE2, isCubes = core->role.isCube || queue != call.pipe || call.pipe == FIXPIPE;
    if (setup.isTimeOnly) noteSkippedCopy(region, start, bytes, isStore);

    const int64_t alignment = std::min(int64_t(1) << (63 - __builtin_clzll(rowBytes)), LINE_BYTES);
    const bool isUnaligned = (start | pitch) & (alignment - 1);
    const float rate =
        isStore ? (isCubes ? costs.cubeStoreRate : costs.storeRate) : (isCubes ? costs.cubeLoadRate : costs.loadRate);
    int64_t paidBytes = requestsOf({start, rowBytes, rows, pitch}) * LINE_BYTES;
    if (isUnaligned) paidBytes = std::max<int64_t>(paidBytes, bytes * costs.unalignedSlowdown);
    int64_t cycles = std::max(costs.copyStartup, 1);
    if (paidBytes > cycles * rate) cycles = paidBytes / rate;

    SourceLine& line = lineOf(call);
    line.bytes += bytes;
    line.rows += rows;
    line.fullRate = rate;
    const uint32_t flags = (isStore ? Transfer::STORES : 0) | (isUnaligned ? Transfer::UNALIGNED : 0) |
                           (region && region->bypassesL2[isStore] ? Transfer::BYPASSES_L2 : 0);
    core->timeline.transfer(queue, line, addTransfer(line, region, pitch, rowBytes, rows, flags), start, cycles);
}

int64_t localCopyCycles(Space from, Space to, int64_t bytes)
{
    if (!costs.areKnown) return 0;
    if (from == Space::UB && to == Space::UB) return costs.vectorStartup + divideUp(bytes, REPEAT_BYTES);
    const float rate = to == Space::L0A                            ? costs.l0aRate
                       : to == Space::L0B                          ? costs.l0bRate
                       : to == Space::BIAS || to == Space::FIXPIPE ? costs.sideRate
                                                                   : costs.localRate;
    return costs.cubeStartup + bytes / rate;
}

int64_t productCycles(DType type, int64_t m, int64_t n, int64_t k, bool roundsToHf32)
{
    if (!costs.areKnown) return 0;
    const int64_t blockDepth = 8 * BLOCK_BYTES / bitsOf(type);
    const int64_t depth = type == DType::float32 && !roundsToHf32 ? costs.floatDepth : blockDepth;
    return costs.cubeStartup +
           divideUp(m, FRACTAL_ROWS) * divideUp(n, FRACTAL_ROWS) * divideUp(k, blockDepth) * blockDepth / depth;
}

void scalarAccess(const Call& call, Region& region, int64_t offset, int64_t size, Use use, bool isCached)
{
    if (!costs.areKnown) return;
    const bool hits = isCached && core->timeline.caches(region.bytes.data + offset);
    spend(call, costs.scalarAccess + (hits ? 0 : costs.latency));
    countScalar(region, offset, size, use != Use::READ);
    if (setup.isTimeOnly) noteAddress(offset);
}

Moment signal(Pipe from)
{
    if (!costs.areKnown) return 0;
    Timeline& timeline = core->timeline;
    return timeline.delayed(from == EVERY_PIPE ? timeline.markAll()
                            : from == SCALAR   ? 0
                                               : timeline.mark(from),
                            costs.latency);
}

}  // namespace opsmith::timing

void opsmith::hintL2(const uint8_t* address, bool bypasses, bool forLoads, bool forStores)
{
    Region* region = regionOf(address);
    if (region && forLoads) region->bypassesL2[0] = bypasses;
    if (region && forStores) region->bypassesL2[1] = bypasses;
}
