op: ForeachNorm
description: The p-norm of each member of a list, where p is `scalar`.
inputs:
  - {name: x, dtype: [float16, float32, bfloat16], kind: dynamic}
outputs:
  - {name: y, dtype: x, kind: dynamic}
attrs:
  scalar: float
compute: |
  size = abs(widen(x))
  norm = (
      max(size) if scalar == inf
      else min(size) if scalar == -inf
      else sum(float32(size != 0)) if scalar == 0
      else sum(size) if scalar == 1
      else sqrt(sum(size * size)) if scalar == 2
      else sum(size ** scalar) ** (1 / scalar)
  )
  y = cast(norm, y.dtype)
chips: [ascend950, ascend910b]
