op: AddRmsNorm
description: RmsNorm of the sum of two tensors; the sum is an output too.
origin: cann
inputs:
  - {name: x1, auto_contiguous: true}
  - {name: x2, auto_contiguous: true}
  - {name: gamma, auto_contiguous: true}
outputs:
  - {name: y, auto_contiguous: true}
  - {name: rstd, auto_contiguous: true}
  - {name: x, auto_contiguous: true}
attrs:
  epsilon: {type: float, default: 1e-6}
signatures:
  - {x1: [float16, float32, bfloat16], x2: x1, gamma: x1, y: x1, rstd: float32, x: x1}
require:
  - x1.shape == x2.shape, "x1 and x2 have one shape"
  - gamma.shape == x1.shape[-gamma.ndim:], "gamma has the shape of the last axes of x1"
compute: |
  total = widen(x1) + widen(x2)
  inverse = 1 / sqrt(mean(total * total, axis=range(-gamma.ndim, 0), keepdims=True) + epsilon)
  y = cast(total * inverse * widen(gamma), y.dtype)
  rstd = cast(inverse, rstd.dtype)
  x = cast(total, x.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: add_rms_norm_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    only: {x1: [float16, float32]}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
onnx:
  - {op: NPUAddRmsNorm, opsets: 11-18}
  - {op: NPUAddRmsNorm, opsets: 1, domain: npu}
