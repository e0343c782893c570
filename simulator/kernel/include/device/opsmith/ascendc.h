// A stand-in for Ascend C, written from its public reference. Each call packs its arguments for the runtime.
// This is precompiled for each chip, so nothing in it may depend on a call's dtypes or tiling key.
#ifndef OPSMITH_ASCENDC_H
#define OPSMITH_ASCENDC_H

#include "opsmith/basic/keywords.h"

#include "opsmith/basic/compare.h"
#include "opsmith/basic/control.h"
#include "opsmith/basic/copy.h"
#include "opsmith/basic/elementwise.h"
#include "opsmith/basic/pipe.h"
#include "opsmith/basic/rearrange.h"
#include "opsmith/basic/reduce.h"
#include "opsmith/basic/scalar.h"
#include "opsmith/basic/sort.h"
#include "opsmith/basic/system.h"

#if __NPU_ARCH__ == 3510
#include "opsmith/reg/reg.h"
#else
#include "opsmith/reg/absent.h"
#endif

#include "opsmith/library/broadcast.h"
#include "opsmith/library/math.h"
#include "opsmith/library/reduce.h"

#endif
