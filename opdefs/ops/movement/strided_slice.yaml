op: StridedSlice
description: Python-style slicing, encoded as TensorFlow does with bounds, strides and bit masks.
origin: cann
inputs:
  - x
  - {name: begin, value_depend: optional}
  - {name: end, value_depend: optional}
  - {name: strides, value_depend: optional}
outputs: [y]
attrs:
  begin_mask: {type: int, default: 0}
  end_mask: {type: int, default: 0}
  ellipsis_mask: {type: int, default: 0}
  new_axis_mask: {type: int, default: 0}
  shrink_axis_mask: {type: int, default: 0}
sets:
  types: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16,
          bool, complex32, complex64, hifloat8, float8_e5m2, float8_e4m3fn]
signatures:
  - {x: types, begin: int32, end: int32, strides: int32, y: x}
  - {x: types, begin: int64, end: int64, strides: int64, y: x}
compute: |
  y = strided_slice(
      x, begin.tolist(), end.tolist(), strides.tolist(),
      begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask,
  )
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: strided_slice_apt}
  ascend910b: &ascend910b
    only: {x: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16,
           bool, complex32, complex64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bool,
           complex32, complex64]}
tensorflow: StridedSlice
