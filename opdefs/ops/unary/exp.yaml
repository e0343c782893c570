op: Exp
description: The base raised to scale * x + shift; a base of -1 stands for e.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  base: {type: float, default: -1.0}
  scale: {type: float, default: 1.0}
  shift: {type: float, default: 0.0}
signatures:
  - {x: [bfloat16, float16, float32], y: x}
require:
  - base == -1 or base > 0, "base is positive, or -1 for e"
compute: |
  wide = widen(x)
  exponent = wide if scale == 1 and shift == 0 else wide * scale + shift
  y = cast(exp(exponent if base == -1 else exponent * log(base)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: exp_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Exp, opsets: 8-18}
tensorflow: Exp
