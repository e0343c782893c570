op: Invert
description: Each element with all of its bits flipped.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [int8, int16, int32, int64, uint8, uint16, uint32, uint64], y: x}
compute: y = ~x
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: invert_apt}
  ascend910b: &ascend910b
    only: {x: [int16, uint16]}
  ascend910_93: *ascend910b
  ascend310p: *ascend910b
onnx: {op: BitwiseNot, opsets: 18}
tensorflow: Invert
