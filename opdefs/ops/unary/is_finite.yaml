op: IsFinite
description: True where the element is neither infinite nor NaN.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [float16, float32, bfloat16], y: bool}
compute: y = isfinite(x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: is_finite_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    only: {x: [float16, float32]}
  kirin9030: *ascend310p
  kirinx90: *ascend310p
