op: ScatterNdUpdate
description: >-
  var, with updates in place of the slices whose coordinates lie along the last axis of indices.
origin: cann
sets:
  var_types: [int64, int8, float32, float16, bfloat16, bool, float8_e5m2, float8_e4m3fn, hifloat8,
    uint8]
  var_types2: [float16, float32, bfloat16, bool, int64, int32, int16, int8]
inputs: [var, indices, updates]
outputs: [var]
attrs:
  use_locking: {type: bool, default: false}
signatures:
  - {var: var_types, indices: int64, updates: var, out.var: var}
  - {var: var_types, indices: int32, updates: var, out.var: var}
require:
  - indices.ndim >= 1 and updates.shape == indices.shape[:-1] + var.shape[indices.shape[-1]:],
    "updates has one slice for each coordinate"
compute: |
  depth = indices.shape[-1]
  count, width = prod(indices.shape[:-1]), prod(var.shape[depth:])
  places = (
      broadcast_to(reshape(ravel_index(indices, var.shape[:depth]), [count, 1]), [count, width])
  )
  slices = reshape(var, [prod(var.shape[:depth]), width])
  var = reshape(put_along_axis(slices, places, reshape(updates, [count, width]), 0), var.shape)
chips:
  ascend910_93: &ascend910_93
    signatures:
      - {var: var_types2, indices: int32, updates: var, out.var: var}
      - {var: var_types2, indices: int64, updates: var, out.var: var}
    extend: {opFile.value: scatter_nd_update}
  ascend910b: *ascend910_93
  ascend950: {dynamic_format: false, extend: {opFile.value: scatter_nd_update_apt}}
