op: Adds
description: A tensor plus a constant. Integers are added in float32, then truncated.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
outputs:
  - {name: y, auto_contiguous: true}
attrs:
  value: {type: float}
signatures:
  - {x: [float16, float32, bfloat16, int16, int32, int64], y: x}
compute: |
  integer = x.dtype.kind in ("int", "uint")
  total = (cast(x, float32) if integer else widen(x)) + value
  y = convert(total, y.dtype, saturate=y.dtype != int16) if integer else cast(total, y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: adds_apt}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's README, which does not list them by chip
  ascend910_93: *ascend910b
