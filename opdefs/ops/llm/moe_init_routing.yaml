op: MoeInitRouting
description: >-
  Copies each token once for each of its experts, sorted by expert. row_idx numbers the copies, as
  MoeGatingTopKSoftmax does, and expanded_row_idx says where each went.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: row_idx, dtype: int32, auto_contiguous: true}
  - {name: expert_idx, dtype: int32, auto_contiguous: true}
outputs:
  - expanded_x
  - {name: expanded_row_idx, dtype: int32}
  - {name: expanded_expert_idx, dtype: int32}
attrs:
  active_num: int
signatures:
  - {x: [float16, bfloat16, float32], expanded_x: x}
require:
  - x.ndim == 2, "x is a matrix"
  - row_idx.ndim == 2 and len(row_idx) == len(x), "row_idx has a row for each token"
  - expert_idx.shape == row_idx.shape, "expert_idx has the shape of row_idx"
  - active_num >= 0, "active_num is not negative"
compute: |
  experts = flatten(expert_idx)
  order = argsort(experts)
  expanded_expert_idx = take(experts, order)
  copies = take(flatten(row_idx), order)
  places = arange(row_idx.size, dtype=int32)
  expanded_row_idx = put_along_axis(zeros([row_idx.size], int32), copies, places, 0)
  active = copies[: min(len(x), active_num) * row_idx.shape[1]]
  expanded_x = take(x, active % len(x), axis=0)
chips:
  ascend910_95: &ascend910_95
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: moe_init_routing_apt}
  ascend950:
    <<: *ascend910_95
    inferred: the entry for ascend910_95, which is this chip's name in CANN 8.5
  ascend910b: &ascend910b
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: moe_init_routing}
  ascend910_93: *ascend910b
