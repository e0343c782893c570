op: Transpose
description: Permutes the axes.
inputs: [x]
outputs: [y]
attrs:
  perm: list_int
signatures:
  - {x: [float16, float32, bfloat16, int32, int64, int16, int8], y: x}
compute: y = transpose(x, perm)
chips: [ascend950, ascend910b]
