op: ROIAlign
description: >-
  Averages bilinear samples in each bin of each box. A box is (image, x1, y1, x2, y2), within its
  image.
inputs: [x, boxes]
outputs: [y]
attrs:
  outputHeight: int
  outputWidth: int
  spatial_scale: float
  sampling_ratio: {type: int, default: -1}
  aligned: {type: bool, default: false}
signatures:
  - {x: [float16, float32], boxes: x, y: x}
require:
  - x.ndim == 4 and boxes.shape[1:] == [5], "x is NCHW, and boxes has five columns"
compute: |
  h, w = x.shape[2], x.shape[3]
  corners = reshape(widen(boxes)[:, 1:], [-1, 2, 2, 1, 1, 1]) * spatial_scale - (0.5 if aligned else 0.0)
  start, extent = corners[:, 0], corners[:, 1] - corners[:, 0]
  size = extent if aligned else maximum(extent, 1)
  bin_w, bin_h = size[:, 0] / outputWidth, size[:, 1] / outputHeight
  fixed = sampling_ratio > 0
  count_w = full_like(bin_w, sampling_ratio) if fixed else ceil(bin_w)
  count_h = full_like(bin_h, sampling_ratio) if fixed else ceil(bin_h)
  # Each of these has the axes box, bin, sample and neighbour.
  j = arange(sampling_ratio if fixed else w // outputWidth + 1, dtype=float32)[:, None]
  i = arange(sampling_ratio if fixed else h // outputHeight + 1, dtype=float32)[:, None]
  left = start[:, 0] + arange(outputWidth, dtype=float32)[:, None, None] * bin_w
  top = start[:, 1] + arange(outputHeight, dtype=float32)[:, None, None] * bin_h
  at_w, at_h = maximum(left + (j + 0.5) * (bin_w / count_w), 0), maximum(top + (i + 0.5) * (bin_h / count_h), 0)
  column, row = floor(at_w) + arange(2, dtype=float32), floor(at_h) + arange(2, dtype=float32)
  weights = (1 - abs(at_h - row))[..., None, None, None] * (1 - abs(at_w - column))[:, None, None, None]
  used = (i < count_h)[..., None, None, None] & (j < count_w)[:, None, None, None]
  line = int32(boxes[:, 0])[:, None, None, None] * h + int32(minimum(row, h - 1))
  flat = line[..., None, None, None] * w + int32(minimum(column, w - 1))[:, None, None, None]
  # With the channels last, each sample is a whole row.
  values = take(reshape(moveaxis(widen(x), 1, -1), [-1, x.shape[1]]), flat, axis=0, mode="clip")
  total = sum(where(used[..., None], values * weights[..., None], 0), axis=[2, 3, 5, 6])
  y = cast(moveaxis(total / maximum(count_h * count_w, 1), -1, 1), y.dtype)
chips: [ascend950, ascend910b]
