op: MLA
description: >-
  Latent attention, in which queries and keys each come as a plain part and a rotated part.
inputs: [q_nope, q_rope, k_nope, k_rope, v]
outputs: [y]
attrs:
  numKVHeads: {type: int, default: 1}
  scaleValue: {type: float, default: -1.0}
  inputLayout: {type: str, default: BSND}
  is_causal: {type: bool, default: false}
signatures:
  - q_nope: [float16, bfloat16]
    q_rope: q_nope
    k_nope: q_nope
    k_rope: q_nope
    v: q_nope
    y: q_nope
require:
  - not is_causal or q_nope.shape[1 + (inputLayout == "BNSD")] <= v.shape[1 + (inputLayout == "BNSD")],
    "each query has a key to attend to"
compute: |
  order = [0, 1, 2, 3] if inputLayout == "BNSD" else [0, 2, 1, 3]
  heads = transpose(concat([widen(q_nope), widen(q_rope)], axis=-1), order)
  k = transpose(concat([widen(k_nope), widen(k_rope)], axis=-1), order)[:, :, None]
  q = reshape(heads, [len(heads), numKVHeads, -1] + heads.shape[2:])
  length, keys = q.shape[3], k.shape[3]
  scores = q @ k.mT * (scaleValue if scaleValue > 0 else 1 / sqrt(q.shape[4]))
  seen = arange(keys) <= arange(length)[:, None] + (keys - length)
  weights = softmax(where(seen, scores, -inf) if is_causal else scores)
  mixed = weights @ transpose(widen(v), order)[:, :, None]
  y = cast(transpose(reshape(mixed, heads.shape[:3] + [-1]), order), y.dtype)
chips: [ascend950, ascend910b]
