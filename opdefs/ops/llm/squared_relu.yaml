op: SquaredRelu
description: The square of each positive element, and zero for the others.
origin: cann
inputs:
  - {name: input, auto_contiguous: true}
outputs:
  - {name: output, auto_contiguous: true}
signatures:
  - {input: [bfloat16, float16, float32], output: input}
compute: output = cast(square(relu(widen(input))), output.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {input: [float16, float32]}
  kirinx90: *kirin9030
