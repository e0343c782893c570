op: Dilation2D
description: >-
  Greyscale dilation of NHWC images, which is the largest of image plus filter in each window.
inputs: [x, filter]
outputs: [y]
attrs:
  strides: list_int
  rates: list_int
  padding_mode: {type: str, default: SAME}
  pads: {type: list_int, default: [0, 0, 0, 0]}
  ceil_mode: {type: bool, default: false}
  data_format: {type: str, default: NHWC}
signatures:
  - {x: float16, filter: float16, y: float16}
require:
  - data_format == "NHWC", "only NHWC is written out"
  - padding_mode in ("SAME", "VALID"), "padding_mode is SAME or VALID"
compute: |
  kernel, steps, gaps = filter.shape[:2], strides[1:3], rates[1:3]
  edges = same_pads(x.shape[1:3], kernel, steps, gaps) if padding_mode == "SAME" else [0] * 4
  padded = pad(widen(x), edges, constant_values=-inf, axis=[1, 2])
  rows = arange(0, padded.shape[1] - (kernel[0] - 1) * gaps[0], steps[0])
  columns = arange(0, padded.shape[2] - (kernel[1] - 1) * gaps[1], steps[1])
  by_row = take(padded, arange(kernel[0])[:, None] * gaps[0] + rows, axis=1)
  windows = take(by_row, arange(kernel[1])[:, None] * gaps[1] + columns, axis=3)
  y = cast(max(windows + widen(filter)[:, None, :, None], axis=[1, 3]), y.dtype)
chips: [ascend950, ascend910b]
