op: GroupNorm
description: Normalises groups of channels, then scales and shifts each channel.
inputs: [x, gamma, beta]
outputs: [y]
attrs:
  num_groups: int
  epsilon: {type: float, default: 1.0e-05}
signatures:
  - {x: [float16, float32, bfloat16], gamma: x, beta: x, y: x}
require:
  - x.shape[1] % num_groups == 0, "the channels divide into num_groups groups"
compute: |
  groups = reshape(widen(x), [len(x), num_groups, -1])
  centre = mean(groups, axis=-1, keepdims=True)
  spread = sqrt(mean(square(groups - centre), axis=-1, keepdims=True) + epsilon)
  # One scale and one shift for each channel, as in torch, which decides where infinities give NaN.
  scale = reshape(widen(gamma), [num_groups, -1]) / spread
  shift = reshape(widen(beta), [num_groups, -1]) - centre * scale
  channels = reshape(widen(x), scale.shape + [-1])
  y = cast(reshape(channels * scale[..., None] + shift[..., None], x.shape), y.dtype)
chips: [ascend950, ascend910b]
