op: DequantBias
description: >-
  Scales the int32 sums of a matrix product by column and by row. An integer bias is added before
  that, and any other after.
origin: cann
inputs:
  - x
  - weight_scale
  - {name: activate_scale, dtype: float32, kind: optional}
  - {name: bias, kind: optional}
outputs: [y]
attrs:
  output_dtype: {type: dtype, of: y}
signatures:
  - {x: int32, weight_scale: bfloat16, bias: [bfloat16, float16, float32, int32], y: bfloat16}
  - {x: int32, weight_scale: float32, bias: [bfloat16, float16, float32, int32], y: float16}
require:
  - x.ndim == 2, "x is a matrix"
  - weight_scale.shape == x.shape[1:], "weight_scale has one value for each column"
  - activate_scale.shape == x.shape[:1], "activate_scale has one value for each row"
  - bias.shape == x.shape[1:], "bias has one value for each column"
compute: |
  sums = x + bias if present(bias) and bias.dtype == int32 else x
  by_column = float32(sums) * widen(weight_scale)
  scaled = by_column * activate_scale[:, None] if present(activate_scale) else by_column
  y = cast(scaled + widen(bias) if present(bias) and bias.dtype != int32 else scaled, y.dtype)
chips:
  ascend950:
    dynamic_format: unset
    precision_reduce: unset
    extend: {opFile.value: dequant_bias_apt}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {bias: [float16, float32, int32], y: float16}
  kirinx90: *kirin9030
