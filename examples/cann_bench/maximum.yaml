op: Maximum
description: The larger of two elements, with broadcasting.
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [float16, float32, bfloat16, int32, int64, int8], x2: x1, y: x1}
compute: y = maximum(x1, x2)
chips: [ascend950, ascend910b]
