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
  past_the_end = x.shape[int(axis)]
  places = indices if negative_index_support else where(indices < 0, past_the_end, indices)
  y = take(x, places, axis=int(axis), batch_dims=batch_dims, mode="zero")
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
