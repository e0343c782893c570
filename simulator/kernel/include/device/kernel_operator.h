// What a kernel includes. entry.py puts the structs that the host declared in place of the marker.
#pragma once
#include "opsmith/ascendc.h"

#ifdef OPSMITH_IN_PROJECT
__opsmith_host_structs__
#endif
