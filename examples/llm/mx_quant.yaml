op: MxQuant
description: Quantises each block of 32 elements to float8, with a power of two as its scale.
inputs:
  - {name: x, dtype: [float16, bfloat16, float32]}
outputs:
  - {name: y, dtype: float8_e4m3fn}
  - {name: scale, dtype: float8_e8m0}
require:
  - x.shape[-1] % 32 == 0, "the last axis is whole blocks"
compute: |
  blocks = reshape(widen(x), x.shape[:-1] + [x.shape[-1] // 32, 32])
  peak = max(abs(blocks), axis=-1, keepdims=True)
  # 2^8 is the largest power of two that float8_e4m3fn holds.
  exponent = clip(floor(log2(peak)) - 8, -126, 127)
  y = reshape(convert(blocks * exp2(-exponent), y.dtype, saturate=True), x.shape)
  scale = view(cast(squeeze(exponent, axis=-1) + 127, uint8), scale.dtype)
chips: [ascend950]
