op: AdaLayerNormV2
description: LayerNorm of the last axis, then a scale and a shift that each sequence has for itself.
origin: cann
inputs:
  - x
  - scale
  - shift
  - {name: weight, kind: optional}
  - {name: bias, kind: optional}
outputs: [out, mean, rstd]
attrs:
  epsilon: {type: float, default: 1e-5}
signatures:
  - &row {x: float32, scale: x, shift: x, weight: x, bias: weight, out: x, mean: x, rstd: x}
  - {<<: *row, x: float16, weight: [float16, float32]}
  - {<<: *row, x: bfloat16, weight: [bfloat16, float32]}
require:
  - x.ndim >= 2, "x has an axis of tokens and one of features"
  - scale.shape == x.shape[:-2] + x.shape[-1:] or scale.shape == x.shape[:-2] + [1, x.shape[-1]],
    "scale has one row for each sequence"
  - shift.shape == x.shape[:-2] + x.shape[-1:] or shift.shape == x.shape[:-2] + [1, x.shape[-1]],
    "shift has one row for each sequence"
  - weight.shape == x.shape[-1:], "weight has one value for each feature"
  - bias.shape == x.shape[-1:], "bias has one value for each feature"
compute: |
  average = mean(widen(x), axis=-1, keepdims=True)
  centred = widen(x) - average
  inverse = 1 / sqrt(mean(centred * centred, axis=-1, keepdims=True) + epsilon)
  normed = centred * inverse
  weighted = normed * widen(weight) if present(weight) else normed
  biased = weighted + widen(bias) if present(bias) else weighted
  rows = x.shape[:-2] + [1, x.shape[-1]]
  out = cast(biased * (1 + reshape(widen(scale), rows)) + reshape(widen(shift), rows), out.dtype)
  mean = cast(average, mean.dtype)
  rstd = cast(inverse, rstd.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: ada_layer_norm_v2_apt}
  ascend910b: {}
  ascend910_93: {}
