op: LogicalAnd
description: True where both elements are true.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: bool, x2: bool, y: bool}
compute: y = logical_and(x1, x2)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: logical_and_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: {}
onnx: {op: And, opsets: 8-18}
tensorflow: LogicalAnd
