op: QuantMatmul
description: >-
  An int8 matrix product, scaled by column and by row. An integer bias comes before the scales.
inputs:
  - {name: x1, dtype: int8}
  - {name: x2, dtype: int8}
  - {name: scale, dtype: [float32, float32, float32, bfloat16]}
  - {name: offset, dtype: float32, kind: optional}
  - {name: pertoken_scale, dtype: float32, kind: optional}
  - {name: bias, dtype: [int32, int32, bfloat16, int32], kind: optional}
outputs:
  - {name: out, dtype: [float16, bfloat16, bfloat16, bfloat16]}
attrs:
  output_dtype: {type: str, default: null, of: out, selects: {float16: float16, bfloat16: bfloat16}}
compute: |
  sums = int32(x1) @ int32(x2)
  whole = sums + bias if present(bias) and bias.dtype == int32 else sums
  scaled = float32(whole) * widen(scale)
  shifted = scaled + offset if present(offset) else scaled
  by_row = shifted * pertoken_scale[..., None] if present(pertoken_scale) else shifted
  out = cast(by_row + widen(bias) if present(bias) and bias.dtype != int32 else by_row, out.dtype)
chips: [ascend950, ascend910b]
