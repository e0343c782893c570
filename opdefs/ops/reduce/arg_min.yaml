op: ArgMin
description: The index of the first smallest element along an axis.
origin: cann
inputs:
  - x
  - {name: dimension, value_depend: optional}
outputs: [y]
attrs:
  dtype: {type: dtype, of: y, default: int32}
sets:
  types: [float16, float32, int64, bfloat16, int32]
signatures:
  - {x: types, dimension: [int32, int64], y: int32}
  - {x: types, dimension: [int32, int64], y: int64}
require:
  - dimension.size == 1, "dimension holds one axis"
compute: y = cast(argmin(x, axis=int(dimension)), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: arg_min_apt}
  ascend910b: &ascend910b
    only: {x: [float16, float32, int64, bfloat16]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32]}
tensorflow: {op: ArgMin, attrs: {output_type: dtype}}
