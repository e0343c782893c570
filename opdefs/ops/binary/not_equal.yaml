op: NotEqual
description: True where x1 differs from x2.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int8, uint8, int32, int64, uint64, bool], x2: x1, y: bool}
compute: y = x1 != x2
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: not_equal_apt}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int8, uint8, int32, int64, bool]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int8, uint8, int32, int64, bool]}
tensorflow: NotEqual
