op: GroupedAttention
description: >-
  Attention on [batch, heads, tokens, depth], in which each key head serves a group of query heads.
inputs:
  - {name: query, dtype: [float16, bfloat16]}
  - {name: key, dtype: query}
  - {name: value, dtype: query}
  - {name: bias, dtype: query, kind: optional}
outputs:
  - {name: y, dtype: query}
attrs:
  is_causal: {type: bool, default: false}
require:
  - query.ndim == key.ndim == value.ndim == 4, "query, key and value have four axes"
  - query.shape[1] % key.shape[1] == 0, "the query heads divide among the key heads"
  - bias.ndim == 2, "bias is [queries, keys]"
compute: |
  batch, heads, length, depth = query.shape
  keys = key.shape[2]
  q = reshape(widen(query), [batch, key.shape[1], heads // key.shape[1], length, depth])
  scaled = q @ widen(key)[:, :, None].mT / sqrt(depth)
  scores = scaled + widen(bias) if present(bias) else scaled
  seen = arange(keys) <= arange(length)[:, None] + (keys - length)
  weights = cast(softmax(where(seen, scores, -inf) if is_causal else scores), value.dtype)
  y = reshape(weights @ value[:, :, None], [batch, heads, length, value.shape[3]])
chips: [ascend950, ascend910b]
