op: Swish
description: x * sigmoid(scale * x), also known as SiLU.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  scale: {type: float, default: 1.0}
signatures:
  - {x: [float16, bfloat16, float32], y: x}
compute: |
  wide = widen(x)
  y = cast(wide * 0.5 if scale == 0 else wide / (1 + exp(wide * -scale)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: swish_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
