op: Transpose
description: Reorders the axes.
origin: cann
inputs:
  - x
  - {name: perm, value_depend: optional}
outputs: [y]
sets:
  types: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16,
          bool, hifloat8, float8_e5m2, float8_e4m3fn]
signatures:
  - {x: types, perm: int32, y: x}
  - {x: types, perm: int64, y: x}
compute: y = transpose(x, perm.tolist())
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: transpose_apt}
  ascend910b: &ascend910b
    only: {x: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16,
           bool]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bool]}
tensorflow: Transpose
