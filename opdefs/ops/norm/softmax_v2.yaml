op: SoftmaxV2
description: Exponentials, scaled so that they sum to one over the axes.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  axes: {type: list_int, default: [-1]}
  half_to_float: {type: bool, default: false, of: y, selects: {true: float32}}
signatures:
  - {x: [float32, float16, bfloat16], y: x}
  - {x: float16, y: float32}
compute: |
  wide = widen(x)
  over = axes if len(axes) > 0 else [-1]
  weights = exp(wide - max(wide, axis=over, keepdims=True))
  y = cast(weights / sum(weights, axis=over, keepdims=True), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: softmax_v2_apt}
  ascend910b: &ascend910b
    only: {y: x}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float32, float16], y: x}
tensorflow: Softmax
