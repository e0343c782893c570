// The register API. Many of its calls have an older name, so their headers are read once for each.
#pragma once
#include "opsmith/reg/built_ins.h"
#include "opsmith/reg/calls.h"
#include "opsmith/reg/function.h"
#include "opsmith/reg/masks.h"
#include "opsmith/reg/reductions.h"

#define OPSMITH_SPELT(current, older) current
#include "opsmith/reg/memory_calls.h"
#include "opsmith/reg/renamed_calls.h"
#undef OPSMITH_SPELT

#define OPSMITH_SPELT(current, older) older
#include "opsmith/reg/memory_calls.h"
#include "opsmith/reg/renamed_calls.h"
#undef OPSMITH_SPELT
