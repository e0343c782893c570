// Selecting by a mask of whole elements, DropOut, and the random numbers that its masks are made from.
#pragma once
#include "opsmith/abi/arrange.h"
#include "opsmith/library/forms.h"

namespace AscendC {

#define OPSMITH_MASK_SHAPE(Name)                                   \
    struct Name {                                                  \
        uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0; \
    };
OPSMITH_MASK_SHAPE(SelectWithBytesMaskShapeInfo)
OPSMITH_MASK_SHAPE(DropOutShapeInfo)

#define OPSMITH_SELECT_BY_BYTES(Name, ...)                                                             \
    OPSMITH_FORM(                                                                                      \
        Name, (typename T, typename U, bool reusesMask = true),                                        \
        (const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<U>& mask, opsmith::WorkBuffer work, \
         const SelectWithBytesMaskShapeInfo& info, OPSMITH_SITE),                                      \
        &work.view,                                                                                    \
        opsmith::arrange::select(                                                                      \
            request, dst.view, opsmith::operandOf(a), opsmith::operandOf(b),                           \
            {&mask.view, opsmith::typeOf<U>, info.firstAxis, info.srcLastAxis, info.maskLastAxis}, reusesMask))
OPSMITH_SELECT_BY_BYTES(Select, const LocalTensor<T>& a, T b)
OPSMITH_SELECT_BY_BYTES(Select, T a, const LocalTensor<T>& b)
OPSMITH_SELECT_BY_BYTES(SelectWithBytesMask, const LocalTensor<T>& a, T b)
OPSMITH_SELECT_BY_BYTES(SelectWithBytesMask, T a, const LocalTensor<T>& b)

OPSMITH_WORK_FORMS(DropOut, (typename T, bool isInitBitMode = false, uint32_t mode = 0),
                   (OPSMITH_DST_A, const LocalTensor<uint8_t>& mask),
                   (float keptShare, const DropOutShapeInfo& info, OPSMITH_SITE),
                   opsmith::arrange::dropOut(request, dst.view,
                                             {&a.view, opsmith::typeOf<T>, info.firstAxis, info.srcLastAxis,
                                              info.srcLastAxis},
                                             mask.view, info.maskLastAxis, mode, keptShare))

// No part of the reference, but the vendor's attention kernels call it. It leaves zero as Select's scalar.
template <typename T>
void DropOutBitModeInit(const LocalTensor<T>& work, OPSMITH_SITE)
{
    const auto zeros = work.template ReinterpretCast<int16_t>();
    ResetMask();
    Duplicate(zeros, int16_t(0), ONE_REPEAT_BYTE_SIZE / sizeof(int16_t), site);
    PipeBarrier<PIPE_V>(site);
    SetCmpMask(zeros, site);
    PipeBarrier<PIPE_V>(site);
}
inline void DropOutBitModeInit(OPSMITH_SITE)
{
    LocalTensor<int16_t> work;
    PopStackBuffer<int16_t, TPosition::LCM>(work, site);
    DropOutBitModeInit(work, site);
}

constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];
struct PhiloxRandomParams {
    uint32_t stride, row, column;
};

#define OPSMITH_PHILOX(last, ...)                                                                                     \
    OPSMITH_FORM(PhiloxRandom, (uint16_t rounds = 7, typename T),                                                     \
                 (const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, last, OPSMITH_SITE), \
                 nullptr, static_assert(rounds == 7 || rounds == 10, "PhiloxRandom takes 7 or 10 rounds");            \
                 opsmith::arrange::philox(request, opsmith::packed(dst), {key, counter, rounds, __VA_ARGS__}))
OPSMITH_PHILOX(uint16_t count, 1, count, count)
OPSMITH_PHILOX(const PhiloxRandomParams& params, params.row, params.column, params.stride)

}  // namespace AscendC
