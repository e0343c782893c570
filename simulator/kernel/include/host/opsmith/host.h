// A stand-in for CANN's host headers, written from their public reference. Each of them leads here.
#pragma once
#include "opsmith/contexts.h"
#include "opsmith/logging.h"
#include "opsmith/platform.h"
#include "opsmith/registration.h"
#include "opsmith/tiling_data.h"
#include "opsmith/tiling_templates.h"
#include "opsmith/utilities.h"
