op: Log1p
description: log(1 + x), accurate near zero.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = cast(log1p(widen(x)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: log1p_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
tensorflow: Log1p
