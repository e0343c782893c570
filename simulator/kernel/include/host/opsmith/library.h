// tiling/tiling_api.h: what a tiling function asks about the high-level calls.
#pragma once
#include "opsmith/library/arrange.h"
#include "opsmith/library/math.h"
#include "opsmith/library/norms.h"
#include "opsmith/library/quantize.h"
#include "opsmith/library/reduce.h"
#include "opsmith/library/softmax.h"
