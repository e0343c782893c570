op: Neg
description: Each element with its sign reversed.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32, int32, int8, int64], y: x}
compute: y = -x
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: neg_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32, int32, int8]}
onnx: {op: Neg, opsets: 8-18}
tensorflow: Neg
