op: GatherElements
description: The elements of x that index names along one axis.
origin: cann
sets:
  x_types: [bfloat16, float16, float32, uint8, int8, uint16, int16, uint32, int32, uint64, int64,
    bool, float8_e5m2, float8_e8m0, float8_e4m3fn]
inputs: [x, index]
outputs: [y]
attrs:
  dim: {type: int, default: 0}
signatures:
  - {x: x_types, index: int32, y: x}
  - {x: x_types, index: int64, y: x}
require:
  - index.ndim == x.ndim, "index has the rank of x"
  - -x.ndim <= dim < x.ndim, "dim is an axis of x"
compute: |
  along = dim % x.ndim
  reach = index.shape[:along] + [-1] + index.shape[along + 1:]
  y = take_along_axis(slice(x, [0] * x.ndim, size=reach), index, along)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: gather_elements_apt}}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, int8, uint8, int16, uint16, int32, uint32, int64, uint64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int8, uint8, int16, uint16, int32, uint32, int64, uint64]}
