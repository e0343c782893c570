op: Maximum
description: The larger of each pair of elements; NaN if either is NaN.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, int64, int8, uint8], x2: x1, y: x1}
compute: y = maximum(x1, x2)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: maximum_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int32, int64, int8]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int32, int64, int8]}
tensorflow: Maximum
