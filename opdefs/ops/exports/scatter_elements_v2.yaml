op: ScatterElementsV2
description: var, with updates written or combined at the places that indices names along one axis.
origin: cann
sets:
  var_types: [float32, float16, int32, uint8, int8, bfloat16, bool]
  var_types2: [int64, int32, int16, uint8, int8, float32, float16, bfloat16]
inputs: [var, indices, updates]
outputs: [var]
attrs:
  axis: {type: int, default: 0}
  reduction: {type: str, default: none, choices: [none, add, mul, max, min]}
  include_self: {type: bool, default: true}
signatures:
  - {var: var_types, indices: int64, updates: var, out.var: var}
  - {var: var_types, indices: int32, updates: var, out.var: var}
compute: |
  combined = put_along_axis(var, indices, updates, axis, reduction)
  var = (
      combined if include_self or reduction == "none"
      else unsupported("only include_self is implemented")
  )
chips:
  ascend310p:
    only: {var: [float32, float16, int32, uint8, int8]}
    need_check_support: unset
    precision_reduce: unset
  ascend910_93: &ascend910_93 {need_check_support: unset, precision_reduce: unset}
  ascend910b: *ascend910_93
  ascend950:
    signatures:
      - {var: var_types2, indices: int64, updates: var, out.var: var}
      - {var: var_types2, indices: int32, updates: var, out.var: var}
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: scatter_elements_v2_apt}
