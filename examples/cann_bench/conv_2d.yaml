op: Conv2D
description: A convolution of NCHW images, plus a bias.
inputs: [x, filter, bias]
outputs: [y]
attrs:
  strides: list_int
  pads: list_int
  dilations: {type: list_int, default: [1, 1]}
signatures:
  - {x: [float16, float32, bfloat16], filter: x, bias: x, y: x}
compute: |
  sums = conv(widen(x), widen(filter), strides, pads, dilations)
  y = cast(sums + widen(bias)[:, None, None], y.dtype)
chips: [ascend950, ascend910b]
