op: FloorDiv
description: The quotient of two tensors, rounded down to a whole number.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, uint8, int8, int64], x2: x1, y: x1}
compute: y = cast(floor(widen(x1) / widen(x2)), y.dtype) if x1.dtype.kind == "float" else x1 // x2
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: floor_div_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [float16, float32, int32, uint8, int8]}
tensorflow: FloorDiv
