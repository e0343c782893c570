op: Modulate
description: x * (1 + scale) + shift, with one row of scales and shifts for each sequence.
origin: cann
inputs:
  - x
  - {name: scale, kind: optional}
  - {name: shift, kind: optional}
outputs: [y]
signatures:
  - {x: [float16, float32, bfloat16], scale: x, shift: x, y: x}
require:
  - x.ndim == 3, "x has the axes batch, token and feature"
  - scale.shape == [len(x), x.shape[-1]] or scale.shape == [len(x), 1, x.shape[-1]],
    "scale has one row for each sequence"
  - shift.shape == [len(x), x.shape[-1]] or shift.shape == [len(x), 1, x.shape[-1]],
    "shift has one row for each sequence"
compute: |
  rows = [len(x), 1, x.shape[-1]]
  scaled = widen(x) * (1 + reshape(widen(scale), rows)) if present(scale) else widen(x)
  y = cast(scaled + reshape(widen(shift), rows) if present(shift) else scaled, y.dtype)
chips:
  ascend950: &ascend950
    need_check_support: unset
    precision_reduce: unset
  ascend910b: *ascend950
  ascend910_93: *ascend950
