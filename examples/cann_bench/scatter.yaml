op: Scatter
description: >-
  Writes updates into a copy of data along one axis, or combines them with what is there.
inputs:
  - {name: data, dtype: [float16, float32, bfloat16, float32, int32, bfloat16, float16, int64]}
  - {name: indices, dtype: [int32, int32, int64, int64, int32, int32, int64, int64]}
  - {name: updates, dtype: data}
outputs:
  - {name: y, dtype: data}
attrs:
  dim: int
  reduce: {type: str, default: null}
compute: |
  how = (
      "none" if reduce is None or reduce == "update"
      else "mul" if reduce == "multiply"
      else "max" if reduce == "amax"
      else "min" if reduce == "amin"
      else "add"
  )
  y = cast(put_along_axis(widen(data), indices, widen(updates), dim, how), y.dtype)
chips: [ascend950, ascend910b]
