// Merging sorted lists, and the region proposals that older chips sort.
#include <numeric>

#include "common.h"
#include "timing/time_only.h"

namespace opsmith::basic {
namespace {

constexpr int PROPOSAL_FIELDS = 8, SCORE_FIELD = 4, LAST_FIELD = 5, PROPOSALS_IN_A_REPEAT = 16;
constexpr int MAX_LIST_LENGTH = 4095;

float scoreAt(const uint8_t* element, DType type)
{
    float score;
    if (type == DType::float32) {
        memcpy(&score, element, sizeof score);
    } else {
        convert({type, DType::float32}, &score, element, 1);
    }
    return score;
}

// As in Sort32, NaN comes last.
bool precedes(float a, float b) { return a > b || (a == a && b != b); }

// Gives the number of lists, or 0 after a fault.
int checkLists(const Call& call, const Merge& merge)
{
    if (merge.validBits != 3 && merge.validBits != 7 && merge.validBits != 15) {
        fault("invalid_argument", call.site, "%s takes a validBit of 3, 7 or 15, for 2, 3 or 4 lists, not %d",
              call.name, merge.validBits);
        return 0;
    }
    const int lists = __builtin_popcount(merge.validBits);
    const int longest = *std::max_element(merge.lengths, merge.lengths + lists);
    if (longest > MAX_LIST_LENGTH) {
        fault("invalid_argument", call.site,
              "%s is given a list of {n:%d} records, but takes {n:%d}; merge it in parts", call.name, longest,
              MAX_LIST_LENGTH);
    }
    return lists;
}

// Repeats take effect only on four lists of one length that follow each other.
bool canRepeat(const Merge& merge, int recordBytes)
{
    bool isRegular = merge.validBits == 15 && !merge.stopsWhenExhausted;
    for (int i = 1; i < MERGED_LISTS; ++i) {
        isRegular &= merge.lengths[i] == merge.lengths[0] &&
                     merge.lists[i]->address == merge.lists[i - 1]->address + merge.lengths[0] * recordBytes;
    }
    return isRegular;
}

int64_t proposalCount(const Call& call, DType type, int64_t repeats)
{
    if (!requireInstruction(call, type)) return 0;
    return resolveExtent(call, {Extent::EVERY_LANE, false, 0, repeats}, bitsOf(type)).count * PROPOSALS_IN_A_REPEAT;
}

}  // namespace

void merge(const View& target, const Merge& merge, Site site)
{
    const Call call = beginCall(merge.ofProposals ? "MrgSort4" : "MrgSort", VECTOR, site);
    if (!requireInstruction(call, merge.type)) return;
    const int size = sizeOf(merge.type), lists = checkLists(call, merge);
    const int record = merge.ofProposals ? PROPOSAL_FIELDS * size : RECORD_BYTES;
    const int scoreOffset = merge.ofProposals ? SCORE_FIELD * size : 0;
    const int64_t repeats = canRepeat(merge, record) ? merge.repeats : std::min<int64_t>(merge.repeats, 1);
    const int64_t pitch = std::accumulate(merge.lengths, merge.lengths + lists, int64_t(0)) * record;
    uint16_t* taken = core->registers.mergedCounts;
    std::fill_n(taken, MERGED_LISTS, 0);
    if (!countsWork(call, merge.type, repeats * pitch / size)) return;
    if (setup.isTimeOnly && merge.stopsWhenExhausted) timing::refuseTimeOnly(call);

    Bytes from[MERGED_LISTS];
    for (int i = 0; i < lists; ++i) {
        if (!merge.lengths[i]) continue;
        from[i] = access(call, *merge.lists[i], {0, merge.lengths[i] * record, repeats, pitch}, Use::READ, record);
        if (!from[i]) return;
    }
    const Scratch merged(repeats * pitch);
    int64_t end = 0;
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
        std::fill_n(taken, MERGED_LISTS, 0);
        auto head = [&](int list) { return from[list] + (repeat * pitch + taken[list] * record); };
        for (bool isOver = false; !isOver; end += record) {
            int best = -1;
            float bestScore = 0;
            for (int i = 0; i < lists; ++i) {
                if (taken[i] == merge.lengths[i]) continue;
                const float score = scoreAt(head(i).data + scoreOffset, merge.type);
                if (best < 0 || precedes(score, bestScore)) {
                    best = i;
                    bestScore = score;
                }
            }
            if (best < 0) break;
            move(call, merged.bytes() + end, head(best), record);
            isOver = ++taken[best] == merge.lengths[best] && merge.stopsWhenExhausted;
        }
    }
    const Bytes to = access(call, target, {0, end}, Use::WRITE, merge.ofProposals ? record : BLOCK_BYTES);
    if (!to) return;
    for (int i = 0; i < lists; ++i) {
        if (from[i]) checkApart(call, to, end, from[i], merge.lengths[i] * record);
    }
    move(call, to, merged.bytes(), end);
}

void sortProposals(const View& target, const Operand& source, int64_t repeats, Site site)
{
    const Call call = beginCall("RpSort16", VECTOR, site);
    const int64_t count = proposalCount(call, source.type, repeats), size = sizeOf(source.type);
    const int64_t record = PROPOSAL_FIELDS * size, bytes = count * record;
    if (!count) return;
    const Bytes from = access(call, *source.view, {0, bytes}, Use::READ),
                to = access(call, target, {0, bytes}, Use::WRITE);
    if (!from || !to) return;
    auto score = [&](int64_t i) { return scoreAt(from.data + i * record + SCORE_FIELD * size, source.type); };
    const Scratch sorted(bytes);
    for (int64_t i = 0; i < count; ++i) {
        const int64_t first = i - i % PROPOSALS_IN_A_REPEAT;
        int64_t rank = first;
        for (int64_t other = first; other < first + PROPOSALS_IN_A_REPEAT; ++other) {
            if (other < i ? !precedes(score(i), score(other)) : precedes(score(other), score(i))) ++rank;
        }
        move(call, sorted.bytes() + rank * record, from + i * record, record);
    }
    move(call, to, sorted.bytes(), bytes);
}

void moveProposalField(bool isExtract, const View& proposals, const Operand& values, int64_t repeats, int field,
                       Site site)
{
    const Call call = beginCall(isExtract ? "ProposalExtract" : "ProposalConcat", VECTOR, site);
    const int64_t count = proposalCount(call, values.type, repeats), size = sizeOf(values.type);
    if (field < 0 || field > LAST_FIELD)
        return fault("invalid_argument", call.site, "%s takes a modeNumber of 0 to %d, not %d", call.name, LAST_FIELD,
                     field);
    if (!count) return;
    const Bytes records =
        access(call, proposals, {0, count * PROPOSAL_FIELDS * size}, isExtract ? Use::READ : Use::WRITE);
    const Bytes packed = access(call, *values.view, {0, count * size}, isExtract ? Use::WRITE : Use::READ);
    for (int64_t i = 0; records && packed && i < count; ++i) {
        const Bytes inRecord = records + (i * PROPOSAL_FIELDS + field) * size, alone = packed + i * size;
        if (isExtract) {
            move(call, alone, inRecord, size);
        } else {
            move(call, inRecord, alone, size);
        }
    }
}

}  // namespace opsmith::basic
