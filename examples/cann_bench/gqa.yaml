op: GQA
description: Attention on BSND tensors, in which each key head serves a group of query heads.
inputs: [query, key, value]
outputs: [y]
attrs:
  scaleValue: {type: float, default: -1.0}
  is_causal: {type: bool, default: false}
signatures:
  - {query: [float16, bfloat16], key: query, value: query, y: query}
require:
  - query.shape[2] % key.shape[2] == 0, "the query heads divide among the key heads"
  - not is_causal or query.shape[1] <= key.shape[1], "each query has a key to attend to"
compute: |
  length, keys = query.shape[1], key.shape[1]
  grouped = reshape(widen(query), query.shape[:2] + [key.shape[2], -1, query.shape[3]])
  q = moveaxis(grouped, 1, 3)
  k, v = swapaxes(widen(key), 1, 2)[:, :, None], swapaxes(widen(value), 1, 2)[:, :, None]
  scores = q @ k.mT * (scaleValue if scaleValue > 0 else 1 / sqrt(query.shape[3]))
  seen = arange(keys) <= arange(length)[:, None] + (keys - length)
  mixed = softmax(where(seen, scores, -inf) if is_causal else scores) @ v
  y = cast(reshape(moveaxis(mixed, 3, 1), query.shape), y.dtype)
chips: [ascend950, ascend910b]
