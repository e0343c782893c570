// A stand-in for Ascend C, written from its public reference. Calls go to opsmith's simulator.
#pragma once
#include "opsmith/compare.h"
#include "opsmith/copy.h"
#include "opsmith/elementwise.h"
#include "opsmith/high_level.h"
#include "opsmith/keywords.h"
#include "opsmith/pipe.h"
#include "opsmith/rearrange.h"
#include "opsmith/reduce.h"
#include "opsmith/scalar.h"
#include "opsmith/sort.h"
#include "opsmith/system.h"

__opsmith_host_structs__
