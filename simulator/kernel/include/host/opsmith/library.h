// tiling/tiling_api.h: what a tiling function asks about the high-level calls.
#pragma once
#include "opsmith/library/math.h"
#include "opsmith/library/reduce.h"
