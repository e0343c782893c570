op: ClippedSwiglu
description: SwiGLU with both halves clipped, as in GPT-OSS. group_index counts the rows in use.
origin: cann
inputs:
  - x
  - {name: group_index, kind: optional}
outputs: [y]
attrs:
  dim: {type: int, default: -1}
  alpha: {type: float, default: 1.702}
  limit: {type: float, default: 7.0}
  bias: {type: float, default: 1.0}
  interleaved: {type: bool, default: true}
  clamp_mode: {type: int, default: 0, choices: [0, 1], version: 2}
signatures:
  - {x: [float16, float32, bfloat16], group_index: int64, y: x}
require:
  - -x.ndim <= dim < x.ndim, "dim is an axis of x"
  - x.shape[dim] % 2 == 0, "x has an even length along dim"
  - limit > 0, "limit is positive"
  - group_index.ndim == 1, "group_index is a list of counts"
compute: |
  # A row is all of dim and the axes after it.
  axis = dim % x.ndim
  rows, half = prod(x.shape[:axis]), prod(x.shape[axis:]) // 2
  flat = reshape(widen(x), [rows, 2 * half])
  step = 2 if interleaved else 1
  gate = flat[:, : half * step : step]
  linear = clip(flat[:, (1 if interleaved else half) :: step], -limit, limit)

  capped = minimum(gate, limit)
  clipped_first = capped / (1 + exp(capped * -alpha)) * (linear + bias)
  gated = clipped_first if clamp_mode == 0 else minimum(silu(gate), limit) * linear
  is_used = arange(rows)[:, None] < sum(group_index)
  kept = where(is_used, gated, 0) if present(group_index) else gated
  y = cast(reshape(kept, x.shape[:axis] + [x.shape[axis] // 2] + x.shape[axis + 1 :]), y.dtype)
chips:
  ascend950:
    inputs:
      - {name: x, auto_contiguous: true}
      - {name: group_index, auto_contiguous: true}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: clipped_swiglu_apt}
  ascend910b: {}
  ascend910_93: {}
