op: Mul
description: The product of two tensors; for bool, their logical and.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: bfloat16, x2: [bfloat16, float32], y: x2}
  - {x1: float32, x2: bfloat16, y: float32}
  - {x1: float16, x2: [float16, float32], y: x2}
  - {x1: float32, x2: [float16, float32], y: float32}
  - {x1: [int32, uint8, int8, int64, int16, complex32, complex64, bool, float64], x2: x1, y: x1}
compute: y = cast(widen(x1) * widen(x2), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: mul_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int32, uint8, int8, int64, complex64, bool], x2: x1}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int32, uint8, int8, int64, bool], x2: x1}
onnx: {op: Mul, opsets: 8-18}
tensorflow: Mul
