op: FloorMod
description: The remainder of a division that rounds down; it has the divisor's sign.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, int64], x2: x1, y: x1}
compute: |
  remainder = cast(widen(x1) % widen(x2), y.dtype)
  y = where(x2 == 0, -1, remainder) if y.dtype.kind == "int" else remainder
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: floor_mod_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x1: [float16, float32, int32, int64]}
tensorflow: FloorMod
