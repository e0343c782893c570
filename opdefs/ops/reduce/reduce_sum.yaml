op: ReduceSum
description: The sum over the axes; for bool, the count of true elements.
origin: cann
inputs:
  - x
  - {name: axes, value_depend: optional}
outputs: [y]
attrs:
  keep_dims: {type: bool, default: false}
  noop_with_empty_axes: {type: bool, default: true}
sets:
  types: [float16, float32, bfloat16, int32, int64]
signatures:
  - {x: types, axes: int32, y: x}
  - {x: bool, axes: int32, y: int64}
  - {x: types, axes: int64, y: x}
  - {x: bool, axes: int64, y: int64}
compute: |
  over = axes.tolist() if axes.size > 0 or noop_with_empty_axes else range(x.ndim)
  y = cast(sum(cast(x, widen(y.dtype)), axis=over, keepdims=keep_dims), y.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: reduce_sum_apt}
  ascend910b: &ascend910b
    only: {x: [float16, float32, bfloat16, int32, int64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int64]}
tensorflow: Sum
