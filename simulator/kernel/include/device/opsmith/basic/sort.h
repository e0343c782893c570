// Sorting, largest first. Results are records of 8 B: a score, then an index in the last 4 B.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& work, int32_t repeats, OPSMITH_SITE)
{
    int64_t count = int64_t(repeats) * opsmith::SORTED_IN_A_REPEAT;
    opsmith::sortRecords(dst.view, opsmith::packed(scores), indices.view, count, isFullSort ? &work.view : nullptr,
                         site);
}
template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t repeats, OPSMITH_SITE)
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
    int64_t count = int64_t(repeats) * opsmith::SORTED_IN_A_REPEAT;
    opsmith::extractRecords(opsmith::packed(scores), indices.view, records.view, count, site);
}

template <typename T>
constexpr uint32_t GetSortLen(uint32_t count)
{
    return count * opsmith::RECORD_BYTES / sizeof(T);
}
template <typename T>
constexpr uint32_t GetSortOffset(uint32_t offset)
{
    return GetSortLen<T>(offset);
}

}  // namespace AscendC
