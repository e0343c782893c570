op: RmsNorm
description: Divides each row by its root mean square, and scales each column.
inputs: [x, gamma]
outputs: [y]
attrs:
  epsilon: {type: float, default: 1.0e-06}
signatures:
  - {x: [float16, float32, bfloat16], gamma: x, y: x}
require:
  - gamma.shape == x.shape[-1:], "gamma has one value for each column"
compute: |
  wide = widen(x)
  y = cast(wide / sqrt(mean(wide * wide, axis=-1, keepdims=True) + epsilon) * widen(gamma), y.dtype)
chips: [ascend950, ascend910b]
