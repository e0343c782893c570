op: Sqrt
description: The square root of each element.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [float16, bfloat16, float32], y: x}
compute: y = cast(sqrt(widen(x)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: sqrt_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Sqrt, opsets: 8-18}
tensorflow: Sqrt
