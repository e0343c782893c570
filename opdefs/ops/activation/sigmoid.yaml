op: Sigmoid
description: The logistic function of each element.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [float16, bfloat16, float32], y: x}
compute: y = cast(1 / (1 + exp(-widen(x))), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: sigmoid_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Sigmoid, opsets: 8-18}
tensorflow: Sigmoid
