op: Triu
description: Each matrix of x, with zeros below a diagonal.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  diagonal: {type: int, default: 0}
signatures:
  - x: [bfloat16, float16, float32, int64, uint64, int32, uint32, int16, uint16, int8, uint8,
      float64, complex32, complex64, bool]
    y: x
compute: y = triu(x, diagonal)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: triu_apt}}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's aclnn list, which does not say where each runs
    only: {x: [bfloat16, float16, float32, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool]}
  ascend910_93: *ascend910b
