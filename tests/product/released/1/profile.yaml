# Format version 1, with every key. Never edit this file: later releases must read it as it is.
version: 1
chip: lab
like: ascend910b
description: Uses each key once.
reference: false
npu_arch: 2201
ai_cores: 2
vector_cores: 4
ub_size: 65536
split_cores: true
sets: {floats: [float16, float32]}
dtypes: [floats, int32]
overflow: [saturate, inf_nan]
flushes_subnormals: true
event_ids: 4
data_copy_pad: false
system_workspace: 1024
select_scratch: 256
sums_repeats_in_sequence: true
cast_routes: ascend950
cast_routes_inferred: true
conversions: {float32: {float16: [rint, none]}}
instructions: {Add: floats}
socs:
  Lab1: {}
  Lab2: {ai_cores: 1, vector_cores: 2, ub_size: 32768}
