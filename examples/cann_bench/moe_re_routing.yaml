op: MoeReRouting
description: Reorders tokens from rank by rank to expert by expert.
inputs:
  - {name: tokens, dtype: [float16, bfloat16, bfloat16, int8, float16, int8]}
  - {name: expert_token_num_per_rank, dtype: [int32, int64, int32, int32, int64, int64]}
  - {name: per_token_scales, dtype: float32, kind: optional}
outputs:
  - {name: permute_tokens, dtype: tokens}
  - {name: permute_per_token_scales, dtype: float32}
  - {name: permute_token_idx, dtype: int32}
  - {name: expert_token_num, dtype: expert_token_num_per_rank}
attrs:
  expert_token_num_type: {type: int, default: 1}
  idx_type: {type: int, default: 0}
compute: |
  counts = int32(expert_token_num_per_rank)
  old_starts = reshape(cumsum(flatten(counts), 0), counts.shape) - counts
  new_ends = cumsum(flatten(counts.T), 0)
  shifts = flatten(old_starts.T) - (new_ends - flatten(counts.T))
  place = arange(len(tokens), dtype=int32)
  run = sum(int32(place[:, None] >= new_ends), axis=-1)
  permute_token_idx = place + take(shifts, run, mode="clip")
  permute_tokens = take(tokens, permute_token_idx, axis=0)
  permute_per_token_scales = (
      take(per_token_scales, permute_token_idx, axis=0) if present(per_token_scales)
      else zeros([len(tokens)], float32)
  )
  totals = sum(expert_token_num_per_rank, axis=0)
  expert_token_num = totals if expert_token_num_type == 1 else zeros_like(totals)
chips: [ascend950, ascend910b]
