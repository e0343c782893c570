op: DepthwiseConv2D
description: Convolves each channel of NCHW images with a filter of its own, and adds a bias.
inputs: [x, weight, bias]
outputs: [y]
attrs:
  kernelSize: list_int
  stride: list_int
  padding: list_int
  dilation: list_int
  groups: int
signatures:
  - {x: [float16, float32, bfloat16], weight: x, bias: x, y: x}
require:
  - weight.shape[1:] == kernelSize, "kernelSize is the size of each filter"
compute: |
  pads = [padding[0], padding[0], padding[1], padding[1]]
  sums = conv(widen(x), widen(weight)[:, None], stride, pads, dilation, groups)
  y = cast(sums + widen(bias)[:, None, None], y.dtype)
chips: [ascend950, ascend910b]
