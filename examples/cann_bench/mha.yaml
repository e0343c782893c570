op: MHA
description: Multi-head attention on BSND tensors.
inputs: [query, key, value]
outputs: [y]
attrs:
  scaleValue: {type: float, default: -1.0}
  is_causal: {type: bool, default: false}
signatures:
  - {query: [float16, bfloat16], key: query, value: query, y: query}
require:
  - not is_causal or query.shape[1] <= key.shape[1], "each query has a key to attend to"
compute: |
  length, keys = query.shape[1], key.shape[1]
  q, k, v = swapaxes(widen(query), 1, 2), swapaxes(widen(key), 1, 2), swapaxes(widen(value), 1, 2)
  scores = q @ k.mT * (scaleValue if scaleValue > 0 else 1 / sqrt(query.shape[3]))
  seen = arange(keys) <= arange(length)[:, None] + (keys - length)
  mixed = softmax(where(seen, scores, -inf) if is_causal else scores) @ v
  y = cast(swapaxes(mixed, 1, 2), y.dtype)
chips: [ascend950, ascend910b]
