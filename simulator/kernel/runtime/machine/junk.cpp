#include "junk.h"

#include <limits>
#include <unordered_map>
#include <vector>

#include "doubts.h"
#include "setup.h"

namespace opsmith {

// Later reads share the last origin.
constexpr size_t MAX_ORIGINS = std::numeric_limits<Origin>::max();

static std::vector<JunkRead> reads;

void markUndefined(const Bytes& bytes, int64_t size, Origin origin)
{
    memset(bytes.data, setup.poison, size);
    memset(bytes.junk, ALL_JUNK, size);
    memset(bytes.origin, origin, size);
}

JunkRead& junkRead(Origin origin) { return reads[origin - 1]; }

Origin originFor(SiteId site, Place place, std::string (*describe)(const Call&, Place, int64_t), const Call& call,
                 int64_t offset)
{
    static std::unordered_map<uint64_t, Origin> known;
    Origin& origin = known[(uint64_t(site) << 32 | place) ^ uint64_t(describe) << 16];
    if (origin) return origin;
    if (reads.size() < MAX_ORIGINS - 1) {
        reads.push_back({site, reportingCore, describe(call, place, offset)});
    } else if (reads.size() < MAX_ORIGINS) {
        reads.push_back({site, reportingCore, "a call from here on reads memory where nothing was written"});
    }
    return origin = reads.size();
}

static Origin firstRead(const Call& call, Place place, int64_t offset)
{
    auto describe = [](const Call& call, Place place, int64_t offset) {
        return text("%s reads %s where nothing was written ({n:%ld} B into the operand)", call.name, nameOf(place),
                    offset);
    };
    return originFor(call.site, place, describe, call, offset);
}

Origin originOf(const Call& call, const Bytes& operand, int64_t offset, int64_t size)
{
    for (int64_t at = offset; at < offset + size; ++at) {
        if (operand.junk[at]) return operand.origin[at] ? operand.origin[at] : firstRead(call, operand.place, at);
    }
    return 0;
}

void moveJunk(const Call& call, const Bytes& to, const Bytes& from, int64_t size)
{
    int64_t unread = 0;
    while (unread < size && (!from.junk[unread] || from.origin[unread])) ++unread;
    Origin own = unread < size ? firstRead(call, from.place, unread) : 0;
    memmove(to.junk, from.junk, size);
    memmove(to.origin, from.origin, size);
    Origin* origins = to.origin;
    for (int64_t at = unread; at < size; ++at) origins[at] = origins[at] ? origins[at] : own;
}

void noteScalarJunk(const Call& call, const Bytes& bytes, int64_t offsetInPlace)
{
    if (onJunkRead) onJunkRead();
    const JunkRead* first = bytes && bytes.junk[0] && bytes.origin[0] ? &junkRead(bytes.origin[0]) : nullptr;
    if (first && first->isOverrun) {
        fault("outside_buffer", first->site, "%s; %s takes a value from there at {at:%u}", first->message.c_str(),
              call.name, call.site);
    }
    if (!firstTime("junk", call.site)) return;
    const std::string why = first ? text("which is junk: at {at:%u}, %s", first->site, first->message.c_str())
                                  : "where nothing was written";
    logEvent("junk\t%u\t%ld\t%s reads byte {n:%ld} of %s, %s\n", call.site, reportingCore, call.name, offsetInPlace,
             nameOf(bytes.place), why.c_str());
}

}  // namespace opsmith
