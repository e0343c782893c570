op: GatedSilu
description: SwiGLU. The first half of the last axis gates the second.
inputs:
  - {name: x, dtype: [float16, bfloat16, float32]}
outputs:
  - {name: y, dtype: x}
require:
  - x.shape[-1] % 2 == 0, "the last axis has two halves"
compute: |
  gate, up = split(widen(x), 2, axis=-1)
  y = cast(silu(gate) * up, y.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend310p: {only: {x: [float16, float32]}}
