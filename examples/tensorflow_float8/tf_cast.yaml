# TensorFlow's casts from its two float8 types. Which pairs exist depends on the device.
op: TfCast
description: TensorFlow's Cast from float8.
inputs: [x]
outputs: [y]
attrs:
  dst_type: {type: dtype, of: y}
sets:
  fp8: [float8_e5m2, float8_e4m3fn]
  floats: [float16, bfloat16, float32]
  ints: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
signatures:
  - {x: fp8, y: [fp8, floats, float64, complex64, complex128, ints, bool]}
compute: y = cast(x, y.dtype)
chips:
  tf_cpu: {}
  tf_gpu: {only: {y: [fp8, floats]}}
