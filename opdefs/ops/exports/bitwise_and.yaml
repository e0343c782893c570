op: BitwiseAnd
description: The bits that are set in both of x1 and x2.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [int16, uint16, int32, int64], x2: x1, y: x1}
compute: y = x1 & x2
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: bitwise_and_apt}}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [int16, uint16, int32]}
onnx: {op: BitwiseAnd, opsets: 18}
