op: MaskedScale
description: x times a mask of any dtype, times a number.
inputs:
  - name: x
    dtype: [float16, float32, bfloat16, float16, float32, bfloat16, float32, bfloat16, float16,
      bfloat16, float32, bfloat16]
  - name: mask
    dtype: [int8, uint8, float16, float32, int8, uint8, float16, float32, uint8, bfloat16, float32,
      int8]
outputs:
  - {name: y, dtype: x}
attrs:
  scale: {type: float, default: 1.0}
compute: y = cast(widen(x) * float32(mask) * scale, y.dtype)
chips: [ascend950, ascend910b]
