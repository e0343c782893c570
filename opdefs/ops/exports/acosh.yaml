op: Acosh
description: The inverse hyperbolic cosine of each element; NaN below 1.
origin: cann
inputs:
  - {name: x, dtype: [float32, float16, bfloat16], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
compute: y = cast(arccosh(widen(x)), y.dtype)
chips:
  ascend950: {dynamic_format: false, precision_reduce: false, extend: {opFile.value: acosh_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Acosh, opsets: 8-18}
