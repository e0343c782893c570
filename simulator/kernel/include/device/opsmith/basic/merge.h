// Merging sorted lists, largest first, and the region proposals that older chips sort.
#pragma once
#include "opsmith/basic/lanes.h"

namespace AscendC {

struct MrgSort4Info {
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t lengths[], bool stops, uint16_t validBit, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stops),
          validBit(validBit),
          repeatTimes(repeats)
    {
    }
    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c, const LocalTensor<T>& d)
        : src1(a), src2(b), src3(c), src4(d)
    {
    }
    LocalTensor<T> src1, src2, src3, src4;
};

#define OPSMITH_MERGE(Name, ofProposals)                                                                       \
    template <typename T>                                                                                      \
    void Name(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info, OPSMITH_SITE) \
    {                                                                                                          \
        opsmith::basic::merge(dst.view,                                                                        \
                              {opsmith::typeOf<T>,                                                             \
                               ofProposals,                                                                    \
                               {&src.src1.view, &src.src2.view, &src.src3.view, &src.src4.view},               \
                               info.elementLengths,                                                            \
                               info.validBit,                                                                  \
                               info.ifExhaustedSuspension,                                                     \
                               info.repeatTimes},                                                              \
                              site);                                                                           \
    }
OPSMITH_MERGE(MrgSort, false)
OPSMITH_MERGE(MrgSort4, true)

template <typename T, bool stopsWhenExhausted = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[], uint32_t merged[],
             uint16_t validBit, int32_t repeats, OPSMITH_SITE)
{
    const MrgSort4Info info(lengths, stopsWhenExhausted, validBit, repeats);
    if (__NPU_ARCH__ == 1001 || __NPU_ARCH__ == 2002) {
        MrgSort4(dst, src, info, site);
    } else {
        MrgSort(dst, src, info, site);
    }
    for (int i = 0; stopsWhenExhausted && i < MRG_SORT_ELEMENT_LEN; ++i)
        merged[i] = opsmith::specialRegisters().mergedCounts[i];
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth)
{
    const uint16_t* counts = opsmith::specialRegisters().mergedCounts;
    first = counts[0];
    second = counts[1];
    third = counts[2];
    fourth = counts[3];
}

template <typename T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, OPSMITH_SITE)
{
    opsmith::basic::sortProposals(dst.view, opsmith::packed(src), repeats, site);
}
template <typename T>
void ProposalConcat(const LocalTensor<T>& proposals, const LocalTensor<T>& values, int32_t repeats, int32_t field,
                    OPSMITH_SITE)
{
    opsmith::basic::moveProposalField(false, proposals.view, opsmith::packed(values), repeats, field, site);
}
template <typename T>
void ProposalExtract(const LocalTensor<T>& values, const LocalTensor<T>& proposals, int32_t repeats, int32_t field,
                     OPSMITH_SITE)
{
    opsmith::basic::moveProposalField(true, proposals.view, opsmith::packed(values), repeats, field, site);
}

}  // namespace AscendC
