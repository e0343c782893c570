op: RmsNormGrad
description: The gradients of RmsNorm's x and gamma, from that of its result.
origin: cann
inputs:
  - {name: dy, auto_contiguous: true}
  - {name: x, auto_contiguous: true}
  - {name: rstd, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
outputs: [dx, dgamma]
signatures:
  - {dy: [float16, bfloat16], x: dy, rstd: float32, gamma: float32, dx: dy, dgamma: float32}
  - {dy: [float16, float32, bfloat16], x: dy, rstd: float32, gamma: dy, dx: dy, dgamma: float32}
require:
  - x.shape == dy.shape, "dy and x have one shape"
  - gamma.shape == x.shape[-gamma.ndim:], "gamma has the shape of the last axes of x"
  - rstd.shape == x.shape[:-gamma.ndim] + [1] * gamma.ndim or rstd.shape == x.shape[:-gamma.ndim],
    "rstd has one value for each normalised row"
compute: |
  inverse = reshape(cast(rstd, widen(x.dtype)), x.shape[:-gamma.ndim] + [1] * gamma.ndim)
  normed = widen(x) * inverse
  weighted = widen(dy) * widen(gamma)
  along = mean(weighted * normed, axis=range(-gamma.ndim, 0), keepdims=True)
  dx = cast((weighted - normed * along) * inverse, dx.dtype)
  dgamma = cast(sum(widen(dy) * normed, axis=range(x.ndim - gamma.ndim)), dgamma.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: rms_norm_grad_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    signatures:
      - {dy: [float16, float32], x: dy, rstd: float32, gamma: dy, dx: dy, dgamma: float32}
    need_check_support: unset
    precision_reduce: unset
  ascend910: *ascend310p
