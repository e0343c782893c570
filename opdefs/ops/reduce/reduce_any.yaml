op: ReduceAny
description: True where some element over the axes is non-zero.
origin: cann
inputs:
  - x
  - {name: axes, value_depend: optional}
outputs: [y]
attrs:
  keep_dims: {type: bool, default: false}
unknown_shape_format: unset
signatures:
  - {x: [bool, float32], axes: [int32, int64], y: bool}
compute: y = any(x, axis=axes.tolist(), keepdims=keep_dims)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: reduce_any_apt}
  ascend910b: &ascend910b
    only: {x: bool}
  ascend910_93: *ascend910b
  ascend310p: *ascend910b
tensorflow: Any
