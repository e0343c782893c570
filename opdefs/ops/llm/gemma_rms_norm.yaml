op: GemmaRmsNorm
description: RmsNorm that scales by 1 + gamma, so that weights of zero change nothing.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
outputs: [y, rstd]
attrs:
  epsilon: {type: float, default: 1e-6}
signatures:
  - {x: [bfloat16, float16, float32], gamma: x, y: x, rstd: float32}
require:
  - gamma.shape == x.shape[-gamma.ndim:], "gamma has the shape of the last axes of x"
compute: |
  wide = widen(x)
  inverse = 1 / sqrt(mean(wide * wide, axis=range(-gamma.ndim, 0), keepdims=True) + epsilon)
  y = cast(wide * inverse * (widen(gamma) + 1), y.dtype)
  rstd = cast(inverse, rstd.dtype)
chips:
  ascend950:
    signatures:
      - {x: [float16, bfloat16], gamma: float32, y: x, rstd: float32}
      - {x: [float16, float32, bfloat16], gamma: x, y: x, rstd: float32}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: gemma_rms_norm_apt}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {x: [float16, float32]}
  kirinx90: *kirin9030
