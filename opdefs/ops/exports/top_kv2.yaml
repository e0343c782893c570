op: TopKV2
description: >-
  The k largest or smallest elements along an axis, and their places. Of equals, the first comes
  first.
origin: cann
sets:
  x_types: [int64, int32, int16, int8, uint32, uint16, uint8, bfloat16, float16, float32, uint64]
inputs: [x, k]
outputs: [values, indices]
attrs:
  sorted: {type: bool, default: true}
  dim: {type: int, default: -1}
  largest: {type: bool, default: true}
  indices_dtype: {type: dtype, of: indices, default: int32}
signatures:
  - {x: x_types, k: int32, values: x, indices: int32}
  - {x: x_types, k: int32, values: x, indices: int64}
  - {x: x_types, k: int64, values: x, indices: int32}
  - {x: x_types, k: int64, values: x, indices: int64}
unknown_shape_format: unset
require:
  - k.size == 1 and int(k) >= 0, "k is one count"
compute: |
  values, places = topk(x, k, dim, largest)
  indices = cast(places, indices.dtype)
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: top_k_v2_apt, opInterface.value: top_k_v2}
