op: AddLayerNorm
description: LayerNorm of the sum of two tensors and a bias; the sum is an output too.
origin: cann
inputs:
  - {name: x1, auto_contiguous: true}
  - {name: x2, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
  - {name: beta, auto_contiguous: true}
  - {name: bias, kind: optional, auto_contiguous: true}
outputs:
  - y
  - {name: mean, dtype: float32}
  - {name: rstd, dtype: float32}
  - x
attrs:
  epsilon: {type: float, default: 1e-5}
  additional_output: {type: bool, default: false}
sets:
  narrow: [float16, bfloat16]
signatures:
  - {x1: float32, x2: narrow, gamma: x1, beta: x1, bias: x1, y: x1, x: x1}
  - {x1: narrow, x2: float32, gamma: x2, beta: x2, bias: x2, y: x2, x: x2}
  - {x1: narrow, x2: x1, gamma: float32, beta: float32, bias: x1, y: x1, x: x1}
  - {x1: [float16, bfloat16, float32], x2: x1, gamma: x1, beta: x1, bias: x1, y: x1, x: x1}
require:
  - x2.shape == x1.shape, "x1 and x2 have one shape"
  - gamma.shape == x1.shape[-gamma.ndim:], "gamma has the shape of the last axes of x1"
  - beta.shape == gamma.shape, "beta has the shape of gamma"
  - bias.shape == gamma.shape or bias.shape == x1.shape, "bias has the shape of gamma or of x1"
compute: |
  axes = range(-gamma.ndim, 0)
  both = widen(x1) + widen(x2)
  total = both + widen(bias) if present(bias) else both
  average = mean(total, axis=axes, keepdims=True)
  centred = total - average
  inverse = 1 / sqrt(mean(centred * centred, axis=axes, keepdims=True) + epsilon)
  y = cast(centred * inverse * widen(gamma) + widen(beta), y.dtype)
  mean = cast(average, mean.dtype)
  rstd = cast(inverse, rstd.dtype)
  x = cast(total, x.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    signatures:
      - {x1: [float16, float32], x2: x1, gamma: x1, beta: x1, bias: x1, y: x1, x: x1}
    dynamic_format: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
