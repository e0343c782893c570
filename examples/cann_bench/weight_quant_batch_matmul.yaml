op: WeightQuantBatchMatmul
description: A matrix product with int8 weights, which are shifted and scaled to floats first.
inputs:
  - {name: x, dtype: [float16, bfloat16]}
  - {name: weight, dtype: int8}
  - {name: antiquantScale, dtype: x}
  - {name: antiquantOffset, dtype: x, kind: optional}
  - {name: bias, dtype: [float16, float32], kind: optional}
outputs:
  - {name: y, dtype: x}
compute: |
  shifted = float32(weight) + widen(antiquantOffset) if present(antiquantOffset) else float32(weight)
  sums = widen(x) @ (shifted * widen(antiquantScale))
  y = cast(sums + widen(bias) if present(bias) else sums, y.dtype)
chips: [ascend950, ascend910b]
