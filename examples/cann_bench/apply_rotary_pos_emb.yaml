op: ApplyRotaryPosEmb
description: Rotates pairs of features of the query and the key. Layout 0 is BSND, and 1 is BNSD.
inputs:
  - {name: query, dtype: [float16, float32, bfloat16, float32, bfloat16]}
  - {name: key, dtype: query}
  - {name: cos, dtype: query}
  - {name: sin, dtype: query}
outputs:
  - {name: query_out, dtype: [float16, float16, float16, float32, bfloat16]}
  - {name: key_out, dtype: query_out}
attrs:
  layout: {type: int, default: 0}
  rotaryMode: {type: str, default: half, of: query_out, selects: {half: float16}}
require:
  - query.shape[-1] == 2 * cos.shape[-1], "cos has one value for each pair of features"
compute: |
  heads = -2 if layout == 0 else -3
  c, s = expand_dims(widen(cos), heads), expand_dims(widen(sin), heads)
  halves = rotaryMode != "interleaved"
  n = cos.shape[-1]
  q, k = widen(query), widen(key)
  q1, q2 = (q[..., :n], q[..., n:]) if halves else (q[..., ::2], q[..., 1::2])
  k1, k2 = (k[..., :n], k[..., n:]) if halves else (k[..., ::2], k[..., 1::2])
  pairs = -2 if halves else -1
  q_turned = stack([q1 * c - q2 * s, q2 * c + q1 * s], pairs)
  k_turned = stack([k1 * c - k2 * s, k2 * c + k1 * s], pairs)
  query_out = cast(reshape(q_turned, query.shape), query_out.dtype)
  key_out = cast(reshape(k_turned, key.shape), key_out.dtype)
chips: [ascend950, ascend910b]
