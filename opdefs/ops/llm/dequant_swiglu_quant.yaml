op: DequantSwigluQuant
description: >-
  Scales the int32 sums of a matrix product to floats, applies SwiGLU, and quantises the result.
  group_index counts the rows of each expert, which has a row of its own in the scales and the bias.
origin: cann
inputs:
  - x
  - {name: weight_scale, dtype: float32, kind: optional}
  - {name: activation_scale, dtype: float32, kind: optional}
  - {name: bias, kind: optional}
  - {name: quant_scale, dtype: float32, kind: optional}
  - {name: quant_offset, dtype: float32, kind: optional}
  - {name: group_index, kind: optional}
outputs:
  - y
  - {name: scale, dtype: float32}
attrs:
  activate_left: {type: bool, default: false}
  quant_mode: {type: str, default: static, choices: [static, dynamic]}
  dst_type: {type: dtype, of: y, default: int8, version: 2}
  round_mode: {type: str, default: rint, choices: [rint, round, floor, ceil, trunc], version: 2}
  activate_dim: {type: int, default: -1, version: 2}
  swiglu_mode: {type: int, default: 0, choices: [0, 1, 2, 3], version: 2}
  clamp_limit: {type: float, default: 7.0, version: 2}
  glu_alpha: {type: float, default: 1.702, version: 2}
  glu_bias: {type: float, default: 1.0, version: 2}
sets:
  biases: [float32, bfloat16, float16, int32]
  quantised: [int8, float8_e4m3fn, float8_e5m2, float4_e2m1, float4_e1m2]
signatures:
  - {x: [bfloat16, float16], bias: float32, group_index: int64, y: int8}
  - {x: int32, bias: [float16, bfloat16, float32, int32], group_index: int64, y: int8}
require:
  - x.ndim >= 2, "x has at least two axes"
  - -x.ndim <= activate_dim < x.ndim, "activate_dim is an axis of x"
  - x.shape[activate_dim] % 2 == 0, "x has an even length along activate_dim"
  - activate_dim % x.ndim == x.ndim - 1 or not present(group_index),
    "with group_index, activate_dim is the last axis"
  - present(weight_scale) == (x.dtype == int32), "int32 needs weight_scale, and floats take none"
  - x.dtype == int32 or not (present(activation_scale) or present(bias)),
    "activation_scale and bias are for int32"
  - group_index.ndim == 1 and group_index.size > 0, "group_index is a list of counts"
  - weight_scale.shape == [group_index.size if present(group_index) else 1, x.shape[-1]]
    or (weight_scale.shape == x.shape[-1:] and (not present(group_index) or group_index.size == 1)),
    "weight_scale has a row for each group, with one value for each column"
  - bias.shape == [group_index.size if present(group_index) else 1, x.shape[-1]]
    or (bias.shape == x.shape[-1:] and (not present(group_index) or group_index.size == 1)),
    "bias has a row for each group, with one value for each column"
  - activation_scale.shape == x.shape[:-1] or activation_scale.shape == x.shape[:-1] + [1],
    "activation_scale has one value for each row"
  - quant_scale.shape == [group_index.size if present(group_index) else 1,
                          x.shape[-1] // (2 if activate_dim % x.ndim == x.ndim - 1 else 1)]
    or quant_scale.shape in ([group_index.size if present(group_index) else 1],
                             [group_index.size if present(group_index) else 1, 1])
    or (quant_scale.shape == [x.shape[-1] // (2 if activate_dim % x.ndim == x.ndim - 1 else 1)]
        and (not present(group_index) or group_index.size == 1)),
    "for each group, quant_scale has one value, or one for each column of y"
  - quant_offset.shape == quant_scale.shape, "quant_offset has the shape of quant_scale"
  - quant_mode == "dynamic" or present(quant_scale), "a static quant_mode needs quant_scale"
  - not present(quant_offset) or (quant_mode == "static" and present(quant_scale)),
    "quant_offset is for a static quant_mode"
  - y.dtype.bits == 4 or round_mode == ("round" if y.dtype == hifloat8 else "rint"),
    "round_mode is round for hifloat8, and rint for int8 and float8"
  - y.dtype.bits == 8 or x.shape[-1] % (4 if activate_dim % x.ndim == x.ndim - 1 else 2) == 0,
    "float4 needs an even last axis in y"
  - swiglu_mode == 0 or 0 < clamp_limit < inf, "clamp_limit is positive and finite"
compute: |
  is_grouped = present(group_index)
  groups = group_index.size if is_grouped else 1
  rows = reshape(arange(prod(x.shape[:-1])), x.shape[:-1] + [1])
  group = sum(int32(rows >= cumsum(int64(group_index), 0)), axis=-1)
  is_counted = group < groups

  weights = reshape(weight_scale, [groups, x.shape[-1]])
  biases = reshape(bias, [groups, x.shape[-1]])
  row_weights = take(weights, group, axis=0, mode="clip") if is_grouped else weights
  row_biases = take(biases, group, axis=0, mode="clip") if is_grouped else biases
  sums = x + row_biases if present(bias) and bias.dtype == int32 else x
  by_column = float32(sums) * row_weights if present(weight_scale) else float32(sums)
  row_scales = reshape(activation_scale, x.shape[:-1] + [1])
  by_row = by_column * row_scales if present(activation_scale) else by_column
  real = by_row + widen(row_biases) if present(bias) and bias.dtype != int32 else by_row

  # Mode 1 pairs neighbours, and its gate always comes first. The others pair the two halves.
  half = x.shape[activate_dim] // 2
  step, apart = (2, 1) if swiglu_mode == 1 else (1, half)
  gate_at, linear_at = (0, apart) if activate_left or swiglu_mode == 1 else (apart, 0)
  gate = slice(real, [gate_at], [gate_at + half * step], [step], [activate_dim])
  linear = slice(real, [linear_at], [linear_at + half * step], [step], [activate_dim])
  capped, clipped = minimum(gate, clamp_limit), clip(linear, -clamp_limit, clamp_limit)
  gated = (
      silu(gate) * linear if swiglu_mode == 0
      else minimum(silu(gate), clamp_limit) * clipped if swiglu_mode == 3
      else capped / (1 + exp(capped * -glu_alpha)) * (clipped + glu_bias)
  )

  table = [groups, quant_scale.size // groups]
  scales = reshape(quant_scale, table)
  offsets = reshape(quant_offset, table)
  row_steps = take(scales, group, axis=0, mode="clip") if is_grouped else scales
  row_offsets = take(offsets, group, axis=0, mode="clip") if is_grouped else offsets
  divided = gated / row_steps if present(quant_scale) else gated
  static = divided + row_offsets if present(quant_offset) else divided
  smooth = gated * row_steps if present(quant_scale) else gated
  fitted = max(abs(smooth), axis=-1) / y.dtype.max
  levels = smooth / fitted[..., None] if quant_mode == "dynamic" else static
  kept = where(is_counted[..., None], levels, 0) if is_grouped else levels
  rounding = round_mode if y.dtype.bits == 4 else "round" if y.dtype == hifloat8 else "rint"
  y = convert(kept, y.dtype, rounding, saturate=True, nan_to_zero=True)
  found = fitted if quant_mode == "dynamic" else zeros(gated.shape[:-1], float32)
  scale = where(is_counted, found, 0) if is_grouped else found
chips:
  ascend950:
    signatures:
      - {x: int32, bias: biases, group_index: int64, y: quantised}
      - {x: [float16, bfloat16], bias: float32, group_index: int64, y: quantised}
      - {x: int32, bias: biases, group_index: int64, y: hifloat8}
      - {x: [float16, bfloat16], bias: float32, group_index: int64, y: hifloat8}
      - {x: int32, bias: biases, group_index: int32, y: quantised}
      - {x: [float16, bfloat16], bias: float32, group_index: int32, y: quantised}
      - {x: int32, bias: biases, group_index: int32, y: hifloat8}
      - {x: [float16, bfloat16], bias: float32, group_index: int32, y: hifloat8}
    extend: {opFile.value: dequant_swiglu_quant_apt}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {x: [float16, int32], bias: [float16, float32, int32]}
  kirinx90: *kirin9030
