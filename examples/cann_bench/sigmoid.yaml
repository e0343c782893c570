op: Sigmoid
description: The logistic function.
inputs: [x]
outputs: [y]
signatures:
  - {x: [float16, float32, bfloat16], y: x}
compute: y = sigmoid(x)
chips: [ascend950, ascend910b]
