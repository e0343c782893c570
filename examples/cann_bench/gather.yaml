op: Gather
description: Picks elements along one axis. On the others, index may be shorter than x.
inputs:
  - {name: x, dtype: [float16, float32, bfloat16, int32, int64, int8, float16, float32, bfloat16]}
  - {name: index, dtype: [int32, int64, int32, int32, int64, int32, int64, int32, int64]}
outputs:
  - {name: y, dtype: x}
attrs:
  dim: {type: int, default: 0}
compute: |
  axis = dim % x.ndim
  stop = index.shape[:axis] + [x.shape[axis]] + index.shape[axis + 1:]
  y = take_along_axis(slice(x, [0] * x.ndim, size=stop), index, axis)
chips: [ascend950, ascend910b]
