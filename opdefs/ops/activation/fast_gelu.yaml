op: FastGelu
description: The Gaussian error linear unit, approximated as x * sigmoid(1.702 * x).
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: |
  wide = widen(x)
  y = cast(wide / (1 + exp(wide * -1.702)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: fast_gelu_apt}
  ascend910b: {}
  ascend910_93: {}
onnx:
  - {op: NPUFastGelu, opsets: 11-18}
  - {op: NPUFastGelu, opsets: 1, domain: npu}
tensorflow: FastGelu
