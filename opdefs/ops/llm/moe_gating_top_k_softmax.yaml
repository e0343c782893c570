op: MoeGatingTopKSoftmax
description: >-
  The k likeliest experts of each token, and their probabilities. A finished token gets the number
  of experts in place of each.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: finished, kind: optional, auto_contiguous: true}
outputs: [y, expert_idx, row_idx]
attrs:
  k: int
signatures:
  - {x: [float16, float32, bfloat16], finished: bool, y: x, expert_idx: int32, row_idx: int32}
require:
  - x.ndim in (2, 3), "x has two or three axes"
  - 0 < k <= x.shape[-1], "k is from 1 to the number of experts"
  - finished.shape == x.shape[:-1], "finished has one flag for each token"
compute: |
  likelihood, best = topk(softmax(widen(x)), k)
  y = cast(likelihood, y.dtype)
  experts = int32(best)
  expert_idx = where(finished[..., None], x.shape[-1], experts) if present(finished) else experts

  # All the tokens' first choices are numbered before any second one.
  tokens = prod(x.shape[:-1])
  token = reshape(arange(tokens, dtype=int32), x.shape[:-1] + [1])
  row_idx = token + arange(k, dtype=int32) * tokens
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: moe_gating_top_k_softmax_apt}
    inferred: an entry that CANN 8.5 lacks, from a later fork of ops-transformer
  ascend910b: {}
  ascend910_93: {}
