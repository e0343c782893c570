op: Square
description: Each element times itself.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32, int32, int64], y: x}
compute: |
  wide = widen(x)
  y = cast(wide * wide, y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: square_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32, int32]}
tensorflow: Square
