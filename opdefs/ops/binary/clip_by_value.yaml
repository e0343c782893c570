op: ClipByValue
description: Each element held between two bounds. Where the bounds cross, the lower one wins.
origin: cann
inputs: [x, clip_value_min, clip_value_max]
outputs: [y]
unknown_shape_format: unset
signatures:
  - {x: [float16, bfloat16, float32, int32, int64], clip_value_min: x, clip_value_max: x, y: x}
compute: y = maximum(minimum(x, clip_value_max), clip_value_min)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: clip_by_value_apt}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's README, which does not list them by chip
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int32, int64]}
    inferred: dtypes from the operator's README, which does not list them by chip
tensorflow: ClipByValue
