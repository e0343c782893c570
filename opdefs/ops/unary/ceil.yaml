op: Ceil
description: Each element rounded up to a whole number.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = ceil(x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: ceil_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Ceil, opsets: 8-18}
tensorflow: Ceil
