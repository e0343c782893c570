op: Expm1
description: exp(x) - 1, accurate near zero.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = cast(expm1(widen(x)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: expm1_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
tensorflow: Expm1
