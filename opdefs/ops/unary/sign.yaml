op: Sign
description: 1 for a positive element, -1 for a negative one, and 0 for zero and NaN.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32, int32, int64, int8, int16, uint8, uint16, uint32, uint64],
     y: x}
compute: y = cast(x > 0, y.dtype) - cast(x < 0, y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: sign_apt}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, int32]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int32]}
onnx: {op: Sign, opsets: 8-18}
tensorflow: Sign
