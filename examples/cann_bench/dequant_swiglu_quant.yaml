op: DequantSwigluQuant
description: Scales integers to floats, applies SwiGLU, and quantises each row to int8.
inputs:
  - {name: x, dtype: [int32, float16, bfloat16]}
  - {name: weight_scale, dtype: float32, kind: optional}
  - {name: activation_scale, dtype: float32, kind: optional}
  - {name: quant_scale, dtype: float32, kind: optional}
outputs:
  - {name: y, dtype: int8}
  - {name: scale, dtype: float32}
attrs:
  activate_left: {type: bool, default: false}
compute: |
  by_column = float32(x) * weight_scale if present(weight_scale) else float32(x)
  real = by_column * activation_scale[..., None] if present(activation_scale) else by_column
  left, right = split(real, 2, axis=-1)
  gated = silu(left) * right if activate_left else silu(right) * left
  smooth = gated * quant_scale if present(quant_scale) else gated
  scale = maximum(max(abs(smooth), axis=-1) / 127, 1e-12)
  y = cast(clip(rint(smooth / scale[..., None]), -128, 127), int8)
chips: [ascend950, ascend910b]
