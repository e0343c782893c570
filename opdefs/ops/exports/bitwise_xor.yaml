op: BitwiseXor
description: The bits that are set in exactly one of x1 and x2.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [int8, int16, uint8, uint16, int32, uint32, int64, uint64], x2: x1, y: x1}
compute: y = x1 ^ x2
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: bitwise_xor_apt}}
  ascend910b: &ascend910b
    only: {x1: [int16, uint16, int32, int64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [int16, uint16, int32]}
onnx: {op: BitwiseXor, opsets: 18}
