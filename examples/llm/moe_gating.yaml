op: MoeGating
description: The k likeliest experts of each token, and their likelihoods.
inputs:
  - {name: logits, dtype: [float16, bfloat16, float32]}
outputs:
  - {name: weights, dtype: logits}
  - {name: experts, dtype: int32}
attrs:
  k: {type: int, default: 8}
require:
  - 0 < k <= logits.shape[-1], "k is at most the number of experts"
compute: |
  likelihood = softmax(widen(logits))
  best, places = topk(likelihood, k)
  weights = cast(best, weights.dtype)
  experts = int32(places)
chips: [ascend950, ascend910b]
