// A kernel that may use the cube is compiled once for each kind of core. build/cube_code.py joins the two.
#pragma once
#include "opsmith/abi/core.h"

namespace opsmith {

// What `offerToCubes` was given, or null.
KernelCode cubeCodeOf(const char* name);
// The cores that a kernel states. If it states none, one cube and two vector cores where it calls the cube.
BlockCores coresFor(BlockCores stated, KernelCode onCube);

}  // namespace opsmith
