op: Minimum
description: The smaller of each pair of elements; NaN if either is NaN.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, int64, int8, uint8], x2: x1, y: x1}
compute: y = minimum(x1, x2)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: minimum_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int32, int64, int8]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int32, int64, int8]}
tensorflow: Minimum
