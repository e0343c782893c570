op: LogicalOr
description: True where either element is non-zero.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bool, int8, uint8, int16, int32, int64, float16, bfloat16, float32], x2: x1, y: bool}
compute: y = logical_or(x1, x2)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: logical_or_apt}
  ascend910b: &ascend910b
    only: {x1: bool}
  ascend910_93: *ascend910b
  ascend310p: *ascend910b
onnx: {op: Or, opsets: 8-18}
tensorflow: LogicalOr
