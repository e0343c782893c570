op: SparseFlashAttention
description: Grouped attention in which each query sees only the keys that sparseIndices lists.
inputs: [query, key, value, sparseIndices]
outputs: [y]
attrs:
  scaleValue: float
  inputLayout: {type: str, default: BSND}
  is_causal: {type: bool, default: false}
signatures:
  - {query: [float16, bfloat16], key: query, value: query, sparseIndices: int32, y: query}
require:
  - value.shape[-1] <= key.shape[-1], "a value is no wider than a key"
compute: |
  order = [0, 2, 1, 3] if inputLayout == "BSND" else [0, 1, 2, 3]
  heads, listed = transpose(widen(query), order), transpose(sparseIndices, order)
  k, v = transpose(widen(key), order)[:, :, None], transpose(widen(value), order)[:, :, None]
  q = reshape(heads, k.shape[:2] + [-1] + heads.shape[2:])
  length, keys = q.shape[3], k.shape[3]
  marks = put_along_axis(zeros(listed.shape[:3] + [keys], int32), listed, ones_like(listed), -1) != 0
  earlier = arange(keys) <= arange(length)[:, None] + (keys - length)
  seen = (marks & earlier if is_causal else marks)[:, :, None]
  weights = softmax(where(seen, q @ k.mT * scaleValue, -inf))
  mixed = where(any(seen, axis=-1, keepdims=True), weights, 0) @ v
  y = cast(transpose(reshape(mixed, heads.shape[:3] + [-1]), order), y.dtype)
chips: [ascend950, ascend910b]
