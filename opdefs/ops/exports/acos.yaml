op: Acos
description: The inverse cosine of each element; NaN outside -1 to 1.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = cast(arccos(widen(x)), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: acos_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Acos, opsets: 8-18}
