op: SigmoidGrad
description: The gradient of Sigmoid, from its output y and the incoming gradient dy.
origin: cann
inputs: [y, dy]
outputs: [z]
signatures:
  - {y: [float16, bfloat16, float32], dy: y, z: y}
compute: |
  wide = widen(y)
  z = cast(widen(dy) * (1 - wide) * wide, z.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: sigmoid_grad_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {y: [float16, float32]}
tensorflow: SigmoidGrad
