chip: ascend310b
description: Atlas 200I/500 A2
npu_arch: 3002
ai_cores: 1
vector_cores: 1
ub_size: 253952
system_workspace: 16777216
overflow: [saturate]
dtypes: [float32, float16, int64, int32, int16, int8, uint64, uint32, uint16, uint8, uint1, bool,
         bfloat16]
cast_routes: ascend950
cast_routes_inferred: true
conversions:
  int8:
    float16: [none]
  uint8:
    float16: [none]
  int16:
    float16: &five_or_none [rint, floor, ceil, round, trunc, none]
    float32: [none]
  float16:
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
    float16: [none]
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
  Ascend310B1: {}
  Ascend310B2: {}
  Ascend310B3: {}
  Ascend310B4: {}
