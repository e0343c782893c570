op: Int8Matmul
description: A product of int8 matrices, with a scale for each token and one for each channel.
inputs:
  - {name: x, dtype: int8}
  - {name: weight, dtype: int8, format: [ND, ND, FRACTAL_NZ, FRACTAL_NZ]}
  - {name: token_scale, dtype: float32}
  - {name: channel_scale, dtype: float32}
  - {name: bias, dtype: y, kind: optional}
outputs:
  - {name: y, dtype: [float16, bfloat16, float16, bfloat16]}
compute: |
  sums = int32(x) @ int32(weight)
  scaled = float32(sums) * token_scale[..., None] * channel_scale
  y = cast(scaled + widen(bias) if present(bias) else scaled, y.dtype)
chips: [ascend950, ascend910b]
