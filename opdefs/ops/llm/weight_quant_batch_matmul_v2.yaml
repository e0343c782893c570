op: WeightQuantBatchMatmulV2
description: >-
  The product of x and quantised weights, which are first shifted and scaled to the dtype of x.
  An int32 weight holds eight of int4, and a float32 eight of float4_e2m1.
origin: cann
inputs:
  - name: x
    dtype: [float16, float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, float16,
      float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, float16, bfloat16, float16,
      float16, float16, bfloat16, float16, float16, bfloat16, bfloat16, float16, float16, bfloat16,
      bfloat16, float16, bfloat16]
  - name: weight
    dtype: [int8, int8, int8, int8, int4, int4, int4, int4, int8, int8, int8, int8, int4, int4,
      int4, int4, int8, int8, int8, int8, int4, int4, int32, int32, int32, int32, int32, int32,
      int32, int32, int32, int32]
    format: [ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ,
      ND, ND, FRACTAL_NZ, FRACTAL_NZ, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ]
    bin_query_dtype: [int8, int8, int8, int8, int4, int4, int4, int4, int8, int8, int8, int8, int4,
      int4, int4, int4, int8, int8, int8, int8, int4, int4, int4, int4, int4, int4, int4, int4,
      int4, int4, int4, int4]
  - name: antiquant_scale
    dtype: [float16, float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, float16,
      float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, float16, bfloat16, uint64,
      int64, float16, bfloat16, float16, float16, bfloat16, bfloat16, float16, float16, bfloat16,
      bfloat16, float16, bfloat16]
  - name: antiquant_offset
    dtype: [float16, float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, float16,
      float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, float16, bfloat16, int32,
      int32, float16, bfloat16, float16, float16, bfloat16, bfloat16, float16, float16, bfloat16,
      bfloat16, float16, bfloat16]
    kind: optional
  - name: quant_scale
    dtype: [float32, uint64, float32, uint64, float32, uint64, float32, uint64, float32, uint64,
      float32, uint64, float32, uint64, float32, uint64, uint64, uint64, uint64, uint64, uint64,
      uint64, float32, uint64, float32, uint64, float32, uint64, float32, uint64, uint64, uint64]
    kind: optional
  - {name: quant_offset, dtype: float32, kind: optional}
  - name: bias
    dtype: [float16, float16, float32, float32, float16, float16, float32, float32, float16,
      float16, float32, float32, float16, float16, float32, float32, float16, float32, float16,
      float16, float16, float32, float16, float16, float32, float32, float16, float16, float32,
      float32, float16, float32]
    kind: optional
outputs:
  - name: y
    dtype: [float16, float16, bfloat16, bfloat16, float16, float16, bfloat16, bfloat16, int8, int8,
      int8, int8, int8, int8, int8, int8, float16, bfloat16, float16, float16, float16, bfloat16,
      float16, float16, bfloat16, bfloat16, int8, int8, int8, int8, float16, bfloat16]
attrs:
  transpose_x: {type: bool, default: false}
  transpose_weight: {type: bool, default: false}
  antiquant_group_size: {type: int, default: 0}
  dtype:
    type: int
    default: -1
    choices: [-1, 1, 2, 27]
    of: y
    selects: {1: float16, 2: int8, 27: bfloat16}
  inner_precise: {type: int, default: 0, choices: [0, 1]}
require:
  - x.ndim == 2 and weight.ndim == 2, "x and weight are matrices"
  - transpose_weight or weight.shape[0] == x.shape[0 if transpose_x else 1],
    "a column of weight is as long as a row of x"
  - not transpose_weight
    or weight.shape[1] == x.shape[0 if transpose_x else 1] / (8 if weight.dtype.bits == 32 else 1),
    "a row of the transposed weight is as long as a row of x"
  - antiquant_group_size >= 0 and antiquant_group_size % 32 == 0,
    "antiquant_group_size is 0 or a multiple of 32"
  - antiquant_scale.dtype != float8_e8m0 or antiquant_group_size == 32,
    "a float8_e8m0 scale needs an antiquant_group_size of 32"
  - antiquant_group_size > 0 or antiquant_scale.shape in (
      ([len(weight)], [len(weight), 1], [1], [1, 1]) if transpose_weight
      else ([weight.shape[1] * (8 if weight.dtype.bits == 32 else 1)],
            [1, weight.shape[1] * (8 if weight.dtype.bits == 32 else 1)], [1], [1, 1])),
    "antiquant_scale has one value, or one for each column"
  - antiquant_group_size == 0 or antiquant_scale.shape == (
      [len(weight), ceil(x.shape[0 if transpose_x else 1] / antiquant_group_size)]
      if transpose_weight else [ceil(len(weight) / antiquant_group_size),
                                weight.shape[1] * (8 if weight.dtype.bits == 32 else 1)]),
    "antiquant_scale has one value for each antiquant_group_size elements of a column"
  - antiquant_offset.shape == antiquant_scale.shape,
    "antiquant_offset has the shape of antiquant_scale"
  - not present(antiquant_offset) or weight.dtype.kind == "int", "antiquant_offset is for integers"
  - present(quant_scale) == (y.dtype == int8), "quant_scale goes with an int8 result, dtype=2"
  - not present(quant_offset) or (present(quant_scale) and quant_scale.dtype == float32),
    "quant_offset goes with a float32 quant_scale; a uint64 one holds its own offset"
  - quant_scale.size == (len(weight) if transpose_weight
                         else weight.shape[1] * (8 if weight.dtype.bits == 32 else 1))
    or quant_scale.size == 1, "quant_scale has one value, or one for each column"
  - quant_offset.shape == quant_scale.shape, "quant_offset has the shape of quant_scale"
  - bias.size == (len(weight) if transpose_weight
                  else weight.shape[1] * (8 if weight.dtype.bits == 32 else 1)),
    "bias has one value for each column"
compute: |
  nibbles = view(weight, int32)[..., None] << (28 - 4 * arange(8, dtype=int32)) >> 28
  unpacked = reshape(nibbles, [len(weight), 8 * weight.shape[1]])
  stored = (
      unpacked if weight.dtype == int32
      else view(int4(unpacked), float4_e2m1) if weight.dtype == float32 else weight
  )
  levels = float32(stored.T if transpose_weight else stored)
  k = len(levels)

  # A scale of 64 bits is packed for the fixpipe.
  unpacked_scale = view(uint32(int64(antiquant_scale) & 0xFFFFE000), float32)
  scales = unpacked_scale if antiquant_scale.dtype.bits == 64 else antiquant_scale
  group = antiquant_group_size
  group_scales = repeat(scales.T if transpose_weight else scales, group, 0)[:k]
  group_offsets = repeat(antiquant_offset.T if transpose_weight else antiquant_offset, group, 0)[:k]
  row_scales = widen(group_scales if group > 0 else flatten(scales))
  row_offsets = float32(group_offsets if group > 0 else flatten(antiquant_offset))

  # The cube takes the dtype of x, so each step rounds to it.
  shifted = widen(cast(levels + row_offsets, x.dtype)) if present(antiquant_offset) else levels
  weights = cast(shifted * row_scales, x.dtype)
  product = widen(x.T if transpose_x else x) @ widen(weights)
  sums = product + flatten(widen(bias)) if present(bias) else product

  factor = flatten(quant_scale)
  packed = int64(factor)
  fixed = clip(rint(sums * view(uint32(packed & 0xFFFFE000), float32)), -256, 255)
  steps = (
      fixed + float32(int32(packed << 18 >> 55)) if quant_scale.dtype == uint64
      else sums * factor + flatten(quant_offset) if present(quant_offset) else sums * factor
  )
  quantised = convert(steps, int8, "rint", saturate=True, nan_to_zero=True)
  y = quantised if y.dtype == int8 else cast(sums, y.dtype)
chips:
  ascend950: &ascend950
    inputs:
      - name: x
        dtype: [float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, float16, bfloat16, float16, bfloat16, float16,
          bfloat16, float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16]
      - name: weight
        dtype: [int8, int8, int8, int4, int4, int4, int8, int8, int8, int4, int4, int4, int4, int4,
          int4, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, hifloat8, hifloat8, hifloat8, int32,
          int32, int32, int32, int32, int32, int32, int32, int32, float4_e2m1, float4_e2m1,
          float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, int8, int8]
        format: [ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ,
          ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, ND, FRACTAL_NZ_C0_2, FRACTAL_NZ_C0_2,
          FRACTAL_NZ_C0_2, ND, ND, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ, FRACTAL_NZ_C0_2,
          FRACTAL_NZ_C0_2, FRACTAL_NZ_C0_2, ND, ND, ND, FRACTAL_NZ_C0_2, FRACTAL_NZ_C0_2,
          FRACTAL_NZ_C0_2, FRACTAL_NZ, FRACTAL_NZ]
        bin_query_dtype: [int8, int8, int8, int4, int4, int4, int8, int8, int8, int4, int4, int4,
          int4, int4, int4, float8_e4m3fn, float8_e4m3fn, float8_e4m3fn, hifloat8, hifloat8,
          hifloat8, int4, int4, int4, int4, int4, int4, int4, int4, int4, float4_e2m1, float4_e2m1,
          float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1,
          float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, float4_e2m1, int8, int8]
      - name: antiquant_scale
        dtype: [float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, float8_e8m0, float8_e8m0, float8_e8m0, float8_e8m0,
          float16, bfloat16, float8_e8m0, float8_e8m0, float8_e8m0, float8_e8m0, float8_e8m0,
          float8_e8m0, float16, bfloat16, bfloat16, float16, bfloat16]
      - {name: antiquant_offset, dtype: x}
      - {name: quant_scale, dtype: uint64}
      - name: bias
        dtype: [float16, float32, bfloat16, float16, float32, bfloat16, float16, float32, bfloat16,
          float16, float32, bfloat16, float16, float32, bfloat16, float16, float32, bfloat16,
          float16, float32, bfloat16, float16, float32, bfloat16, float16, float32, bfloat16,
          float16, float32, bfloat16, float16, bfloat16, float16, bfloat16, float16, bfloat16,
          float16, float32, bfloat16, float16, float32, bfloat16, float16, float32, bfloat16,
          float16, float32]
    outputs:
      - name: y
        dtype: [float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, int8, int8, int8, int8,
          int8, int8, float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16,
          bfloat16, float16, bfloat16, bfloat16, int8, int8, int8, float16, bfloat16, bfloat16,
          float16, bfloat16, float16, bfloat16, float16, bfloat16, float16, bfloat16, bfloat16,
          float16, bfloat16, bfloat16, float16, bfloat16, bfloat16, float16, bfloat16]
    extend: {aclnnSupport.value: support_aclnn}
  ascend910b: &ascend910b {extend: {aclnnSupport.value: support_aclnn}}
  ascend910_93: *ascend910b
  ascend310p:
    inputs:
      - {name: weight, bin_query_dtype: [int8, int8]}
    signatures:
      - x: float16
        weight: [int8, int8@FRACTAL_NZ]
        antiquant_scale: float16
        antiquant_offset: float16
        quant_scale: uint64
        quant_offset: float32
        bias: float16
        y: float16
    extend: {aclnnSupport.value: support_aclnn}
  ascend350: *ascend950
