// c_api/asc_simd.h: the C API, written from its public reference. Each call is the basic or the register call of the
// same meaning, on pointers.
#pragma once
#include "kernel_operator.h"
#include "opsmith/c_api/arrays.h"
#include "opsmith/c_api/copies.h"
#include "opsmith/c_api/debug.h"
#include "opsmith/c_api/system.h"
#include "opsmith/c_api/vector.h"

#if OPSMITH_HAS_CUBE
#include "opsmith/c_api/cube.h"
#endif
#if OPSMITH_ARCH_3510
#include "opsmith/c_api/registers.h"
#endif
