op: SelectV2
description: x1 where the condition holds, and x2 elsewhere.
origin: cann
inputs: [condition, x1, x2]
outputs: [y]
signatures:
  - {condition: bool, x1: [bfloat16, float16, float32, int32, int8, uint8, int64], x2: x1, y: x1}
compute: y = where(condition, x1, x2)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: select_v2_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [float16, float32, int32, int8, uint8, int64]}
onnx: {op: Where, opsets: 8-18}
