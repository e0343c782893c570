op: Gelu
description: The Gaussian error linear unit, exact or by tanh.
inputs: [x]
outputs: [y]
attrs:
  approximate: {type: str, default: none}
signatures:
  - {x: [float16, float32, bfloat16], y: x}
compute: y = gelu(x, approximate)
chips: [ascend950, ascend910b]
