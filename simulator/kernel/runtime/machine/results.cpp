#include "results.h"

#include "copy.h"

namespace opsmith {

static void reportUnwritten(const Region& region, const std::string& elements)
{
    const std::string message = "nothing was written to " + elements;
    if (region.droppingSite) {
        logFault("unwritten_output", region.droppingSite, region.droppingCore,
                 message + text(": this DataCopy dropped %ld B, since it rounds down to whole 32 B blocks",
                                region.droppedBytes),
                 {region.bytes.place, "dropped_tail"});
    } else if (region.storeSite) {
        logFault("unwritten_output", region.storeSite, region.storeCore,
                 message + "; check this store's offsets and lengths, and the tiling's tails", {region.bytes.place});
    } else {
        logFault("unwritten_output", NO_SITE, 0, message + "; the kernel has no store to it that runs{key}",
                 {region.bytes.place, "no_store"});
    }
}

int64_t reportJunk(const Region& region, int64_t offset, int64_t count, int bits)
{
    struct Tally {
        int64_t count, first;
    } byOrigin[256] = {};
    constexpr int64_t STEP = 1024;
    const Bytes bytes = region.bytes + offset;
    const int size = divideUp(bits, 8);
    for (int64_t first = 0; first < count; first += STEP) {
        const int64_t end = std::min(first + STEP, count);
        if (!hasJunk(bytes + first * bits / 8, divideUp((end - first) * bits, 8))) continue;
        for (int64_t element = first; element < end; ++element) {
            const int mask = bits < 8 ? ((1 << bits) - 1) << element * bits % 8 : ALL_JUNK;
            int origin = -1;
            for (int64_t at = element * bits / 8, past = at + size; at < past; ++at) {
                if (bytes.junk[at] & mask) origin = std::max<int>(origin, bytes.origin[at]);
            }
            if (origin >= 0 && !byOrigin[origin].count++) byOrigin[origin].first = element;
        }
    }
    int64_t total = 0;
    for (int origin = 0; origin < 256; ++origin) {
        const Tally& tally = byOrigin[origin];
        if (!tally.count) continue;
        total += tally.count;
        const std::string elements = text("{n:%ld} of {n:%ld} elements of %s, first at {n:%ld}", tally.count, count,
                                          nameOf(bytes.place), tally.first);
        if (!origin) {
            reportUnwritten(region, elements);
            continue;
        }
        const JunkRead& read = junkRead(origin);
        std::string message = read.message + "; that junk reaches " + elements;
        if (droppedLoad.site) {
            message += text("; the DataCopy at {at:%u} dropped %ld B, rounding down to 32 B blocks", droppedLoad.site,
                            droppedLoad.bytes);
        }
        logFault(read.isOverrun ? "outside_buffer" : "junk_in_output", read.site, read.core, message);
    }
    return total;
}

}  // namespace opsmith
