op: Conv3DBackpropFilter
description: The gradient of a 3-D convolution with respect to its filter.
inputs: [x, grad]
outputs: [y]
attrs:
  strides: list_int
  pads: list_int
  dilations: list_int
  groups: {type: int, default: 1}
  filter_size: list_int
signatures:
  - {x: [float16, bfloat16], grad: x, y: x}
require:
  - filter_size[0] == grad.shape[1] and filter_size[1] * groups == x.shape[1],
    "filter_size fits the channels"
  - len(x) == len(grad), "x and grad have one batch size"
compute: |
  # It is itself a convolution, in which batch and channels, and strides and dilations, change places.
  grouped = reshape(widen(x), [len(x), groups, filter_size[1]] + x.shape[2:])
  images = reshape(swapaxes(grouped, 0, 2), [filter_size[1], -1] + x.shape[2:])
  sums = conv(images, swapaxes(widen(grad), 0, 1), dilations, pads, strides, groups)
  y = cast(slice(swapaxes(sums, 0, 1), [0] * 5, size=filter_size), y.dtype)
chips: [ascend950, ascend910b]
