op: MoeFinalizeRouting
description: >-
  Sums each token's expert rows, with their biases and weights. A row number of -1 was dropped.
inputs:
  - {name: expanded_permuted_rows, dtype: [float16, float32, bfloat16, bfloat16]}
  - {name: expanded_src_to_dst_row, dtype: int32}
  - {name: skip1, dtype: expanded_permuted_rows, kind: optional}
  - {name: skip2, dtype: expanded_permuted_rows, kind: optional}
  - {name: bias, dtype: expanded_permuted_rows, kind: optional}
  - {name: scales, dtype: [float16, float32, bfloat16, float32], kind: optional}
  - {name: expert_for_source_row, dtype: int32, kind: optional}
outputs:
  - {name: out, dtype: expanded_permuted_rows}
attrs:
  drop_pad_mode: {type: int, default: 0}
compute: |
  k = scales.shape[1] if present(scales) else 1
  table = reshape(widen(expanded_permuted_rows), [-1, expanded_permuted_rows.shape[-1]])
  flat = expanded_src_to_dst_row
  rows = reshape(flat, [k, -1]).T if drop_pad_mode < 2 else reshape(flat, [-1, k])
  picked = take(table, maximum(rows, 0), axis=0)
  has_bias = present(bias) and present(expert_for_source_row)
  biased = picked + take(widen(bias), expert_for_source_row, axis=0) if has_bias else picked
  kept = where((rows != -1)[..., None], biased, 0)
  total = sum(kept * widen(scales)[..., None] if present(scales) else kept, axis=1)
  with_one = total + widen(skip1) if present(skip1) else total
  out = cast(with_one + widen(skip2) if present(skip2) else with_one, out.dtype)
chips: [ascend950, ascend910b]
