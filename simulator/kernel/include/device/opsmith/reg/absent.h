// What stands in for the register API on a chip without it. build/refusals.py knows these words.
#pragma once

#define __VEC_SCOPE__ _Pragma("GCC error \"this chip lacks the register API, which __VEC_SCOPE__ is for\"")
#define __simd_vf__ _Pragma("GCC error \"this chip lacks the register API, which __simd_vf__ is for\"")
#define __simd_callee__

namespace AscendC {
namespace Reg {
}
namespace MicroAPI = Reg;
}  // namespace AscendC
