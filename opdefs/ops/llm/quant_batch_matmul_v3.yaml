op: QuantBatchMatmulV3
description: >-
  The product of quantised matrices, scaled by column and by row, or block by block. A 64-bit scale
  is packed for the cube's fixpipe: a float32 in bits 13 to 31, and a 9-bit offset from bit 37 on.
origin: cann
inputs:
  - name: x1
    dtype: [int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8,
      int8, int8, int8, int8, int4, int8, int8, int8, int8, int8, int8, int8, int8, int4, int8,
      int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8, int8,
      int8, int4, int4, int4, int4, int4, int4, int4, int4, int4]
    format: [ND, FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, FRACTAL_NZ, ND, ND, ND, FRACTAL_NZ,
      ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, ND, ND, ND, ND,
      FRACTAL_NZ, ND, ND, ND, ND, FRACTAL_NZ, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND,
      FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND]
    ignore_contiguous: true
  - name: x2
    dtype: x1
    format: [ND, FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, FRACTAL_NZ,
      FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, FRACTAL_NZ, ND, FRACTAL_NZ, ND, FRACTAL_NZ, FRACTAL_NZ,
      ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND,
      FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ,
      ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND]
    ignore_contiguous: true
  - name: scale
    dtype: [float32, int64, uint64, float32, bfloat16, bfloat16, float32, float32, int64, bfloat16,
      bfloat16, bfloat16, float32, float32, uint64, float32, bfloat16, float32, uint64, float32,
      float32, bfloat16, uint64, float32, bfloat16, float32, int64, int64, bfloat16, float32,
      float32, float32, int64, uint64, uint64, float32, bfloat16, bfloat16, bfloat16, int64,
      float32, float32, float32, float32, float32, float32, float32, float32, bfloat16, bfloat16,
      bfloat16, float32, float32, float32]
  - {name: offset, dtype: float32, kind: optional}
  - name: bias
    dtype: [bfloat16, int32, int32, float16, float32, bfloat16, int32, int32, int32, int32, float32,
      int32, float32, int32, int32, int32, int32, float32, int32, float16, float32, float32, int32,
      bfloat16, int32, float32, int32, int32, int32, bfloat16, int32, int32, int32, int32, int32,
      int32, bfloat16, bfloat16, int32, int32, float32, int32, float16, int32, float32, int32,
      bfloat16, float32, int32, bfloat16, float32, int32, float16, float32]
    kind: optional
  - {name: pertoken_scale, dtype: float32, kind: optional}
outputs:
  - name: y
    dtype: [bfloat16, float16, int8, float16, bfloat16, bfloat16, float16, float16, int8, int32,
      bfloat16, int32, bfloat16, bfloat16, float16, int32, bfloat16, bfloat16, float16, float16,
      float16, bfloat16, int8, bfloat16, bfloat16, float16, float16, float16, bfloat16, bfloat16,
      int32, bfloat16, int8, float16, float16, bfloat16, bfloat16, bfloat16, int32, float16,
      float16, float16, float16, int32, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16,
      bfloat16, float16, float16, float16]
attrs:
  dtype: {type: dtype, of: y}
  transpose_x1: {type: bool, default: false}
  transpose_x2: {type: bool, default: false}
  group_size: {type: int, default: 0}  # a block's m << 32 | n << 16 | k
require:
  - 2 <= x1.ndim <= 6 and 2 <= x2.ndim <= 6, "x1 and x2 have two to six axes"
  - x2.shape[-1 if transpose_x2 else -2] == x1.shape[-2 if transpose_x1 else -1],
    "a column of x2 is as long as a row of x1"
  - bias.shape == [x2.shape[-2 if transpose_x2 else -1]]
    or (max(x1.ndim, x2.ndim) == 3 and bias.shape == [max(prod(x1.shape[:-2]), prod(x2.shape[:-2])),
                                                      1, x2.shape[-2 if transpose_x2 else -1]]),
    "bias has one value for each column, and maybe for each batch"
  - y.dtype == int8 or not present(offset), "offset is for an int8 result"
  - offset.shape in ([1], [x2.shape[-2 if transpose_x2 else -1]]),
    "offset has one value, or one for each column"
  - not present(pertoken_scale) or (scale.dtype.bits < 64 and y.dtype != int32),
    "pertoken_scale goes with a scale of floats, and a result of floats"
  - present(pertoken_scale) or x1.dtype.kind == "int" or scale.dtype.bits == 64,
    "float8 and float4 need pertoken_scale, unless scale is packed"

  # By column and by row.
  - scale.dtype == float8_e8m0 or scale.shape in ([x2.shape[-2 if transpose_x2 else -1]], [1])
    or (x1.dtype.kind == "float" and scale.dtype == float32 and scale.ndim > 1),
    "scale has one value, or one for each column"
  - scale.ndim > 1 or pertoken_scale.shape == [x1.shape[-1 if transpose_x1 else -2]]
    or (x1.dtype.kind == "float" and pertoken_scale.shape == [1]),
    "pertoken_scale has one value for each row, or for float8 one in all"
  - scale.ndim > 1 or group_size == 0, "group_size is for scales by block"

  # MX formats.
  - scale.dtype != float8_e8m0
    or scale.shape == ([x2.shape[-2], (x2.shape[-1] + 63) // 64, 2] if transpose_x2
                       else [(x2.shape[-2] + 63) // 64, x2.shape[-1], 2]),
    "scale has a pair of values for each 64 elements of a column"
  - scale.dtype != float8_e8m0
    or pertoken_scale.shape == ([(x1.shape[-2] + 63) // 64, x1.shape[-1], 2] if transpose_x1
                                else [x1.shape[-2], (x1.shape[-1] + 63) // 64, 2]),
    "pertoken_scale has a pair of values for each 64 elements of a row"
  - scale.dtype != float8_e8m0 or group_size in (0, 32, 0x1_0001_0020),
    "group_size gives MX formats blocks of 1 x 1 x 32"

  # Blocks of 128.
  - scale.dtype != float32 or scale.ndim == 1
    or scale.shape == x2.shape[:-2] + [(x2.shape[-2] + 127) // 128, (x2.shape[-1] + 127) // 128],
    "scale has one value for each block of 128 x 128"
  - scale.dtype != float32 or scale.ndim == 1
    or (group_size in (0, 0x80_0080_0080) and pertoken_scale.shape
        == x1.shape[:-2] + [(x1.shape[-2] + 127) // 128, (x1.shape[-1] + 127) // 128])
    or (group_size in (0, 0x1_0080_0080) and pertoken_scale.shape
        == x1.shape[:-2] + ([(x1.shape[-2] + 127) // 128, x1.shape[-1]] if transpose_x1
                            else [x1.shape[-2], (x1.shape[-1] + 127) // 128])),
    "pertoken_scale has one value for each block of 128 x 128 or 1 x 128, as group_size says"
compute: |
  left = x1.mT if transpose_x1 else x1
  right = x2.mT if transpose_x2 else x2
  m, k, n = left.shape[-2], left.shape[-1], right.shape[-1]
  is_integer, is_packed = x1.dtype.kind == "int", scale.dtype.bits == 64

  # By column and by row. A bias comes before the scales if the cube can add it.
  product = int32(left) @ int32(right) if is_integer else widen(left) @ widen(right)
  is_bias_first = bias.dtype == int32 or is_packed
  sums = product + bias if present(bias) and is_bias_first else product
  factor = view(uint32(int64(scale) & 0xFFFFE000), float32) if is_packed else widen(scale)
  by_column = float32(sums) * factor
  by_row = by_column * pertoken_scale[:, None] if present(pertoken_scale) else by_column

  # By block.
  is_mx = scale.dtype == float8_e8m0
  row_pairs = swapaxes(pertoken_scale, 0, 1) if transpose_x1 else pertoken_scale
  column_pairs = scale if transpose_x2 else swapaxes(scale, 0, 1)
  depth = (k + 63) // 64 * 2
  left_blocks = (
      reshape(widen(row_pairs), [m, depth]) if is_mx
      else pertoken_scale.mT if transpose_x1 else pertoken_scale
  )
  right_blocks = (
      reshape(widen(column_pairs), [n, depth]).T if is_mx else scale.mT if transpose_x2 else scale
  )
  block_m = 1 if is_mx or left_blocks.shape[-2] == m else 128
  block_n, block_k = (1, 32) if is_mx else (128, 128)
  left_scales = repeat(repeat(left_blocks, block_m, -2), block_k, -1)[..., :m, :k]
  right_scales = repeat(repeat(right_blocks, block_k, -2), block_n, -1)[..., :k, :n]
  by_block = (widen(left) * left_scales) @ (widen(right) * right_scales)

  has_blocks = is_mx or (not is_integer and not is_packed and scale.ndim > 1)
  scaled = by_block if has_blocks else by_row
  real = scaled + widen(bias) if present(bias) and not is_bias_first else scaled
  zero_point = float32(int32(int64(scale) << 18 >> 55))
  steps = clip(rint(real), -256, 255) + zero_point
  levels = convert(steps, int8, "rint", saturate=True, nan_to_zero=True)
  y = sums if y.dtype == int32 else levels if y.dtype == int8 else cast(real, y.dtype)
chips:
  ascend950: &ascend950
    inputs:
      - name: x1
        dtype: [int8, int8, int8, int8, int8, int8, float8_e5m2, float8_e4m3fn, float8_e4m3fn,
          float8_e5m2, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, hifloat8, float8_e4m3fn,
          hifloat8, float8_e4m3fn, float8_e4m3fn, int8, float8_e4m3fn, float4_e2m1, float8_e4m3fn,
          int8, float8_e4m3fn, float4_e2m1, hifloat8, float8_e5m2, hifloat8, float8_e5m2,
          float8_e5m2, int8, int8, float8_e4m3fn, float8_e5m2, int8, float8_e4m3fn, float8_e5m2,
          float8_e5m2, int8, hifloat8, float8_e4m3fn, float8_e5m2, hifloat8, int8, hifloat8,
          float8_e5m2, float8_e5m2, float8_e5m2, int8, float8_e4m3fn, float8_e4m3fn, float8_e5m2,
          float8_e5m2, float8_e5m2, hifloat8, float8_e4m3fn, float8_e5m2, float8_e4m3fn,
          float8_e4m3fn, float8_e4m3fn, int8, hifloat8, float8_e5m2, float8_e4m3fn, hifloat8,
          float8_e4m3fn, float8_e4m3fn, int8, float8_e4m3fn, hifloat8, float8_e5m2, int8, int8,
          hifloat8, float4_e2m1, float8_e4m3fn, float8_e5m2, float8_e5m2, hifloat8, hifloat8, int8,
          int8, float8_e5m2, float8_e5m2, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e5m2,
          float4_e2m1, int8, float8_e4m3fn, float8_e4m3fn, int8, int8, float8_e5m2, int8,
          float8_e5m2, float8_e4m3fn, int8, float8_e4m3fn, hifloat8, float8_e5m2, int8,
          float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, float8_e5m2, float8_e5m2, float8_e5m2,
          float8_e5m2, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e5m2, float8_e5m2, int8,
          float4_e2m1, float8_e5m2, float8_e5m2, float8_e4m3fn, float8_e5m2, int8, int8,
          float8_e4m3fn, float8_e5m2, float8_e5m2, int8, float8_e5m2, float8_e4m3fn, float8_e4m3fn,
          float8_e5m2, float8_e5m2, float8_e5m2, float8_e5m2, int8, float8_e4m3fn, float4_e2m1,
          hifloat8, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, int8, float8_e4m3fn,
          float8_e4m3fn, float8_e5m2, hifloat8, float8_e4m3fn, float8_e5m2, float8_e4m3fn, hifloat8,
          float8_e4m3fn, int8, int8, int8, int8, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn,
          float4_e2m1, float4_e2m1, float4_e2m1, int4, int4, int4, int4, int4, int4, int4, int4,
          int4, int4, int4]
        format: ND
      - name: x2
        dtype: [int8, int8, int8, int8, int8, int8, float8_e5m2, float8_e5m2, float8_e5m2,
          float8_e5m2, float8_e5m2, float8_e5m2, float8_e5m2, hifloat8, float8_e5m2, hifloat8,
          float8_e4m3fn, float8_e4m3fn, int8, float8_e5m2, float4_e2m1, float8_e4m3fn, int8,
          float8_e4m3fn, float4_e2m1, hifloat8, float8_e5m2, hifloat8, float8_e4m3fn, float8_e4m3fn,
          int8, int8, float8_e4m3fn, float8_e5m2, int8, float8_e4m3fn, float8_e5m2, float8_e4m3fn,
          int8, hifloat8, float8_e4m3fn, float8_e5m2, hifloat8, int8, hifloat8, float8_e4m3fn,
          float8_e4m3fn, float8_e4m3fn, int8, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e5m2,
          float8_e4m3fn, hifloat8, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e5m2,
          float8_e4m3fn, int8, hifloat8, float8_e5m2, float8_e4m3fn, hifloat8, float8_e4m3fn,
          float8_e5m2, int8, float8_e5m2, hifloat8, float8_e4m3fn, int8, int8, hifloat8,
          float4_e2m1, float8_e5m2, float8_e4m3fn, float8_e4m3fn, hifloat8, hifloat8, int8, int8,
          float8_e4m3fn, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e4m3fn, float8_e5m2,
          float4_e2m1, int8, float8_e4m3fn, float8_e4m3fn, int8, int8, float8_e4m3fn, int8,
          float8_e4m3fn, float8_e4m3fn, int8, float8_e5m2, hifloat8, float8_e5m2, int8,
          float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, float8_e5m2, float8_e4m3fn,
          float8_e5m2, float8_e5m2, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e4m3fn, int8,
          float4_e2m1, float8_e5m2, float8_e5m2, float8_e4m3fn, float8_e5m2, int8, int8,
          float8_e4m3fn, float8_e5m2, float8_e4m3fn, int8, float8_e5m2, float8_e5m2, float8_e5m2,
          float8_e5m2, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, int8, float8_e4m3fn,
          float4_e2m1, hifloat8, float8_e5m2, float8_e4m3fn, float8_e5m2, float8_e5m2, int8,
          float8_e5m2, float8_e4m3fn, float8_e5m2, hifloat8, float8_e4m3fn, float8_e5m2,
          float8_e4m3fn, hifloat8, float8_e5m2, int8, int8, int8, int8, float8_e4m3fn,
          float8_e4m3fn, float8_e4m3fn, float4_e2m1, float4_e2m1, float4_e2m1, int4, int4, int4,
          int4, int4, int4, int4, int4, int4, int4, int4]
        format: [FRACTAL_NZ, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ,
          FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND, FRACTAL_NZ, ND, ND, ND, ND,
          ND, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND,
          FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, FRACTAL_NZ,
          ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, ND, FRACTAL_NZ, FRACTAL_NZ, ND,
          FRACTAL_NZ, ND, FRACTAL_NZ, ND, FRACTAL_NZ, ND, ND, FRACTAL_NZ, ND, ND, FRACTAL_NZ,
          FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, FRACTAL_NZ, ND, FRACTAL_NZ,
          FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND,
          ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND,
          FRACTAL_NZ, ND, FRACTAL_NZ, ND, FRACTAL_NZ, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ,
          FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, FRACTAL_NZ, ND, ND, ND,
          FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, ND, ND, FRACTAL_NZ,
          FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND,
          FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND,
          FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ,
          FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND]
      - name: scale
        dtype: [uint64, uint64, bfloat16, float32, bfloat16, float32, float32, float8_e8m0, int64,
          int64, int64, float8_e8m0, uint64, float32, float8_e8m0, float32, int64, float8_e8m0,
          bfloat16, uint64, float8_e8m0, uint64, uint64, int64, float8_e8m0, float32, int64,
          float32, float8_e8m0, float32, bfloat16, float32, int64, uint64, int64, int64, float32,
          uint64, float32, float32, int64, float8_e8m0, int64, uint64, float32, float8_e8m0, uint64,
          int64, float32, float8_e8m0, float32, uint64, float8_e8m0, int64, int64, float8_e8m0,
          int64, float8_e8m0, int64, uint64, uint64, int64, int64, float8_e8m0, uint64, float8_e8m0,
          float32, int64, int64, int64, int64, int64, bfloat16, uint64, float8_e8m0, uint64,
          float32, float8_e8m0, uint64, uint64, float32, float32, float32, int64, uint64, float32,
          float32, uint64, float8_e8m0, bfloat16, float32, uint64, uint64, bfloat16, uint64, int64,
          float8_e8m0, uint64, int64, uint64, int64, int64, uint64, uint64, float32, float32, int64,
          uint64, int64, float8_e8m0, uint64, uint64, float8_e8m0, float32, uint64, float32,
          float8_e8m0, float8_e8m0, float32, uint64, float8_e8m0, bfloat16, int64, float32, uint64,
          uint64, uint64, float32, float32, float32, int64, float32, float8_e8m0, float32, float32,
          int64, float8_e8m0, int64, uint64, float32, int64, float32, float32, float32, float8_e8m0,
          float32, uint64, float8_e8m0, float8_e8m0, float8_e8m0, uint64, int64, float32, float32,
          float32, float32, float8_e8m0, float8_e8m0, float8_e8m0, float8_e8m0, float8_e8m0,
          float8_e8m0, float32, float32, float32, float32, float32, float32, bfloat16, bfloat16,
          bfloat16, int64, uint64]
        format: [ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND,
          ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND,
          ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, ND, ND, FRACTAL_NZ, ND,
          FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND,
          FRACTAL_NZ, ND, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, ND,
          ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ,
          ND, ND, ND, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND,
          ND, ND, ND, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, ND,
          ND, ND, ND, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND,
          ND, ND, ND, ND, ND, ND, ND]
      - name: bias
        dtype: [int32, int32, int32, int32, int32, int32, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, int32, float32,
          float32, float32, int32, float32, float32, float32, float32, float32, float32, float32,
          int32, bfloat16, float32, float32, int32, float32, float32, float32, int32, float32,
          float32, float32, float32, int32, float32, float32, float32, float32, int32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          int32, float32, float32, float32, float32, float32, float32, int32, float32, float32,
          float32, int32, bfloat16, float32, float32, float32, float32, float32, float32, float32,
          bfloat16, int32, float32, float32, float32, float32, float32, float32, float32, float32,
          float32, float32, int32, float32, float32, int32, float32, float32, int32, float32,
          float32, float32, int32, float32, float32, float32, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          float32, bfloat16, int32, float32, float32, float32, int32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          float32, float32, int32, float32, float32, float32, float32, float32, float32, float32,
          float32, float32, float32, float16, float32, float16, float32, float32, float32, float32,
          float32, float32, float16, int32, float32, bfloat16, int32, float32, bfloat16, int32,
          float32, int32, int32]
      - name: pertoken_scale
        dtype: [float32, float32, float32, float32, float32, float32, float32, float8_e8m0, float32,
          float32, float32, float8_e8m0, float32, float32, float8_e8m0, float32, float32,
          float8_e8m0, float32, float32, float8_e8m0, float32, float32, float32, float8_e8m0,
          float32, float32, float32, float8_e8m0, float32, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float8_e8m0, float32,
          float32, float32, float8_e8m0, float32, float32, float32, float8_e8m0, float32, float32,
          float8_e8m0, float32, float32, float8_e8m0, float32, float8_e8m0, float32, float32,
          float32, float32, float32, float8_e8m0, float32, float8_e8m0, float32, float32, float32,
          float32, float32, float32, float32, float32, float8_e8m0, float32, float32, float8_e8m0,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          float8_e8m0, float32, float32, float32, float32, float32, float32, float32, float8_e8m0,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          float32, float32, float8_e8m0, float32, float32, float8_e8m0, float32, float32, float32,
          float8_e8m0, float8_e8m0, float32, float32, float8_e8m0, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, float8_e8m0,
          float32, float32, float32, float8_e8m0, float32, float32, float32, float32, float32,
          float32, float32, float8_e8m0, float32, float32, float8_e8m0, float8_e8m0, float8_e8m0,
          float32, float32, float32, float32, float32, float32, float8_e8m0, float8_e8m0,
          float8_e8m0, float8_e8m0, float8_e8m0, float8_e8m0, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32]
    outputs:
      - name: y
        dtype: [int32, int32, int32, int32, int32, int32, float32, float32, float16, float16,
          float16, bfloat16, float16, float16, float16, bfloat16, float16, float16, bfloat16,
          float32, float16, float16, bfloat16, bfloat16, bfloat16, float16, float16, bfloat16,
          bfloat16, float32, bfloat16, bfloat16, float32, float16, float16, bfloat16, bfloat16,
          bfloat16, float16, float32, float16, bfloat16, float16, int8, float32, bfloat16, float16,
          float16, bfloat16, float32, float16, float32, float32, float32, float16, bfloat16,
          float32, float16, bfloat16, bfloat16, float16, float32, bfloat16, bfloat16, bfloat16,
          float32, float32, float16, bfloat16, float32, float16, bfloat16, bfloat16, float16,
          bfloat16, float16, float32, float16, bfloat16, float32, bfloat16, bfloat16, bfloat16,
          float32, float16, float32, float16, bfloat16, float32, bfloat16, bfloat16, float32,
          float16, bfloat16, bfloat16, int8, float16, float16, int8, bfloat16, bfloat16, float32,
          int8, float32, float32, bfloat16, bfloat16, float16, bfloat16, bfloat16, bfloat16,
          float32, float32, float16, float32, bfloat16, float16, float16, float16, bfloat16,
          float32, bfloat16, bfloat16, float32, float32, float32, bfloat16, float32, bfloat16,
          float16, bfloat16, bfloat16, float32, float16, bfloat16, float32, float32, bfloat16,
          bfloat16, float16, float32, bfloat16, float16, float16, bfloat16, bfloat16, float32,
          float32, float16, float16, float16, float32, float16, float16, float16, float16, bfloat16,
          float32, float16, float32, bfloat16, float16, float16, float16, float16, bfloat16,
          bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, float16, float16]
    extend: {aclnnSupport.value: support_aclnn}
  ascend910b: &ascend910b {extend: {aclnnSupport.value: support_aclnn}}
  ascend910_93: *ascend910b
  ascend310p:
    signatures:
      - x1: int8
        x2: int8@FRACTAL_NZ
        scale: [uint64, int64]
        offset: float32
        bias: int32
        pertoken_scale: float32
        y: [float16, x1]
      - x1: int8@FRACTAL_NZ
        x2: int8@FRACTAL_NZ
        scale: float32
        offset: float32
        bias: int32
        pertoken_scale: float32
        y: float16@FRACTAL_NZ
    extend: {aclnnSupport.value: support_aclnn}
  ascend350: *ascend950
  kirin9030: &kirin9030
    signatures:
      - x1: int8
        x2: int8@FRACTAL_NZ
        scale: [uint64, int64]
        offset: float32
        bias: int32
        pertoken_scale: float32
        y: [float16, x1]
  kirinx90: *kirin9030
