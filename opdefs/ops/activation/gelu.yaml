op: Gelu
description: The Gaussian error linear unit, in its tanh approximation.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: |
  wide = widen(x)
  cubic = wide * wide * wide * 0.044715 + wide
  # (1 + tanh(t)) / 2 is 1 / (1 + exp(-2 t)), which does not cancel for negative t.
  y = cast(wide / (1 + exp(cubic * -sqrt(8 / pi))), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: gelu_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
tensorflow: Gelu
