// SIMT, in both spellings: the names of C, as in CUDA, and those of AscendC::Simt.
#pragma once
#include "opsmith/simt/atomics.h"
#include "opsmith/simt/casts.h"
#include "opsmith/simt/constants.h"
#include "opsmith/simt/groups.h"
#include "opsmith/simt/halves.h"
#include "opsmith/simt/integers.h"
#include "opsmith/simt/math.h"
#include "opsmith/simt/threads.h"
#include "opsmith/simt/warp.h"
