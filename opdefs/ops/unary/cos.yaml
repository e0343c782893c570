op: Cos
description: The cosine of each element.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = cast(cos(widen(x)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: cos_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Cos, opsets: 8-18}
tensorflow: Cos
