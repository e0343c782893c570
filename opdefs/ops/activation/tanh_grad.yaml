op: TanhGrad
description: The gradient of Tanh, from its output y and the incoming gradient dy.
origin: cann
inputs: [y, dy]
outputs: [z]
signatures:
  - {y: [float16, float32, bfloat16], dy: y, z: y}
  - {y: float16, dy: [float32, bfloat16], z: float32}
  - {y: float32, dy: [float16, bfloat16], z: float32}
  - {y: bfloat16, dy: [float16, float32], z: float32}
compute: |
  wide = widen(y)
  z = cast(fma(-wide, wide, 1) * widen(dy), z.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: tanh_grad_apt}
  ascend910b: &ascend910b
    only: {dy: y}
  ascend910_93: *ascend910b
  ascend310p:
    only: {y: [float16, float32], dy: y}
tensorflow: TanhGrad
