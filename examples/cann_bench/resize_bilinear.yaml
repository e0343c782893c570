op: ResizeBilinear
description: Resizes NCHW images to output_size, or else by scale_factor.
inputs: [x]
outputs: [y]
attrs:
  output_size: {type: list_int, default: null}
  align_corners: {type: bool, default: false}
  scale_factor: {type: list_float, default: null}
signatures:
  - {x: [float16, float32, bfloat16], y: x}
require:
  - x.ndim == 4, "x is NCHW"
compute: |
  h, w = x.shape[2], x.shape[3]
  factor = [1.0, 1.0] if scale_factor is None else scale_factor
  span_h = h * factor[0] if output_size is None else float(output_size[0])
  span_w = w * factor[1] if output_size is None else float(output_size[1])
  out_h, out_w = int(span_h), int(span_w)
  # A source position is a fraction of whole numbers, so its remainder is exact.
  i, j = arange(out_h, dtype=float32), arange(out_w, dtype=float32)
  top_i = i * (h - 1) if align_corners else maximum((2 * i + 1) * h - span_h, 0)
  top_j = j * (w - 1) if align_corners else maximum((2 * j + 1) * w - span_w, 0)
  unit_i = float(max(out_h - 1, 1)) if align_corners else 2 * span_h
  unit_j = float(max(out_w - 1, 1)) if align_corners else 2 * span_w
  row, column = floor(top_i / unit_i), floor(top_j / unit_j)
  down = ((top_i - row * unit_i) / unit_i)[:, None]
  right = (top_j - column * unit_j) / unit_j
  next_row = minimum(int32(row) + int(out_h != h), h - 1)
  next_column = minimum(int32(column) + int(out_w != w), w - 1)
  wide = widen(x)
  across = take(wide, int32(column), axis=3) * (1 - right) + take(wide, next_column, axis=3) * right
  both = take(across, int32(row), axis=2) * (1 - down) + take(across, next_row, axis=2) * down
  y = cast(both, y.dtype)
chips: [ascend950, ascend910b]
