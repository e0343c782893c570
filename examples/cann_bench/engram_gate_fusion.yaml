op: EngramGateFusion
description: >-
  Gates a value by the likeness of key and hidden state, and adds a short causal convolution of
  it.
inputs:
  - {name: keys, dtype: bfloat16}
  - {name: hidden_states, dtype: bfloat16}
  - {name: value, dtype: bfloat16}
  - {name: norm1_weight, dtype: float32}
  - {name: norm2_weight, dtype: float32}
  - {name: conv_norm_weight, dtype: float32}
  - {name: conv_weight, dtype: float32}
  - {name: conv_state, dtype: bfloat16, kind: optional}
outputs:
  - {name: output, dtype: bfloat16}
  - {name: conv_state_out, dtype: bfloat16}
attrs:
  hc_mult: {type: int, default: 4}
  hidden_size: {type: int, default: 1024}
  kernel_size: {type: int, default: 4}
  dilation: {type: int, default: 3}
  norm_eps: {type: float, default: 1.0e-05}
require:
  - keys.shape[2:] == [hc_mult, hidden_size], "keys is [batch, length, hc_mult, hidden_size]"
  - conv_weight.shape == [hc_mult * hidden_size, 1, kernel_size],
    "conv_weight has a filter for each feature"
compute: |
  k, q = widen(keys), widen(hidden_states)
  k_normed = k / sqrt(mean(k * k, axis=-1, keepdims=True) + norm_eps) * norm1_weight
  q_normed = q / sqrt(mean(q * q, axis=-1, keepdims=True) + norm_eps) * norm2_weight
  likeness = sum(k_normed * q_normed, axis=-1, keepdims=True) / sqrt(hidden_size)
  gated = sigmoid(sqrt(maximum(abs(likeness), 1e-6)) * sign(likeness)) * widen(value)[:, :, None]
  normed = gated / sqrt(mean(gated * gated, axis=-1, keepdims=True) + norm_eps) * conv_norm_weight
  series = reshape(normed, keys.shape[:2] + [-1]).mT
  past = (kernel_size - 1) * dilation
  state = widen(conv_state) if present(conv_state) else zeros(series.shape[:2] + [past], float32)
  joined = concat([state, series], axis=-1)
  mixed = silu(conv(joined, conv_weight, [1], [0, 0], [dilation], hc_mult * hidden_size))
  output = cast(gated + reshape(mixed.mT, keys.shape), output.dtype)
  conv_state_out = cast(joined[..., keys.shape[1]:], conv_state_out.dtype)
chips: [ascend950, ascend910b]
