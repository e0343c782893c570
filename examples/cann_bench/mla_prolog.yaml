op: MlaProlog
description: >-
  The projections, norms and rotations that make latent attention's queries and cache entries.
inputs: [token_x, w_dq, w_uq_qr, w_uk, w_dkv_kr, rmsnorm_gamma_cq, rmsnorm_gamma_ckv, rope_sin,
  rope_cos]
outputs: [query, query_rope, c_kv, k_rope]
attrs:
  n_heads: int
  rmsnorm_epsilon_cq: {type: float, default: 1.0e-05}
  rmsnorm_epsilon_ckv: {type: float, default: 1.0e-05}
signatures:
  - token_x: bfloat16
    w_dq: bfloat16
    w_uq_qr: bfloat16
    w_uk: bfloat16
    w_dkv_kr: bfloat16
    rmsnorm_gamma_cq: bfloat16
    rmsnorm_gamma_ckv: bfloat16
    rope_sin: bfloat16
    rope_cos: bfloat16
    query: bfloat16
    query_rope: bfloat16
    c_kv: bfloat16
    k_rope: bfloat16
require:
  - len(w_uk) == n_heads, "w_uk has a matrix for each head"
compute: |
  plain, latent = w_uk.shape[1], w_uk.shape[2]
  x, c, s = widen(token_x), widen(rope_cos), widen(rope_sin)
  down = x @ widen(w_dq)
  size_q = sqrt(mean(down * down, axis=-1, keepdims=True) + rmsnorm_epsilon_cq)
  up = (widen(rmsnorm_gamma_cq) * down / size_q) @ widen(w_uq_qr)
  heads = reshape(up, x.shape[:2] + [n_heads, plain + c.shape[-1]])
  query = cast(swapaxes(swapaxes(heads[..., :plain], 1, 2) @ widen(w_uk), 1, 2), query.dtype)
  q = heads[..., plain:]
  q1, q2 = split(q, 2, axis=-1)
  query_rope = cast(q * c[:, :, None] + concat([-q2, q1], axis=-1) * s[:, :, None], query_rope.dtype)
  kv, k = split(x @ widen(w_dkv_kr), [latent], axis=-1)
  size_kv = sqrt(mean(kv * kv, axis=-1, keepdims=True) + rmsnorm_epsilon_ckv)
  c_kv = cast(widen(rmsnorm_gamma_ckv) * kv / size_kv, c_kv.dtype)
  k1, k2 = split(k, 2, axis=-1)
  k_rope = cast(k * c + concat([-k2, k1], axis=-1) * s, k_rope.dtype)
chips: [ascend950, ascend910b]
