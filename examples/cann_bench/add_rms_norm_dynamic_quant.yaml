op: AddRmsNormDynamicQuant
description: Adds two tensors, normalises the rows of the sum, and quantises each to int8.
inputs: [x1, x2, gamma]
outputs: [y, xOut, scaleOut]
attrs:
  epsilon: {type: float, default: 1.0e-06}
signatures:
  - {x1: [float16, bfloat16], x2: x1, gamma: x1, y: int8, xOut: x1, scaleOut: float32}
compute: |
  total = widen(x1) + widen(x2)
  normed = total / sqrt(mean(total * total, axis=-1, keepdims=True) + epsilon) * widen(gamma)
  scaleOut = maximum(max(abs(normed), axis=-1), 1e-12) / 127
  y = cast(clip(rint(normed / scaleOut[..., None]), -128, 127), int8)
  xOut = cast(total, xOut.dtype)
chips: [ascend950, ascend910b]
