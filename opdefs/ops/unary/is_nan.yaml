op: IsNan
description: True where the element is NaN.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32], y: bool}
compute: y = isnan(x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: is_nan_apt}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's README, which does not list them by chip
  ascend910_93: *ascend910b
onnx: {op: IsNaN, opsets: 9-18}
