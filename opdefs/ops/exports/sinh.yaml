op: Sinh
description: The hyperbolic sine of each element.
origin: cann
inputs:
  - {name: x, dtype: [float32, float16, bfloat16], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
compute: y = cast(sinh(widen(x)), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: sinh_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Sinh, opsets: 8-18}
