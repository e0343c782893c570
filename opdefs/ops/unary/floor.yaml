op: Floor
description: Each element rounded down to a whole number.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = floor(x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: floor_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Floor, opsets: 8-18}
tensorflow: Floor
