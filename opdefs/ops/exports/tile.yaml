op: Tile
description: x repeated along each axis.
origin: cann
sets:
  x_types: [float32, float16, int32, int64, bool, bfloat16, int8, uint8, int16, uint16, uint32,
    uint64, complex64, hifloat8, float8_e5m2, float8_e4m3fn]
inputs:
  - x
  - {name: multiples, value_depend: optional}
outputs: [y]
signatures:
  - {x: x_types, multiples: int32, y: x}
  - {x: x_types, multiples: int64, y: x}
compute: y = tile(x, multiples.tolist())
chips:
  ascend950: {dynamic_format: false, precision_reduce: unset, extend: {opFile.value: tile_apt}}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool, complex64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool]}
