op: SiluGrad
description: The gradient of SiLU's input, from that of its result.
origin: cann
inputs: [dy, x]
outputs: [dx]
signatures:
  - {dy: [float16, bfloat16, float32], x: dy, dx: dy}
  - {dy: [float16, bfloat16, float32], x: [float16, bfloat16, float32], dx: float32, where: dy != x}
compute: |
  share = sigmoid(widen(x))
  dx = cast(widen(dy) * (share * (1 + widen(x) * (1 - share))), dx.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: silu_grad_apt}
