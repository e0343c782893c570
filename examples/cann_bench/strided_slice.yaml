op: StridedSlice
description: Basic indexing in TensorFlow's encoding.
inputs: [x]
outputs: [y]
attrs:
  begin: list_int
  end: list_int
  strides: list_int
  begin_mask: {type: int, default: 0}
  end_mask: {type: int, default: 0}
  ellipsis_mask: {type: int, default: 0}
  shrink_axis_mask: {type: int, default: 0}
  new_axis_mask: {type: int, default: 0}
signatures:
  - {x: [float16, float32, bfloat16, int32, int64], y: x}
compute: |
  y = strided_slice(
      x, begin, end, strides, begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask
  )
chips: [ascend950, ascend910b]
