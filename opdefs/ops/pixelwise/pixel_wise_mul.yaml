op: PixelWiseMul
origin: opsmith
description: >-
  x1 * x2 * scale with broadcasting, as the reference of Arm Compute Library's pixel-wise
  multiplication computes it.
inputs: [x1, x2]
outputs: [y]
attrs:
  dst_type: {type: dtype, of: y}
  scale: {type: float, default: 1, description: "1/255, or 1/2^n for n from 0 to 15."}
  convert_policy:
    type: str
    default: saturate
    choices: [wrap, saturate]
    description: What an integer result does when it overflows.
  rounding_policy:
    type: str
    default: to_zero
    choices: [to_zero, to_nearest_up, to_nearest_even]
    description: How an integer result is rounded. to_nearest_up is floor(x + 0.5).
signatures:
  - {x1: [uint8, int16, int32, float16, float32], x2: x1, y: x1}
  - {x1: uint8, x2: [uint8, int16], y: int16}
  - {x1: int16, x2: uint8, y: int16}
require:
  - abs(scale - 1 / 255) < 1e-5 or (2 ** -15 <= scale <= 1 and scale == 2 ** round(log2(scale))),
    "scale is 1/255, or 1/2^n for n from 0 to 15"
  - abs(scale - 1 / 255) >= 1e-5 or rounding_policy != "to_zero",
    "scale 1/255 needs rounding_policy to_nearest_up or to_nearest_even"
  - abs(scale - 1 / 255) < 1e-5 or rounding_policy == "to_zero",
    "a scale of 1/2^n needs rounding_policy to_zero"
  - abs(scale - 1 / 255) >= 1e-5 or y.dtype != int32,
    "int32 has no scale 1/255; use 1/2^n with rounding_policy to_zero"
compute: |
  is_float = y.dtype.kind == "float"
  working = float32 if is_float else int64
  product = convert(x1, working) * convert(x2, working)
  # Arm scales in float64, so an int32 product above 2^53 is rounded first, unless scale is 1.
  scaled = convert(product, float64) * convert(full([], scale, float32), float64)
  nearest = floor(scaled + 0.5) if rounding_policy == "to_nearest_up" else rint(scaled)
  rounded = convert(scaled if rounding_policy == "to_zero" else nearest, int64)
  integer = convert(product if scale == 1 else rounded, y.dtype, saturate=convert_policy == "saturate")
  y = convert(convert(scaled, float32), y.dtype) if is_float else integer
chips: [ascend950]
