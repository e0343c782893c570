op: AddRmsNormDynamicQuant
description: >-
  AddRmsNorm, then one or two quantisations of each row, scaled so that its largest magnitude fills
  the range.
origin: cann
inputs:
  - {name: x1, auto_contiguous: true}
  - {name: x2, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
  - {name: smooth_scale1, kind: optional, auto_contiguous: true}
  - {name: smooth_scale2, kind: optional, auto_contiguous: true}
  - {name: beta, kind: optional, auto_contiguous: true}
outputs:
  - {name: y1, auto_contiguous: true}
  - {name: y2, auto_contiguous: true}
  - {name: x, auto_contiguous: true}
  - {name: scale1, dtype: float32, auto_contiguous: true}
  - {name: scale2, dtype: float32, auto_contiguous: true}
attrs:
  epsilon: {type: float, default: 1e-6}
  output_mask: {type: list_bool, default: []}
  dst_type: {type: dtype, of: [y1, y2], default: int8}
signatures:
  - &int8 {x1: [float16, bfloat16], x2: x1, gamma: x1, smooth_scale1: x1, smooth_scale2: x1,
           beta: x1, y1: int8, y2: y1, x: x1}
  - {<<: *int8, y1: float8_e4m3fn}
  - {<<: *int8, y1: float8_e5m2}
  - {<<: *int8, y1: hifloat8}
  - {<<: *int8, y1: int4}
require:
  - x1.ndim >= 2, "x1 has at least two axes"
  - x2.shape == x1.shape, "x1 and x2 have one shape"
  - gamma.shape == x1.shape[-1:], "gamma has one value for each column"
  - smooth_scale1.shape == gamma.shape, "smooth_scale1 has the shape of gamma"
  - smooth_scale2.shape == gamma.shape, "smooth_scale2 has the shape of gamma"
  - beta.shape == gamma.shape, "beta has the shape of gamma"
  - y1.dtype != int4 or x1.shape[-1] % 2 == 0, "int4 needs an even last axis"
  - len(output_mask) == 0 or (len(output_mask) == 2 and any(output_mask)),
    "output_mask is empty, or two flags that are not both false"
  - len(output_mask) > 0 or present(smooth_scale1) or not present(smooth_scale2),
    "without output_mask, smooth_scale2 needs smooth_scale1"
  - len(output_mask) == 0 or output_mask[0] or not present(smooth_scale1),
    "output_mask keeps y1 if smooth_scale1 is given"
  - len(output_mask) == 0 or output_mask[1] or not present(smooth_scale2),
    "output_mask keeps y2 if smooth_scale2 is given"
compute: |
  total = widen(x1) + widen(x2)
  inverse = 1 / sqrt(mean(total * total, axis=-1, keepdims=True) + epsilon)
  scaled = total * inverse * widen(gamma)
  normed = scaled + widen(beta) if present(beta) else scaled
  x = cast(total, x.dtype)

  smooth1 = normed * widen(smooth_scale1) if present(smooth_scale1) else normed
  smooth2 = normed * widen(smooth_scale2) if present(smooth_scale2) else normed
  step1 = max(abs(smooth1), axis=-1, keepdims=True) * (1 / y1.dtype.max)
  step2 = max(abs(smooth2), axis=-1, keepdims=True) * (1 / y2.dtype.max)
  rounding = "round" if y1.dtype == hifloat8 else "rint"
  first = convert(smooth1 / step1, y1.dtype, rounding, saturate=True, nan_to_zero=True)
  second = convert(smooth2 / step2, y2.dtype, rounding, saturate=True, nan_to_zero=True)

  has_first = len(output_mask) == 0 or output_mask[0]
  has_second = present(smooth_scale2) if len(output_mask) == 0 else output_mask[1]
  y1 = first if has_first else zeros([1], y1.dtype)
  y2 = second if has_second else zeros([1], y2.dtype)
  scale1 = cast(squeeze(step1, axis=-1), scale1.dtype) if has_first else zeros([1], scale1.dtype)
  scale2 = cast(squeeze(step2, axis=-1), scale2.dtype) if has_second else zeros([1], scale2.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  ascend910b: &ascend910b
    only: {y1: [int8, int4]}
  ascend910_93: *ascend910b
  kirin9030: &kirin9030
    only: {x1: float16, y1: int8}
  kirinx90: *kirin9030
