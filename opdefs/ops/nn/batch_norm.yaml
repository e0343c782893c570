op: BatchNorm
description: Normalises each channel, with given statistics or the batch's, then scales and shifts.
origin: cann
inputs:
  - x
  - scale
  - offset
  - {name: mean, kind: optional}
  - {name: variance, kind: optional}
outputs: [y, batch_mean, batch_variance, reserve_space_1, reserve_space_2, reserve_space_3]
attrs:
  epsilon: {type: float, default: 0.0001}
  data_format: {type: str, default: NHWC}
  is_training: {type: bool, default: true}
  exponential_avg_factor: {type: float, default: 1.0}
signatures:
  - x: [float32@NCHW, float16@NCHW, bfloat16@NCHW, float32@NCDHW, float16@NCDHW, bfloat16@NCDHW,
      float32@NHWC, float16@NHWC, bfloat16@NHWC, float32@NDHWC, float16@NDHWC, bfloat16@NDHWC,
      float32, float16, bfloat16]
    scale: float32
    offset: float32
    mean: float32
    variance: float32
    y: x
    batch_mean: float32
    batch_variance: float32
    reserve_space_1: float32
    reserve_space_2: float32
    reserve_space_3: float32
require:
  - is_training or present(mean) and present(variance), "inference takes a mean and a variance"
  - x.ndim >= 2 and scale.shape == [x.shape[-1 if x.format in ("NHWC", "NDHWC") else 1]],
    "scale has one value for each channel"
  - offset.shape == scale.shape, "offset has the shape of scale"
  - mean.shape == scale.shape and variance.shape == scale.shape, "mean and variance do too"
  - data_format in ("NHWC", x.format) or (x.format == "ND" and data_format in ("NCHW", "NCDHW")),
    "data_format names the format of x, and a plain x has its channels on axis 1"
compute: |
  is_last = x.format in ("NHWC", "NDHWC")
  channels = [-1] if is_last else [-1] + [1] * (x.ndim - 2)
  others = range(x.ndim - 1) if is_last else [0] + range(2, x.ndim)
  wide = widen(x)
  own_mean, own_variance = np.mean(wide, axis=others), var(wide, axis=others)
  has_running = present(mean) and present(variance)
  centre = mean if has_running and not is_training else own_mean
  spread = variance if has_running and not is_training else own_variance
  inverse = 1 / sqrt(spread + epsilon)
  centred = wide - reshape(centre, channels)
  y = cast(centred * reshape(scale * inverse, channels) + reshape(offset, channels), y.dtype)
  unbiased = var(wide, axis=others, ddof=1)
  share = exponential_avg_factor
  blends = has_running and share != 1
  moved_mean = (1 - share) * mean + share * own_mean if blends else own_mean
  moved_variance = (1 - share) * variance + share * unbiased if blends else unbiased
  batch_mean = moved_mean if is_training else centre
  batch_variance = moved_variance if is_training else spread
  reserve_space_1 = centre
  reserve_space_2 = inverse if is_training else spread
  reserve_space_3 = zeros([1], reserve_space_3.dtype)
chips:
  ascend950: {extend: {opFile.value: batch_norm_apt}}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's README, which does not list them by chip
  ascend910_93: *ascend910b
  ascend310p:
    inferred: dtypes from the operator's README, which does not list them by chip
    only: {x: [float16, float32]}
