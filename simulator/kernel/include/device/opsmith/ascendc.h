// A stand-in for Ascend C, written from its public reference. Each call packs its arguments for the runtime.
// This is precompiled for each chip, so nothing in it may depend on a call's dtypes or tiling key.
#ifndef OPSMITH_ASCENDC_H
#define OPSMITH_ASCENDC_H

#include "opsmith/basic/keywords.h"

#include "opsmith/basic/compare.h"
#include "opsmith/basic/control.h"
#include "opsmith/basic/copy.h"
#include "opsmith/basic/cores.h"
#include "opsmith/basic/elementwise.h"
#include "opsmith/basic/fused.h"
#include "opsmith/basic/gather.h"
#include "opsmith/basic/internals.h"
#include "opsmith/basic/layout_copy.h"
#include "opsmith/basic/limits.h"
#include "opsmith/basic/merge.h"
#include "opsmith/basic/operators.h"
#include "opsmith/basic/pipe.h"
#include "opsmith/basic/rearrange.h"
#include "opsmith/basic/reduce.h"
#include "opsmith/basic/reduction_registers.h"
#include "opsmith/basic/scalar.h"
#include "opsmith/basic/sort.h"
#include "opsmith/basic/strided_copy.h"
#include "opsmith/basic/system.h"
#include "opsmith/basic/trait_tensors.h"
#include "opsmith/basic/transpose.h"

#if __NPU_ARCH__ == 3510
#include "opsmith/reg/reg.h"
#include "opsmith/simt/simt.h"
#else
#include "opsmith/reg/absent.h"
#include "opsmith/simt/absent.h"
#endif

#if OPSMITH_HAS_CUBE
#include "opsmith/cube/cube.h"
#endif

#include "opsmith/library/broadcast.h"
#include "opsmith/library/layouts.h"
#include "opsmith/library/masks.h"
#include "opsmith/library/math.h"
#include "opsmith/library/norms.h"
#include "opsmith/library/quantize.h"
#include "opsmith/library/reduce.h"
#include "opsmith/library/softmax.h"
#include "opsmith/library/sort.h"

// After every call that it names.
#include "opsmith/as_pointers.h"

#endif
