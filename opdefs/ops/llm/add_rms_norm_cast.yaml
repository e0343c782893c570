op: AddRmsNormCast
description: AddRmsNorm, with the normalised values in float32 as well.
origin: cann
inputs:
  - {name: x1, auto_contiguous: true}
  - {name: x2, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
outputs:
  - {name: y1, auto_contiguous: true}
  - {name: y2, auto_contiguous: true}
  - {name: rstd, auto_contiguous: true}
  - {name: x, auto_contiguous: true}
attrs:
  epsilon: {type: float, default: 1e-6}
signatures:
  - {x1: [float16, bfloat16], x2: x1, gamma: x1, y1: float32, y2: x1, rstd: float32, x: x1}
require:
  - x2.shape == x1.shape, "x1 and x2 have one shape"
  - gamma.shape == x1.shape[-gamma.ndim:], "gamma has the shape of the last axes of x1"
compute: |
  total = widen(x1) + widen(x2)
  inverse = 1 / sqrt(mean(total * total, axis=range(-gamma.ndim, 0), keepdims=True) + epsilon)
  normed = total * inverse * widen(gamma)
  y1 = cast(normed, y1.dtype)
  y2 = cast(normed, y2.dtype)
  rstd = cast(inverse, rstd.dtype)
  x = cast(total, x.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: add_rms_norm_cast_apt}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {x: float16}
  kirinx90: *kirin9030
