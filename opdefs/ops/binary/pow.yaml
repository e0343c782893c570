op: Pow
description: Each element of x1 raised to the element of x2.
origin: cann
inputs: [x1, x2]
outputs: [y]
unknown_shape_format: unset
signatures:
  - {x1: [bfloat16, float16, float32, uint8, int8, int16, int32], x2: x1, y: x1}
compute: y = cast(widen(x1) ** widen(x2), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: pow_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, uint8, int8, int32]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, uint8, int8, int32]}
onnx: {op: Pow, opsets: 8-18}
tensorflow: Pow
