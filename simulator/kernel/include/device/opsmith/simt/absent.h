// What stands in for SIMT on a chip without it. build/refusals.py knows these words.
#pragma once

#define __simt_vf__ _Pragma("GCC error \"this chip lacks SIMT, which __simt_vf__ is for\"")
#define __launch_bounds__(...) _Pragma("GCC error \"this chip lacks SIMT, which __launch_bounds__ is for\"")
#define LAUNCH_BOUND(...)
#define __simt_callee__
