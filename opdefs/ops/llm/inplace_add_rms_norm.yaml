op: InplaceAddRmsNorm
description: AddRmsNorm in place. x1 becomes the normalised sum, and x2 the sum.
origin: cann
inputs:
  - {name: x1, dtype: [float16, float32, bfloat16], auto_contiguous: true}
  - {name: x2, dtype: x1, auto_contiguous: true}
  - {name: gamma, dtype: x1, auto_contiguous: true}
outputs:
  - {name: x1, dtype: x1, auto_contiguous: true}
  - {name: rstd, dtype: float32, auto_contiguous: true}
  - {name: x2, dtype: x1, auto_contiguous: true}
attrs:
  epsilon: {type: float, default: 1e-6}
require:
  - x2.shape == x1.shape, "x1 and x2 have one shape"
  - gamma.shape == x1.shape[-gamma.ndim:], "gamma has the shape of the last axes of x1"
compute: |
  total = widen(x1) + widen(x2)
  inverse = 1 / sqrt(mean(total * total, axis=range(-gamma.ndim, 0), keepdims=True) + epsilon)
  x1 = cast(total * inverse * widen(gamma), x1.dtype)
  rstd = cast(inverse, rstd.dtype)
  x2 = cast(total, x2.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: inplace_add_rms_norm_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    only: {x1: [float16, float32]}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
