op: QuantizedPixelWiseMul
origin: opsmith
description: >-
  PixelWiseMul for Arm's quantised types, in which q stands for (q - offset) * its scale. uint8 is
  QASYMM8, int8 is QASYMM8_SIGNED and int16 is QSYMM16. An int32 result is the raw product.
inputs: [x1, x2]
outputs: [y]
attrs:
  dst_type: {type: dtype, of: y}
  scale: {type: float, default: 1, description: "1/255, or 1/2^n for n from 0 to 15."}
  convert_policy:
    type: str
    default: saturate
    choices: [wrap, saturate]
    description: Only saturate is legal.
  rounding_policy:
    type: str
    default: to_zero
    choices: [to_zero, to_nearest_up, to_nearest_even]
    description: Must suit scale, but the result is always rounded half away from zero.
  x1_scale: {type: float, default: 1}
  x1_offset: {type: int, default: 0}
  x2_scale: {type: float, default: 1}
  x2_offset: {type: int, default: 0}
  y_scale: {type: float, default: 1}
  y_offset: {type: int, default: 0}
signatures:
  - {x1: [uint8, int8, int16], x2: x1, y: x1}
  - {x1: int16, x2: int16, y: int32}
require:
  - convert_policy == "saturate", "quantised inputs forbid convert_policy wrap; use saturate"
  - abs(scale - 1 / 255) < 1e-5 or (2 ** -15 <= scale <= 1 and scale == 2 ** round(log2(scale))),
    "scale is 1/255, or 1/2^n for n from 0 to 15"
  - abs(scale - 1 / 255) >= 1e-5 or rounding_policy != "to_zero",
    "scale 1/255 needs rounding_policy to_nearest_up or to_nearest_even"
  - abs(scale - 1 / 255) < 1e-5 or rounding_policy == "to_zero",
    "a scale of 1/2^n needs rounding_policy to_zero"
  - scale == 1 or y.dtype != int32, "an int32 result is the raw product, so scale must be 1"
  - x1.dtype != int16 or x1_offset == x2_offset == y_offset == 0,
    "int16 is quantised symmetrically, so every offset must be 0"
  - min(x1_scale, min(x2_scale, y_scale)) > 0, "x1_scale, x2_scale and y_scale must be positive"
compute: |
  real1 = convert(convert(x1, int32) - x1_offset, float32) * x1_scale
  real2 = convert(convert(x2, int32) - x2_offset, float32) * x2_scale
  steps = real1 * real2 * scale / y_scale
  shifted = convert(convert(steps, int32, "round", saturate=True), int64) + y_offset
  raw = convert(x1, int32) * convert(x2, int32)
  y = raw if y.dtype == int32 else convert(shifted, y.dtype, saturate=True)
chips: [ascend950]
