op: LogicalNot
description: True where the element is false.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: bool, y: bool}
compute: y = logical_not(x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: logical_not_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: {}
onnx: {op: Not, opsets: 8-18}
tensorflow: LogicalNot
