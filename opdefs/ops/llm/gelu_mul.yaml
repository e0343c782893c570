op: GeluMul
description: Halves the last axis, and multiplies the GELU of the first half by the second.
origin: cann
inputs:
  - {name: input, auto_contiguous: true}
outputs:
  - {name: output, auto_contiguous: true}
attrs:
  approximate: {type: str, default: none, choices: [none, tanh]}
signatures:
  - {input: [bfloat16, float16, float32], output: input}
require:
  - input.shape[-1] % 2 == 0, "input has an even last axis"
compute: |
  gate, linear = split(widen(input), 2, axis=-1)
  output = cast(gelu(gate, approximate) * linear, output.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {input: [float16, float32]}
  kirinx90: *kirin9030
