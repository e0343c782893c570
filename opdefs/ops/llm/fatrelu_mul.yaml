op: FatreluMul
description: >-
  Halves the last axis, zeroes the first half where it is not above a threshold, and multiplies it
  by the second.
origin: cann
inputs:
  - {name: input, auto_contiguous: true}
  - {name: threshold, auto_contiguous: true}
outputs:
  - {name: output, auto_contiguous: true}
signatures:
  - {input: [bfloat16, float16, float32], threshold: input, output: input}
require:
  - input.shape[-1] % 2 == 0, "input has an even last axis"
  - threshold.size == 1, "threshold has one value"
compute: |
  gate, linear = split(widen(input), 2, axis=-1)
  output = cast(where(gate > reshape(widen(threshold), []), gate, 0) * linear, output.dtype)
chips:
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {input: [float16, float32]}
  kirinx90: *kirin9030
