op: ApplyRotaryPosEmb
description: Turns pairs of features of the query and the key by their position's angles, in place.
origin: cann
inputs:
  - {name: query, dtype: [float16, float32, bfloat16], auto_contiguous: true}
  - {name: key, dtype: query, auto_contiguous: true}
  - {name: cos, dtype: query, auto_contiguous: true}
  - {name: sin, dtype: query, auto_contiguous: true}
outputs:
  - {name: query, dtype: query}
  - {name: key, dtype: query}
attrs:
  layout: {type: int, default: 1, choices: [1, 2, 3]}  # BSND, SBND, BNSD
  rotary_mode: {type: str, default: half, choices: [half, quarter, interleave]}
require:
  - query.ndim == 4 and key.ndim == 4, "query and key have four axes"
  - query.shape[3] % (4 if rotary_mode == "quarter" else 2) == 0,
    "the features divide into the halves or quarters of rotary_mode"
  - key.shape[0] == query.shape[0] and key.shape[3] == query.shape[3]
    and key.shape[2 if layout == 3 else 1] == query.shape[2 if layout == 3 else 1],
    "key differs from query only in its number of heads, whose axis layout gives"
  - cos.shape == (query.shape[:1] + [1] + query.shape[2:] if layout == 3
                  else query.shape[:2] + [1] + query.shape[3:])
    or cos.shape == ([1, 1] + query.shape[2:] if layout == 3
                     else [len(query), 1, 1, query.shape[3]] if layout == 2
                     else [1, query.shape[1], 1, query.shape[3]]),
    "cos has the shape of query with one head, and maybe one batch, on the axes that layout gives"
  - sin.shape == cos.shape, "sin has the shape of cos"
compute: |
  # A feature's partner is `apart` places away, in blocks of twice that.
  size = query.shape[3]
  apart = 1 if rotary_mode == "interleave" else max(1, size // (2 if rotary_mode == "half" else 4))
  blocks = [size // (2 * apart), 2, apart]
  q1, q2 = split(reshape(widen(query), query.shape[:3] + blocks), 2, axis=-2)
  k1, k2 = split(reshape(widen(key), key.shape[:3] + blocks), 2, axis=-2)
  cos1, cos2 = split(reshape(widen(cos), cos.shape[:3] + blocks), 2, axis=-2)
  sin1, sin2 = split(reshape(widen(sin), sin.shape[:3] + blocks), 2, axis=-2)
  turned_query = concat([q1 * cos1 - q2 * sin1, q2 * cos2 + q1 * sin2], axis=-2)
  turned_key = concat([k1 * cos1 - k2 * sin1, k2 * cos2 + k1 * sin2], axis=-2)
  query = cast(reshape(turned_query, query.shape), query.dtype)
  key = cast(reshape(turned_key, key.shape), key.dtype)
chips:
  ascend910_95: &ascend910_95
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: apply_rotary_pos_emb_apt}
  ascend950:
    <<: *ascend910_95
    inferred: the entry for ascend910_95, which is this chip's name in CANN 8.5
  ascend910b: &ascend910b
    precision_reduce: unset
    extend: {opFile.value: apply_rotary_pos_emb}
  ascend910_93: *ascend910b
  ascend310p: &ascend310p
    inputs:
      - {name: query, auto_contiguous: false}
      - {name: key, auto_contiguous: false}
      - {name: cos, auto_contiguous: false}
      - {name: sin, auto_contiguous: false}
    only: {query: [float16, float32]}
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: apply_rotary_pos_emb}
  ascend910: *ascend310p
