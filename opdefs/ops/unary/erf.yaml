op: Erf
description: The error function of each element.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: y = cast(erf(widen(x)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: erf_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: Erf, opsets: 8-18}
tensorflow: Erf
