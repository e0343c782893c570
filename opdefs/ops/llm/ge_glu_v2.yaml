op: GeGluV2
description: Halves x along an axis, and multiplies the GELU of one half by the other.
origin: cann
inputs: [x]
outputs: [y, gelu]
attrs:
  dim: {type: int, default: -1}
  approximate: {type: int, default: 1, choices: [0, 1]}
  activate_left: {type: bool, default: false}
unknown_shape_format: unset
signatures:
  - {x: [float16, bfloat16, float32], y: x, gelu: x}
require:
  - -x.ndim <= dim < x.ndim, "dim is an axis of x"
  - x.shape[dim] % 2 == 0, "x has an even length along dim"
compute: |
  left, right = split(widen(x), 2, axis=dim)
  gate, linear = (left, right) if activate_left else (right, left)
  activated = gelu(gate, "tanh") if approximate == 1 else gelu(gate)
  y = cast(activated * linear, y.dtype)
  gelu = cast(activated, gelu.dtype)
chips:
  ascend950:
    extend: {opFile.value: ge_glu_v2_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    inputs:
      - {name: x, unknown_shape_format: same}
    outputs:
      - {name: y, unknown_shape_format: same}
      - {name: gelu, unknown_shape_format: same}
    only: {x: [float16, float32]}
    extend: {aclnnSupport.value: support_aclnn}
  kirin9030: *ascend310p
  kirinx90: *ascend310p
