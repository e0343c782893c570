op: Fill
description: A tensor of a given shape, in which every element is one value.
origin: cann
inputs:
  - {name: dims, value_depend: optional}
  - value
outputs: [y]
signatures:
  - {dims: [int32, int64], value: [int64, int32, float32, float16, int8, bool, bfloat16], y: value}
require:
  - value.size == 1, "value has one element"
compute: y = full(dims.tolist(), value)
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: fill_apt}
  ascend910b: &ascend910b
    signatures:
      - {dims: [int32, int64], value: [bfloat16, float16, float32, int8, uint16, int32, uint32,
         int64, uint64, bool], y: value}
  ascend910_93: *ascend910b
  ascend310p:
    only: {value: [int64, int32, float32, float16, int8, bool]}
