op: Add
description: The sum of two tensors; for bool, their logical or.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, uint8, int8, int64, bool, complex32, complex64],
     x2: x1, y: x1}
  - {x1: float16, x2: float32, y: float32}
  - {x1: float32, x2: float16, y: float32}
  - {x1: bfloat16, x2: float32, y: float32}
  - {x1: float32, x2: bfloat16, y: float32}
compute: y = cast(widen(x1) + widen(x2), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: add_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int32, uint8, int8, int64, bool, complex64], x2: x1}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int32, uint8, int8, int64, bool], x2: x1}
onnx: {op: Add, opsets: 8-18}
tensorflow: Add
