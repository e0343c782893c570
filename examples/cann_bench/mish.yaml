op: Mish
description: x times the tanh of its softplus.
inputs: [x]
outputs: [y]
signatures:
  - {x: [float16, float32, bfloat16], y: x}
compute: |
  wide = widen(x)
  y = cast(wide * tanh(log1p(exp(wide))), y.dtype)
chips: [ascend950, ascend910b]
