op: RmsNorm
description: Divides by the root mean square over the axes that gamma spans, then scales by gamma.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
outputs: [y, rstd]
attrs:
  epsilon: {type: float, default: 1e-6}
signatures:
  - {x: [float16, bfloat16], gamma: float32, y: x, rstd: float32}
  - {x: [float16, float32, bfloat16], gamma: x, y: x, rstd: float32}
require:
  - gamma.shape == x.shape[-gamma.ndim:], "gamma has the shape of the last axes of x"
compute: |
  wide = widen(x)
  inverse = 1 / sqrt(mean(wide * wide, axis=range(-gamma.ndim, 0), keepdims=True) + epsilon)
  y = cast(wide * inverse * widen(gamma), y.dtype)
  rstd = cast(inverse, rstd.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: rms_norm_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    signatures:
      - {x: [float16, float32], gamma: x, y: x, rstd: float32}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  ascend910: *ascend310p
  kirin9030: *ascend310p
  kirinx90: *ascend310p
onnx:
  - {op: NPURmsNorm, opsets: 11-18}
  - {op: NPURmsNorm, opsets: 1, domain: npu}
