op: Tan
description: The tangent of each element.
origin: cann
inputs:
  - {name: x, dtype: [float16, float32, bfloat16, int32], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
compute: y = cast(tan(widen(x) if x.dtype.kind == "float" else cast(x, float32)), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: tan_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32, int32]}
onnx: {op: Tan, opsets: 8-18}
