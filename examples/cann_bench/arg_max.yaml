op: ArgMax
description: The place of the largest value along an axis.
inputs: [input]
outputs: [indices]
attrs:
  dim: int
  keepdim: {type: bool, default: false}
signatures:
  - {input: [float16, float32, bfloat16, int32, int64], indices: int64}
compute: indices = argmax(input, axis=dim, keepdims=keepdim)
chips: [ascend950, ascend910b]
