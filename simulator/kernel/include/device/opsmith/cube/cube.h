// The cube's basic calls. The Matmul object is in matmul.h, which a kernel includes itself.
#pragma once
#include "opsmith/cube/enhanced_copy.h"
#include "opsmith/cube/fixpipe.h"
#include "opsmith/cube/loads.h"
#include "opsmith/cube/mmad.h"
#include "opsmith/cube/windows.h"

#if OPSMITH_ARCH_3510
#include "opsmith/cube/bit_mode.h"
#endif
