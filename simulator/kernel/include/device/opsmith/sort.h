// Sorting, largest first. Results are records of 8 B: a score, then an index in the last 4 B.
#pragma once
#include "opsmith/copy.h"
#include "opsmith/lanes.h"

namespace opsmith {

constexpr int RECORD_BYTES = 8, SORTED_IN_A_REPEAT = 32;

// Copies one field of each record out of the records, or into them.
template <typename T>
void moveField(const char* name, Site site, const LocalTensor<T>& field, const LocalTensor<T>& records, int64_t count,
               int place, bool intoRecords)
{
    constexpr int64_t pitch = RECORD_BYTES / sizeof(T);
    Operand packedField = packed(field, intoRecords ? READ : WRITTEN, count);
    Operand whole = packed(records, intoRecords ? WRITTEN : READ, count * pitch);
    call(name, site, first(count), {{intoRecords ? whole : packedField, intoRecords ? packedField : whole}}, 0,
         {{count, pitch, place, intoRecords}});
}

template <typename T>
void sortRecords(Site site, const LocalTensor<T>& records, int64_t count, int64_t group)
{
    call("Sort", site, first(count), {{packed(records, UPDATED, count * RECORD_BYTES / sizeof(T))}}, 0, {{count, group}});
}

}  // namespace opsmith

namespace AscendC {

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>&, int32_t repeats, OPSMITH_SITE)
{
    int64_t count = repeats * opsmith::SORTED_IN_A_REPEAT;
    opsmith::moveField("Sort.field", site, scores, dst, count, 0, true);
    opsmith::moveField("Sort.field", site, indices, dst.template ReinterpretCast<uint32_t>(), count, 1, true);
    opsmith::sortRecords(site, dst, count, isFullSort ? count : opsmith::SORTED_IN_A_REPEAT);
}
template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, int32_t repeats,
            OPSMITH_SITE)
{
    Sort<T, false>(dst, scores, indices, dst, repeats, site);
}

// The chips that sort records take the scores as they are.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t)
{
    concat = src;
}

template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& records,
             int32_t repeats, OPSMITH_SITE)
{
    int64_t count = repeats * opsmith::SORTED_IN_A_REPEAT;
    opsmith::moveField("Extract", site, scores, records, count, 0, false);
    opsmith::moveField("Extract", site, indices, records.template ReinterpretCast<uint32_t>(), count, 1, false);
}

template <typename T>
constexpr uint32_t GetSortLen(uint32_t count) { return count * opsmith::RECORD_BYTES / sizeof(T); }
template <typename T>
constexpr uint32_t GetSortOffset(uint32_t offset) { return GetSortLen<T>(offset); }

}  // namespace AscendC
