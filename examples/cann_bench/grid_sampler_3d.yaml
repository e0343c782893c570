op: GridSampler3D
description: Samples a volume at points that run from -1 to 1 and are ordered width, height, depth.
inputs: [x, grid]
outputs: [y]
attrs:
  interpolation_mode: {type: str, default: bilinear}
  padding_mode: {type: str, default: zeros}
  align_corners: {type: bool, default: false}
signatures:
  - {x: [float16, float32], grid: x, y: x}
require:
  - x.ndim == 5 and grid.ndim == 5 and grid.shape[-1] == 3, "x is NCDHW, and grid is NDHW3"
compute: |
  depth, height, width = x.shape[2], x.shape[3], x.shape[4]
  size = array([width, height, depth], float32)
  unit = reshape(widen(grid), [len(grid), -1, 1, 3]) + 1
  place = unit / 2 * (size - 1) if align_corners else (unit * size - 1) / 2
  edge = 0.0 if align_corners else -0.5
  span = maximum(size - 1, 1) if align_corners else size
  folded = abs(place - edge) % (2 * span)
  mirrored = minimum(folded, 2 * span - folded) + edge
  moved = mirrored if padding_mode == "reflection" else place
  point = place if padding_mode == "zeros" else clip(moved, 0, size - 1)
  nearest = interpolation_mode == "nearest"
  corners = float32(arange(8)[:, None] // array([1, 2, 4], int64) % 2)
  taps = rint(point) if nearest else floor(point) + corners
  weights = prod(ones_like(taps) if nearest else 1 - abs(point - taps), axis=-1)
  inside = all((taps >= 0) & (taps < size), axis=-1)
  steps = array([1, width, width * height], int32)
  flat = where(inside, sum(int32(taps) * steps, axis=-1), 0)
  values = take(reshape(widen(x), x.shape[:2] + [-1]), flat, axis=2, batch_dims=1)
  total = sum(where(inside[:, None], values * weights[:, None], 0), axis=-1)
  y = cast(reshape(total, x.shape[:2] + grid.shape[1:4]), y.dtype)
chips: [ascend950, ascend910b]
