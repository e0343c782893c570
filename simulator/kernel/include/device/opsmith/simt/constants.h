// The named constants of SIMT.
#pragma once
#include "opsmith/simt/casts.h"

#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __int_as_float(0x7FFFFFFF)
#define ASCRT_MIN_DENORM_F 0x1p-149f
#define ASCRT_MAX_NORMAL_F 0x1.fffffep127f
#define ASCRT_NORM_HUGE_F ASCRT_MAX_NORMAL_F
#define ASCRT_NEG_ZERO_F (-0.0f)
#define ASCRT_ZERO_F 0.0f
#define ASCRT_ONE_F 1.0f
#define ASCRT_THIRD_F (1.0f / 3)
#define ASCRT_SQRT_HALF_F 0.707106781f
#define ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_F
#define ASCRT_SQRT_HALF_LO_F 1.21016172e-08f
#define ASCRT_SQRT_TWO_F 1.41421356f
#define ASCRT_PI_F 3.14159265f
#define ASCRT_PIO2_F (ASCRT_PI_F / 2)
#define ASCRT_PIO4_F (ASCRT_PI_F / 4)
#define ASCRT_3PIO4_F 2.35619449f
#define ASCRT_2_OVER_PI_F 0.636619772f
#define ASCRT_SQRT_2_OVER_PI_F 0.797884561f
#define ASCRT_L2E_F 1.44269504f
#define ASCRT_L2T_F 3.32192809f
#define ASCRT_LG2_F 0.301029996f
#define ASCRT_LGE_F 0.434294482f
#define ASCRT_LN2_F 0.693147181f
#define ASCRT_LNT_F 2.30258509f
#define ASCRT_LNPI_F 1.14472989f
#define ASCRT_TWO_TO_M126_F 0x1p-126f
#define ASCRT_TWO_TO_23_F 0x1p23f
#define ASCRT_TWO_TO_24_F 0x1p24f
#define ASCRT_TWO_TO_31_F 0x1p31f
#define ASCRT_TWO_TO_32_F 0x1p32f
#define ASCRT_TWO_TO_126_F 0x1p126f
#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F 7U
#define ASCRT_TRIG_PLOSS_F 105615.0f

#define ASCRT_INF_U 0x7F800000U
#define ASCRT_INT32_INF_S 0x7F800000
#define ASCRT_MIN_VAL_S 0x80000000
#define ASCRT_MAX_VAL_S INT32_MAX

#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3C00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define ASCRT_INF_FP16 __ushort_as_half(0x7C00)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7FFF)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)

#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
