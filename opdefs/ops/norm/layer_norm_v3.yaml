op: LayerNormV3
description: Brings the trailing axes to zero mean and unit variance, then scales and shifts.
origin: cann
inputs: [x, gamma, beta]
outputs: [y, mean, rstd]
attrs:
  begin_norm_axis: {type: int, default: 0}
  begin_params_axis: {type: int, default: 0}
  epsilon: {type: float, default: 1e-5}
signatures:
  - {x: [float32, float16], gamma: float32, beta: float32, y: x, mean: float32, rstd: float32}
  - {x: float16, gamma: float16, beta: float16, y: float16, mean: float16, rstd: float16}
  - {x: bfloat16, gamma: [float32, bfloat16], beta: gamma, y: bfloat16, mean: gamma, rstd: gamma}
require:
  - -x.ndim <= begin_norm_axis < x.ndim, "begin_norm_axis is an axis of x"
  - gamma.shape == x.shape[begin_params_axis:], "gamma has the shape of x from begin_params_axis on"
  - beta.shape == gamma.shape, "beta has the shape of gamma"
  - -x.ndim <= begin_params_axis < x.ndim, "begin_params_axis is an axis of x"
compute: |
  axes = range(begin_norm_axis % x.ndim, x.ndim)
  wide = widen(x)
  average = mean(wide, axis=axes, keepdims=True)
  centred = wide - average
  inverse = 1 / sqrt(mean(centred * centred, axis=axes, keepdims=True) + epsilon)
  y = cast(centred * inverse * widen(gamma) + widen(beta), y.dtype)
  mean = cast(average, mean.dtype)
  rstd = cast(inverse, rstd.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: layer_norm_v3_apt}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's README, which does not list them by chip
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float32, float16]}
    inferred: dtypes from the operator's README, which does not list them by chip
