op: Atanh
description: The inverse hyperbolic tangent of each element; NaN outside -1 to 1.
origin: cann
inputs:
  - {name: x, dtype: [float32, float16, bfloat16], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
compute: y = cast(arctanh(widen(x)), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: atanh_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Atanh, opsets: 8-18}
