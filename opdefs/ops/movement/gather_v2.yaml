op: GatherV2
description: Picks entries along an axis by index. An index out of range gives zeros.
origin: cann
inputs:
  - x
  - indices
  - {name: axis, value_depend: optional}
outputs: [y]
attrs:
  batch_dims: {type: int, default: 0}
  negative_index_support: {type: bool, default: false}
sets:
  types: [bfloat16, float16, float32, uint8, int8, uint16, int16, uint32, int32, uint64, int64,
          bool, complex64, complex32, float64, float8_e5m2, float8_e8m0, float8_e4m3fn]
signatures:
  - {x: types, indices: int32, axis: int32, y: x}
  - {x: types, indices: int32, axis: int64, y: x}
  - {x: types, indices: int64, axis: int32, y: x}
  - {x: types, indices: int64, axis: int64, y: x}
require:
  - axis.size == 1, "axis holds one axis"
compute: |
  along = int(axis)
  length = x.shape[along]
  lowest = -length if negative_index_support else 0
  # Indices out of range point at a zero added after the last entry.
  padded = pad(x, [(0, 1)], axis=[along])
  places = where((indices >= lowest) & (indices < length), indices % length, length)
  y = take(padded, places, axis=along, batch_dims=batch_dims)
chips:
  ascend950:
    extend: {opFile.value: gather_v2_apt}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, uint8, int8, uint16, int16, int32, int64, bool,
           complex64, float64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, uint8, int8, uint16, int16, uint32, int32, uint64, int64, bool]}
tensorflow: GatherV2
