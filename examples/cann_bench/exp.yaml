op: Exp
description: e, or a positive base, to the power of x * scale + shift.
inputs: [x]
outputs: [y]
attrs:
  base: {type: float, default: -1.0}
  scale: {type: float, default: 1.0}
  shift: {type: float, default: 0.0}
signatures:
  - {x: [float16, float32, bfloat16], y: x}
compute: |
  t = widen(x) * scale + shift
  y = cast(exp(t * log(base) if base > 0 else t), y.dtype)
chips: [ascend950, ascend910b]
