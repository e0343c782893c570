op: DeepNorm
description: LayerNorm of alpha * x + gx, where x is a residual and gx the output of its sublayer.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: gx, auto_contiguous: true}
  - {name: beta, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
outputs: [mean, rstd, y]
attrs:
  alpha: {type: float, default: 0.3}
  epsilon: {type: float, default: 1e-6}
signatures:
  - {x: [float16, float32, bfloat16], gx: x, beta: x, gamma: x, mean: float32, rstd: float32, y: x}
require:
  - gx.shape == x.shape, "x and gx have one shape"
  - gamma.ndim < x.ndim and gamma.shape == x.shape[-gamma.ndim:],
    "gamma has the shape of the last axes of x, but not of all"
  - beta.shape == gamma.shape, "beta has the shape of gamma"
compute: |
  axes = range(-gamma.ndim, 0)
  total = widen(x) * alpha + widen(gx)
  average = mean(total, axis=axes, keepdims=True)
  centred = total - average
  inverse = 1 / sqrt(mean(centred * centred, axis=axes, keepdims=True) + epsilon)
  mean = cast(average, mean.dtype)
  rstd = cast(inverse, rstd.dtype)
  y = cast(centred * inverse * widen(gamma) + widen(beta), y.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: deep_norm}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    only: {x: [float16, float32]}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
