op: Cummin
description: The running minimum along an axis, and the last place so far that has it.
inputs: [input]
outputs: [values, indices]
attrs:
  dim: int
signatures:
  - {input: [float16, float32, int32, bfloat16], values: input, indices: int64}
compute: |
  values = cummin(input, dim)
  after = input.ndim - 1 - dim % input.ndim
  places = reshape(arange(input.shape[dim], dtype=int32), [-1] + [1] * after)
  indices = int64(cummax(where((input == values) | isnan(input), places, 0), dim))
chips: [ascend950, ascend910b]
