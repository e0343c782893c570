op: IsClose
description: True where x1 is within atol + rtol * abs(x2) of x2. Integers are compared as float32.
origin: cann
inputs: [x1, x2]
outputs: [y]
attrs:
  rtol: {type: float, default: 1e-5}
  atol: {type: float, default: 1e-8}
  equal_nan: {type: bool, default: false}
signatures:
  - {x1: [bfloat16, float16, float32, int32], x2: x1, y: bool}
compute: |
  wide = widen(x1.dtype) if x1.dtype.kind == "float" else float32
  y = isclose(cast(x1, wide), cast(x2, wide), rtol=rtol, atol=atol, equal_nan=equal_nan)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: is_close_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [float16, float32, int32]}
