// The few built-ins of the device compiler, and internals of CANN, that its operators mix with the register API.
#pragma once
#include "opsmith/reg/calls.h"
#include "opsmith/reg/function.h"
#include "opsmith/reg/masks.h"

// In a namespace, so that a kernel may have its own of these names.
namespace opsmith::reg::built_ins {

using vector_bool = Mask;
using vector_f16 = AscendC::Reg::TypeGet<half>::T;
using vector_bf16 = AscendC::Reg::TypeGet<bfloat16_t>::T;
using vector_f32 = AscendC::Reg::TypeGet<float>::T;

enum post_mode_t { POST_UPDATE };
enum pattern_t { PAT_ALL };
enum mem_bar_t { VST_VLD, VLD_VST, VST_VST };
enum merge_mode_t { MODE_MERGING, MODE_ZEROING };

#define OPSMITH_MASK_BUILT_INS(bits)                                                           \
    inline Mask pset_b##bits(pattern_t) { return AscendC::Reg::CreateMask<uint##bits##_t>(); } \
    inline Mask plt_b##bits(uint32_t& remaining, post_mode_t)                                  \
    {                                                                                          \
        return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                            \
    }
OPSMITH_MASK_BUILT_INS(8)
OPSMITH_MASK_BUILT_INS(16)
OPSMITH_MASK_BUILT_INS(32)

inline void mem_bar(mem_bar_t barrier)
{
    orderSides(barrier == VLD_VST ? VECTOR_LOAD : VECTOR_STORE, barrier == VST_VLD ? VECTOR_LOAD : VECTOR_STORE);
}

template <typename Register, typename Scalar>
void vdup(Register& dst, Scalar scalar, Mask& mask, merge_mode_t mode, OPSMITH_SITE)
{
    using namespace AscendC::Reg;
    if (mode == MODE_ZEROING) return Duplicate(dst, scalar, mask, site);
    Duplicate<DefaultType, MaskMergeMode::MERGING>(dst, scalar, mask, site);
}

}  // namespace opsmith::reg::built_ins

using namespace opsmith::reg::built_ins;

namespace AscendC {

#define OPSMITH_CAST_TRAITS(suffix, rounding)                                                          \
    constexpr Reg::CastTrait layoutZMrgZ##suffix = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,       \
                                                    Reg::MaskMergeMode::ZEROING, RoundMode::rounding}, \
                             layoutZSatSMrgZ##suffix = {Reg::RegLayout::ZERO, Reg::SatMode::SAT,       \
                                                        Reg::MaskMergeMode::ZEROING, RoundMode::rounding};
OPSMITH_CAST_TRAITS(, UNKNOWN)
OPSMITH_CAST_TRAITS(RndR, CAST_RINT)
OPSMITH_CAST_TRAITS(RndA, CAST_ROUND)
OPSMITH_CAST_TRAITS(RndC, CAST_CEIL)
OPSMITH_CAST_TRAITS(RndF, CAST_FLOOR)
OPSMITH_CAST_TRAITS(RndZ, CAST_TRUNC)

}  // namespace AscendC
