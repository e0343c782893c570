op: Cosh
description: The hyperbolic cosine of each element.
origin: cann
inputs:
  - {name: x, dtype: [float32, float16, bfloat16], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
compute: y = cast(cosh(widen(x)), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: cosh_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Cosh, opsets: 8-18}
