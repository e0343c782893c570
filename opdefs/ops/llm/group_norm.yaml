op: GroupNorm
description: >-
  Brings each group of a sample's channels to zero mean and unit variance, then scales and shifts
  each channel.
origin: cann
inputs: [x, gamma, beta]
outputs: [y, mean, variance]
attrs:
  num_groups: int
  data_format: {type: str, default: NCHW}
  eps: {type: float, default: 1e-4}
  is_training: {type: bool, default: true}
signatures:
  - {x: [float16, float32], gamma: x, beta: x, y: x, mean: x, variance: x}
require:
  - x.ndim >= 2, "x has an axis of samples and one of channels"
  - data_format in ("NCHW", "NCDHW", "ND") and x.origin_format not in ("NHWC", "NDHWC"),
    "the channels are on axis 1, in data_format and in x"
  - num_groups > 0 and x.shape[1] % num_groups == 0, "num_groups divides the channels"
  - gamma.shape == x.shape[1:2], "gamma has one value for each channel"
  - beta.shape == gamma.shape, "beta has the shape of gamma"
compute: |
  channels = [num_groups, x.shape[1] // num_groups]
  groups = reshape(widen(x), [len(x)] + channels + [prod(x.shape[2:])])
  average = mean(groups, axis=[2, 3], keepdims=True)
  centred = groups - average
  spread = mean(centred * centred, axis=[2, 3], keepdims=True)
  scaled = centred * (1 / sqrt(spread + eps)) * reshape(widen(gamma), channels + [1])
  y = cast(reshape(scaled + reshape(widen(beta), channels + [1]), x.shape), y.dtype)
  mean = cast(reshape(average, [len(x), num_groups]), mean.dtype)
  variance = cast(reshape(spread, [len(x), num_groups]), variance.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: group_norm_apt}
