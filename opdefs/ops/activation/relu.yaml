op: Relu
description: Each element, or zero where it is negative.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32, int8, int32, int64], y: x}
compute: y = maximum(x, 0)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: relu_apt}
  ascend910b: &ascend910b
    signatures:
      - {x: [bfloat16, float16, float32, int8, uint8, int32, int64], y: x}
  ascend910_93: *ascend910b
  ascend310p:
    signatures:
      - {x: [float16, float32, int8, uint8, int32, int64], y: x}
onnx: {op: Relu, opsets: 8-18}
tensorflow: Relu
