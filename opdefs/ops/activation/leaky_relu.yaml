op: LeakyRelu
description: Each element, scaled by a slope where it is negative.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  negative_slope: {type: float, default: 0.0}
unknown_shape_format: unset
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: |
  wide = widen(x)
  y = cast(where(wide > 0, wide, wide * negative_slope), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: leaky_relu_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
onnx: {op: LeakyRelu, opsets: 8-18, attrs: {alpha: negative_slope}, defaults: {alpha: 0.01}}
tensorflow: {op: LeakyRelu, attrs: {alpha: negative_slope}}
