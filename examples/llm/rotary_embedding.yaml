op: RotaryEmbedding
description: Turns each pair of elements, half a head apart, by its position's angle.
inputs:
  - {name: x, dtype: [float16, bfloat16, float32]}
  - {name: cos, dtype: x}
  - {name: sin, dtype: x}
outputs:
  - {name: y, dtype: x}
require:
  - x.shape[-1] % 2 == 0, "a head has two halves"
compute: |
  first, second = split(widen(x), 2, axis=-1)
  turned = concat([-second, first], axis=-1)
  y = cast(widen(x) * widen(cos) + turned * widen(sin), y.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend310p: {only: {x: [float16, float32]}}
