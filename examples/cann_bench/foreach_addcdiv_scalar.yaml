op: ForeachAddcdivScalar
description: x1 + x2 / x3 * scalar, for each member of the lists.
inputs:
  - {name: x1, dtype: [float32, float16, bfloat16], kind: dynamic}
  - {name: x2, dtype: x1, kind: dynamic}
  - {name: x3, dtype: x1, kind: dynamic}
outputs:
  - {name: y, dtype: x1, kind: dynamic}
attrs:
  scalar: float
compute: y = cast(widen(x1) + widen(x2) / widen(x3) * scalar, y.dtype)
chips: [ascend950, ascend910b]
