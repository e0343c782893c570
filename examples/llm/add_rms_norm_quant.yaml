op: AddRmsNormQuant
description: Adds a residual, normalises each row, and quantises it to int8 with a scale of its own.
inputs:
  - {name: x, dtype: [float16, bfloat16, float32]}
  - {name: residual, dtype: x}
  - {name: gamma, dtype: x}
outputs:
  - {name: y, dtype: int8}
  - {name: added, dtype: x}
  - {name: scale, dtype: float32}
attrs:
  epsilon: {type: float, default: 1e-6}
require:
  - residual.shape == x.shape, "residual has the shape of x"
  - gamma.shape == x.shape[-1:], "gamma has one value for each column"
compute: |
  total = widen(x) + widen(residual)
  rms = sqrt(mean(total * total, axis=-1, keepdims=True) + epsilon)
  normed = total / rms * widen(gamma)
  step = maximum(max(abs(normed), axis=-1, keepdims=True), 1e-12) / 127
  y = convert(normed / step, int8, "rint", saturate=True)
  added = cast(total, x.dtype)
  scale = squeeze(step, axis=-1)
chips:
  ascend950: {}
  ascend910b: {}
  ascend310p: {only: {x: [float16, float32]}}
