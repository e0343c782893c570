op: SwiGlu
description: The SiLU of one half of an axis, times the other half.
inputs: [input]
outputs: [output]
attrs:
  dim: {type: int, default: -1}
signatures:
  - {input: [float16, float32, bfloat16], output: input}
compute: |
  gate, value = split(widen(input), 2, axis=dim)
  output = cast(silu(gate) * value, output.dtype)
chips: [ascend950, ascend910b]
