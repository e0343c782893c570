chip: ascend910b
description: Atlas A2 training and inference
npu_arch: 2201
ai_cores: 24
vector_cores: 48
ub_size: 196608
split_cores: true
system_workspace: 16777216
overflow: [inf_nan, saturate]
dtypes: [float32, float16, int64, int32, int16, int8, uint64, uint32, uint16, uint8, uint1, bool,
         bfloat16, int4, complex64, complex32]
cast_routes: ascend950
cast_routes_inferred: true
conversions:
  int4:
    float16: [none]
  int8:
    float16: [none]
  uint8:
    float16: [none]
  int16:
    float16: &five_or_none [rint, floor, ceil, round, trunc, none]
    float32: [none]
  float16:
    int4: *five_or_none
    int8: *five_or_none
    uint8: *five_or_none
    int16: &five [rint, floor, ceil, round, trunc]
    int32: *five
    float32: [none]
  bfloat16:
    int32: *five
    float32: [none]
  int32:
    int16: [none]
    float16: []  # the dequantise path: no mode, scaled by SetDeqScale
    float32: *five_or_none
    int64: [none]
  float32:
    int16: *five
    float16: [rint, floor, ceil, round, trunc, odd, none]
    bfloat16: *five
    int32: *five
    float32: *five
    int64: *five
  int64:
    int32: [none]
    float32: *five
socs:
  Ascend910B1: {}
  Ascend910B2: {}
  Ascend910B2C: {}
  Ascend910B3: {ai_cores: 20, vector_cores: 40}
  Ascend910B4-1: {ai_cores: 20, vector_cores: 40}
  Ascend910B4: {ai_cores: 20, vector_cores: 40}
