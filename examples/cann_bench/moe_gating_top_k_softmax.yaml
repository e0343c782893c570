op: MoeGatingTopKSoftmax
description: >-
  The k likeliest experts of each token. A finished token gets the number of experts as its index.
inputs:
  - x
  - {name: finished, kind: optional}
outputs: [y, expert_idx, row_idx]
attrs:
  k: {type: int, default: 1}
signatures:
  - {x: [float16, float32, bfloat16], finished: bool, y: x, expert_idx: int32, row_idx: int32}
require:
  - 0 < k <= x.shape[-1], "k is at most the number of experts"
compute: |
  likelihood = softmax(widen(x))
  best = argsort(-likelihood)[..., :k]
  y = cast(take_along_axis(likelihood, best, -1), y.dtype)
  expert_idx = where(finished[..., None], x.shape[-1], int32(best)) if present(finished) else int32(best)
  row_idx = reshape(reshape(arange(best.size, dtype=int32), [k, -1]).T, best.shape)
chips: [ascend950, ascend910b]
