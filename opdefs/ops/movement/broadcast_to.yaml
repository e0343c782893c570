op: BroadcastTo
description: Stretches a tensor to a shape.
origin: cann
inputs:
  - x
  - {name: shape, value_depend: optional}
outputs: [y]
sets:
  types: [int8, int32, int64, uint8, float16, float32, bfloat16, uint32, bool, hifloat8,
          float8_e5m2, float8_e4m3fn, int16]
signatures:
  - {x: types, shape: int32, y: x}
  - {x: types, shape: int64, y: x}
compute: y = broadcast_to(x, shape.tolist())
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: broadcast_to_apt}
  ascend910b: &ascend910b
    only: {x: [int8, int32, int64, uint8, float16, float32, bfloat16, uint32, bool]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [int8, int32, int64, uint8, float16, float32, uint32, bool]}
tensorflow: BroadcastTo
