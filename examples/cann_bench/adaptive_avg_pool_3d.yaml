op: AdaptiveAvgPool3D
description: Averages NCDHW volumes over windows that may overlap and differ in size.
inputs: [x]
outputs: [y]
attrs:
  output_size: list_int
signatures:
  - {x: [float16, float32, bfloat16], y: x}
require:
  - x.ndim == 5 and len(output_size) == 3, "x is NCDHW, and output_size is DHW"
compute: |
  d, h, w = x.shape[2], x.shape[3], x.shape[4]
  out_d, out_h, out_w = output_size[0], output_size[1], output_size[2]
  # On each axis, window i runs from floor(i * n / out) up to ceil((i + 1) * n / out).
  i = arange(out_d, dtype=int32)[:, None]
  j = arange(out_h, dtype=int32)[:, None]
  k = arange(out_w, dtype=int32)[:, None]
  at_d = i * d // out_d + arange((d - 1) // out_d + 2, dtype=int32)
  at_h = j * h // out_h + arange((h - 1) // out_h + 2, dtype=int32)
  at_w = k * w // out_w + arange((w - 1) // out_w + 2, dtype=int32)
  in_d, in_h, in_w = at_d * out_d < (i + 1) * d, at_h * out_h < (j + 1) * h, at_w * out_w < (k + 1) * w
  by_d = sum(where(in_d[..., None, None], take(widen(x), at_d, axis=2, mode="clip"), 0), axis=3)
  by_h = sum(where(in_h[..., None], take(by_d, at_h, axis=3, mode="clip"), 0), axis=4)
  by_w = sum(where(in_w, take(by_h, at_w, axis=4, mode="clip"), 0), axis=5)
  area = sum(float32(in_h), axis=1)[:, None] * sum(float32(in_w), axis=1)
  y = cast(by_w / (sum(float32(in_d), axis=1)[:, None, None] * area), y.dtype)
chips: [ascend950, ascend910b]
