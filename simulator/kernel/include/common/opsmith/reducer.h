// What a high-level reduction computes.
#pragma once
#include <stdint.h>

namespace opsmith {

enum class Reducer : uint8_t { SUM, MEAN, PRODUCT, MAX, MIN, ANY, ALL };

}  // namespace opsmith
