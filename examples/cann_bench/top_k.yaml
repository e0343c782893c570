op: TopK
description: The k largest or smallest values along an axis, in order, with their places.
inputs: [x]
outputs: [y, idx]
attrs:
  k: int
  dim: int
  largest: {type: bool, default: true}
signatures:
  - {x: [float16, int8, bfloat16, int32, int64, float32, uint8], y: x, idx: int64}
compute: y, idx = topk(x, k, dim, largest)
chips: [ascend950, ascend910b]
