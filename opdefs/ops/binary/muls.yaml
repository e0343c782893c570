op: Muls
description: A tensor times a constant. Integers are multiplied in float32.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  value: {type: float}
signatures:
  - {x: [bfloat16, float16, float32, int32, int16, int64, complex32, complex64], y: x}
compute: |
  integer = x.dtype.kind in ("int", "uint")
  wide = convert(x, float32, rounding="round") if integer else widen(x)
  by_parts = complex(real(wide) * value, imag(wide) * value)
  product = by_parts if x.dtype.kind == "complex" else wide * value
  rounding = "round" if y.dtype == int64 else "trunc"
  whole = convert(product, y.dtype, rounding, saturate=y.dtype != int16)
  y = whole if integer else cast(product, y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: muls_apt}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's README, which does not list them by chip
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int32, int16, int64]}
    inferred: dtypes from the operator's README, which does not list them by chip
