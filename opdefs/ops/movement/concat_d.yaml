op: ConcatD
description: Joins tensors along an axis.
origin: cann
inputs:
  - {name: x, kind: dynamic}
outputs: [y]
attrs:
  concat_dim: {type: int}
  N: {type: int, default: 1}
sets:
  types: [bfloat16, float16, float32, uint8, int8, uint16, int16, uint32, int32, uint64, int64,
          bool, float64, complex64, float8_e4m3fn, float8_e5m2, hifloat8, float8_e8m0, float4_e1m2,
          float4_e2m1]
signatures:  # once each, where CANN repeats them
  - {x: types, y: x}
require:
  - N in (1, len(x)), "N is the number of tensors, or is left out"
compute: y = concat(x, axis=concat_dim)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: concat_d_apt, aclnnSupport.value: support_aclnn}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, uint8, int8, int16, int32, int64, bool, float64,
           complex64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, uint8, int8, int16, int32, int64, bool, float64, complex64]}
