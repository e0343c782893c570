op: Mod
description: The remainder of x1 / x2, with the sign of x1.
origin: cann
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [bfloat16, float16, float32, int32, uint8, int8, int64], x2: x1, y: x1}
compute: y = cast(fmod(widen(x1), widen(x2)), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: mod_apt}}
  ascend910b: &ascend910b
    only: {x1: [bfloat16, float16, float32, int32, int8, uint8]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x1: [float16, float32, int32, int8, uint8]}
