op: ReduceProd
description: The product over the axes.
origin: cann
inputs:
  - x
  - {name: axes, value_depend: optional}
outputs: [y]
attrs:
  keep_dims: {type: bool, default: false}
  noop_with_empty_axes: {type: bool, default: true}
signatures:
  - {x: [float16, float32], axes: int32, y: x}
  - {x: [float16, float32], axes: int64, y: x}
  - {x: [int8, uint8, int64, bfloat16, bool, int32], axes: [int32, int64], y: x}
compute: |
  over = axes.tolist() if axes.size > 0 or noop_with_empty_axes else range(x.ndim)
  y = cast(prod(widen(x), axis=over, keepdims=keep_dims), y.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: reduce_prod_apt}
  ascend910b: &ascend910b
    only: {x: [float16, float32, int8, uint8, int64, bfloat16, int32]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int8, uint8, int64]}
tensorflow: Prod
