op: ReduceMax
description: The largest element over the axes; NaN if there is one.
origin: cann
inputs:
  - x
  - {name: axes, value_depend: optional}
outputs: [y]
attrs:
  keep_dims: {type: bool, default: false}
  noop_with_empty_axes: {type: bool, default: true}
sets:
  types: [float16, float32, uint8, int32, int64, bfloat16, int8]
signatures:
  - {x: types, axes: int32, y: x}
  - {x: types, axes: int64, y: x}
compute: |
  over = axes.tolist() if axes.size > 0 or noop_with_empty_axes else range(x.ndim)
  y = max(x, axis=over, keepdims=keep_dims)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: reduce_max_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32, uint8, int32]}
tensorflow: Max
