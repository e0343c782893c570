op: Softmax
description: The softmax along one axis.
inputs: [x]
outputs: [y]
attrs:
  dim: {type: int, default: -1}
signatures:
  - {x: [float16, float32, bfloat16], y: x}
compute: y = softmax(x, dim)
chips: [ascend950, ascend910b]
