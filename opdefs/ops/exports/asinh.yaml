op: Asinh
description: The inverse hyperbolic sine of each element.
origin: cann
inputs:
  - {name: x, dtype: [float32, float16, bfloat16], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
compute: y = cast(arcsinh(widen(x)), y.dtype)
chips:
  ascend950: {dynamic_format: false, precision_reduce: false, extend: {opFile.value: asinh_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Asinh, opsets: 8-18}
