op: Axpy
description: x1 + alpha * x2, as one fused step. Integers are computed in float32, then truncated.
origin: cann
inputs: [x1, x2]
outputs: [y]
attrs:
  alpha: {type: float}
signatures:
  - {x1: [bfloat16, float16, float32, int32], x2: x1, y: x1}
compute: |
  integer = x1.dtype.kind in ("int", "uint")
  wide = float32 if integer else widen(x1.dtype)
  total = fma(cast(x2, wide), alpha, cast(x1, wide))
  y = convert(total, y.dtype, saturate=True) if integer else cast(total, y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: axpy_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [float16, float32, int32]}
