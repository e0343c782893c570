// tiling/tiling_api.h: what a tiling function asks about the high-level calls.
#pragma once
#include "opsmith/library_tiling/arrange.h"
#include "opsmith/library_tiling/math.h"
#include "opsmith/library_tiling/matmul.h"
#include "opsmith/library_tiling/norms.h"
#include "opsmith/library_tiling/quantize.h"
#include "opsmith/library_tiling/reduce.h"
#include "opsmith/library_tiling/softmax.h"
