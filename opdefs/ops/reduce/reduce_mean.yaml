op: ReduceMean
description: The average over the axes.
origin: cann
inputs:
  - x
  - {name: axes, value_depend: optional}
outputs: [y]
attrs:
  keep_dims: {type: bool, default: false}
  noop_with_empty_axes: {type: bool, default: true}
signatures:
  - {x: [float16, float32, bfloat16], axes: int32, y: x}
  - {x: [float16, float32, bfloat16], axes: int64, y: x}
compute: |
  over = axes.tolist() if axes.size > 0 or noop_with_empty_axes else range(x.ndim)
  wide = widen(x) if x.dtype.kind == "float" else cast(x, float64)
  y = cast(mean(wide, axis=over, keepdims=keep_dims), y.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: reduce_mean_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
tensorflow: Mean
