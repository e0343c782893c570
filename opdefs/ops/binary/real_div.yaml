op: RealDiv
description: The quotient of two tensors. An integer quotient rounds toward zero.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32], x2: x1, y: x1}
  - {x1: [bool, int32], x2: x1, y: float32}
compute: |
  wide = widen(y.dtype)
  quotient = cast(cast(x1, wide) / cast(x2, wide), y.dtype)
  y = trunc_divide(x1, x2) if y.dtype.kind in ("int", "uint") else quotient
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: real_div_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [float16, float32, bool]}
onnx: {op: Div, opsets: 8-18}
tensorflow: RealDiv
