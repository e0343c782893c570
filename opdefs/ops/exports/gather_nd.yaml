op: GatherNd
description: The slices of x whose coordinates lie along the last axis of indices.
origin: cann
sets:
  x_types: [int64, int32, float32, float16, int8, uint8, bool, bfloat16]
  x_types2: [float64, int16, uint16, uint32, uint64]
inputs: [x, indices]
outputs: [y]
attrs:
  negative_index_support: {type: bool, default: false}
signatures:
  - {x: x_types, indices: int32, y: x}
  - {x: x_types, indices: int64, y: x}
  - {x: x_types2, indices: int32, y: x}
  - {x: x_types2, indices: int64, y: x}
require:
  - indices.ndim >= 1 and indices.shape[-1] <= x.ndim,
    "a coordinate has at most one index for each axis"
compute: |
  depth = indices.shape[-1]
  slices = reshape(x, [prod(x.shape[:depth])] + x.shape[depth:])
  places = ravel_index(indices if negative_index_support else maximum(indices, 0), x.shape[:depth])
  # Without negative_index_support, a negative index gives zeros.
  kept = where(any(indices < 0, axis=-1), slices.shape[0], places)
  y = take(slices, places, 0) if negative_index_support else take(slices, kept, 0, mode="zero")
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: gather_nd_apt}}
  ascend910b: &ascend910b
    inferred: dtypes from the operator's aclnn list, which does not say where each runs
    only: {x: [bfloat16, float16, float32, int8, uint8, int32, int64, bool]}
  ascend910_93: *ascend910b
