# Format version 1, with every key. Never edit this file: later releases must read it as it is.
version: 1
op: Everything
description: Uses each key once.
origin: user
inputs:
  - {name: x, auto_contiguous: true, unknown_shape_format: unset, description: The data.}
  - {name: axes, dtype: int64, value_depend: required, depend_scope: tiling}
  - {name: gain, kind: optional, scalar: true, to: x, version: 2}
  - {name: rest, kind: dynamic, dtype: x, format: ND, ignore_contiguous: true}
outputs:
  - {name: y, init_value: 0, output_shape_depend_on_compute: true}
  - {name: x, follow: {port: x, type: all}, init_value: [{float32: 0.5}]}
attrs:
  dst_type: {type: dtype, of: y}
  wide: {type: bool, default: false, of: y, selects: {true: float32}}
  layout: {type: str, default: ND, format_of: y, choices: [ND, FRACTAL_NZ]}
  pads: {type: list_list_int, default: [[0, 1]], version: 2, description: Unused.}
  group: str
sets:
  floats: [fp16, DT_FLOAT]
signatures:
  - {x: floats, y: floats, where: x != y}
require:
  - x.ndim > 0, "x is no scalar"
compute: |
  y = cast(sum(x, axis=axes), y.dtype)
  x = x * 2
chips:
  ascend950: {dynamic_format: false, precision_reduce: unset, extend: {opFile.value: all_apt}}
  ascend910b: {only: {x: float16}, inferred: A guess.}
  ascend910:
    defaults: false
    inputs: [{name: x, bin_query_dtype: [int8], bin_query_format: [ND]}]
    signatures: [{x: float32, y: float32}]
  ascend999: {unlisted: true}
onnx: {op: All, domain: my, opsets: 1-3, attrs: {to: dst_type}, defaults: {to: 1}}
tensorflow: All
aicpu: {opInfo.engine: DNN_VM_AICPU}
host_cpu: {opInfo.engine: DNN_VM_HOST_CPU}
unknown_shape_format: same
comments: {category: math, constraints: None., restrictions: None., see: Cast, third_party_compat: None.}
format_match_mode: strict
enable_fallback: true
launch_with_empty_outputs: true
hccl_groups: [group]
hccl_servers: {all: aicpu}
