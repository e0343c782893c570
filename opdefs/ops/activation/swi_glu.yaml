op: SwiGlu
description: Halves x along an axis, and multiplies the SiLU of the first half by the second.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
outputs: [y]
attrs:
  dim: {type: int, default: -1}
unknown_shape_format: unset
signatures:
  - {x: [float16, float32, bfloat16], y: x}
require:
  - -x.ndim <= dim < x.ndim, "dim is an axis of x"
  - x.shape[dim] % 2 == 0, "x has an even length along dim"
compute: |
  first, second = split(x, 2, axis=dim)
  gate = widen(first)
  y = cast(gate / (1 + exp(-gate)) * widen(second), y.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: swi_glu_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    only: {x: [float16, float32]}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
