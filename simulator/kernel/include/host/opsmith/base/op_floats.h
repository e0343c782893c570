// The 16-bit floats, under the names that aclnn's headers give them.
#pragma once
#include "opsmith/base/floats.h"

namespace op {
using Ops::Base::bfloat16;
using Ops::Base::fp16_t;
}  // namespace op
