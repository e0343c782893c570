op: Sub
description: The difference of two tensors; for bool, their exclusive or.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, uint8, int8, int64, bool, complex32, complex64],
     x2: x1, y: x1}
compute: y = x1 ^ x2 if x1.dtype.kind == "bool" else cast(widen(x1) - widen(x2), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: sub_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int32, uint8, int8, int64, bool, complex64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int32, uint8, int8, int64, bool]}
onnx: {op: Sub, opsets: 8-18}
tensorflow: Sub
