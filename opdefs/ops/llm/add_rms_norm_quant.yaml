op: AddRmsNormQuant
description: AddRmsNorm, then one or two quantisations with given scales and zero points.
origin: cann
inputs:
  - {name: x1, auto_contiguous: true}
  - {name: x2, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
  - {name: scales1, auto_contiguous: true}
  - {name: scales2, kind: optional, auto_contiguous: true}
  - {name: zero_points1, kind: optional, auto_contiguous: true}
  - {name: zero_points2, kind: optional, auto_contiguous: true}
  - {name: beta, kind: optional, auto_contiguous: true}
outputs:
  - {name: y1, auto_contiguous: true}
  - {name: y2, auto_contiguous: true}
  - {name: x, auto_contiguous: true}
attrs:
  axis: {type: int, default: -1}
  epsilon: {type: float, default: 1e-6}
  div_mode: {type: bool, default: true}
  dst_type: {type: dtype, of: [y1, y2], default: int8}
signatures:
  - &row {x1: float16, x2: x1, gamma: x1, scales1: float32, scales2: scales1, zero_points1: int32,
          zero_points2: zero_points1, beta: x1, y1: int8, y2: y1, x: x1}
  - {<<: *row, x1: bfloat16, scales1: bfloat16, zero_points1: bfloat16}
  - {<<: *row, x1: bfloat16}
require:
  - x2.shape == x1.shape, "x1 and x2 have one shape"
  - gamma.shape == x1.shape[-gamma.ndim:], "gamma has the shape of the last axes of x1"
  - beta.shape == gamma.shape, "beta has the shape of gamma"
  - scales1.shape == gamma.shape or scales1.shape == [1],
    "scales1 has the shape of gamma, or one value"
  - scales2.shape == scales1.shape, "scales2 has the shape of scales1"
  - zero_points1.shape == scales1.shape, "zero_points1 has the shape of scales1"
  - zero_points2.shape == scales1.shape, "zero_points2 has the shape of scales1"
  - present(scales2) or not present(zero_points2), "zero_points2 needs scales2"
  - axis in (-1, x1.ndim - 1), "axis is the last one"
compute: |
  total = widen(x1) + widen(x2)
  inverse = 1 / sqrt(mean(total * total, axis=range(-gamma.ndim, 0), keepdims=True) + epsilon)
  scaled = total * inverse * widen(gamma)
  normed = scaled + widen(beta) if present(beta) else scaled
  x = cast(total, x.dtype)

  steps1 = normed / widen(scales1) if div_mode else normed * widen(scales1)
  steps2 = normed / widen(scales2) if div_mode else normed * widen(scales2)
  shifted1 = steps1 + cast(zero_points1, normed.dtype) if present(zero_points1) else steps1
  shifted2 = steps2 + cast(zero_points2, normed.dtype) if present(zero_points2) else steps2
  rounding = "round" if y1.dtype == hifloat8 else "rint"
  y1 = convert(shifted1, y1.dtype, rounding, saturate=True, nan_to_zero=True)
  second = convert(shifted2, y2.dtype, rounding, saturate=True, nan_to_zero=True)
  y2 = second if present(scales2) else zeros([1], y2.dtype)
chips:
  ascend950:
    inputs:
      - {name: x1, auto_contiguous: false}
      - {name: x2, auto_contiguous: false}
      - {name: gamma, auto_contiguous: false}
      - {name: scales1, auto_contiguous: false}
      - {name: scales2, auto_contiguous: false}
      - {name: zero_points1, auto_contiguous: false}
      - {name: zero_points2, auto_contiguous: false}
      - {name: beta, auto_contiguous: false}
    outputs:
      - {name: y1, auto_contiguous: false}
      - {name: y2, auto_contiguous: false}
      - {name: x, auto_contiguous: false}
    signatures:
      - &integer_zero {<<: *row, x1: [float16, bfloat16]}
      - &alike {<<: *row, x1: [float32, float16, bfloat16], scales1: x1, zero_points1: x1}
      - &float_zero {<<: *integer_zero, zero_points1: float32}
      - {<<: *integer_zero, y1: float8_e4m3fn}
      - {<<: *alike, y1: float8_e4m3fn}
      - {<<: *float_zero, y1: float8_e4m3fn}
      - {<<: *integer_zero, y1: float8_e5m2}
      - {<<: *alike, y1: float8_e5m2}
      - {<<: *float_zero, y1: float8_e5m2}
      - {<<: *integer_zero, y1: hifloat8}
      - {<<: *alike, y1: hifloat8}
      - {<<: *float_zero, y1: hifloat8}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: add_rms_norm_quant_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    only: {x: float16}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
