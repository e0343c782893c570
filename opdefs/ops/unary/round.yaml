op: Round
description: Each element rounded to a number of decimal places, ties to even.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  decimals: {type: int, default: 0}
signatures:
  - {x: [float16, bfloat16, float32, int32], y: x}
require:
  - abs(decimals) <= 308, "decimals is between -308 and 308"
compute: |
  unit = 10.0 ** abs(decimals)
  coarse = rint(widen(x) / unit) * unit
  fine = rint(widen(x)) if decimals == 0 else rint(widen(x) * unit) / unit
  # An integer that rounds past the top of its range becomes the lowest value.
  nearest = round(cast(x, int64), decimals)
  in_range = where(nearest > x.dtype.max, x.dtype.min, nearest)
  integer = convert(in_range, y.dtype, saturate=True) if decimals < 0 else x
  y = cast(coarse if decimals < 0 else fine, y.dtype) if x.dtype.kind == "float" else integer
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: round_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32, int32]}
onnx: {op: Round, opsets: 8-18}
tensorflow: Round
