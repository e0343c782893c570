op: GroupNormSilu
description: GroupNorm with optional weights, followed by SiLU.
origin: cann
inputs:
  - x
  - {name: gamma, kind: optional}
  - {name: beta, kind: optional}
outputs: [y, mean, rstd]
attrs:
  num_groups: int
  eps: {type: float, default: 1e-5}
  activate_silu: {type: bool, default: true}
signatures:
  - {x: [float16, float32], gamma: x, beta: x, y: x, mean: x, rstd: x}
  - {x: float16, gamma: float32, beta: gamma, y: x, mean: x, rstd: x}
require:
  - x.ndim >= 2, "x has an axis of samples and one of channels"
  - x.origin_format not in ("NHWC", "NDHWC"), "the channels of x are on axis 1"
  - num_groups > 0 and x.shape[1] % num_groups == 0, "num_groups divides the channels"
  - gamma.shape == x.shape[1:2], "gamma has one value for each channel"
  - beta.shape == x.shape[1:2], "beta has one value for each channel"
compute: |
  channels = [num_groups, x.shape[1] // num_groups]
  groups = reshape(widen(x), [len(x)] + channels + [prod(x.shape[2:])])
  average = mean(groups, axis=[2, 3], keepdims=True)
  centred = groups - average
  inverse = 1 / sqrt(mean(centred * centred, axis=[2, 3], keepdims=True) + eps)
  normed = centred * inverse
  scaled = normed * reshape(widen(gamma), channels + [1]) if present(gamma) else normed
  shifted = scaled + reshape(widen(beta), channels + [1]) if present(beta) else scaled
  y = cast(reshape(silu(shifted) if activate_silu else shifted, x.shape), y.dtype)
  mean = cast(reshape(average, [len(x), num_groups]), mean.dtype)
  rstd = cast(reshape(inverse, [len(x), num_groups]), rstd.dtype)
chips:
  ascend950:
    signatures:
      - {x: [float16, float32, bfloat16], gamma: x, beta: x, y: x, mean: x, rstd: x}
      - {x: [float16, bfloat16], gamma: float32, beta: gamma, y: x, mean: gamma, rstd: gamma}
    dynamic_format: false
    precision_reduce: unset
    extend: {aclnnSupport.value: support_aclnn, opFile.value: group_norm_silu_apt}
  ascend910b: &ascend910b
    signatures:
      - {x: [float16, float32, bfloat16], gamma: x, beta: x, y: x, mean: x, rstd: x}
      - {x: [float16, bfloat16], gamma: float32, beta: gamma, y: x, mean: x, rstd: x}
    dynamic_format: false
    precision_reduce: unset
    extend: {aclnnSupport.value: support_aclnn}
  ascend910_93: *ascend910b
  ascend310p:
    dynamic_format: false
    precision_reduce: unset
    extend: {aclnnSupport.value: support_aclnn}
  kirin9030: {}
  kirinx90: {}
