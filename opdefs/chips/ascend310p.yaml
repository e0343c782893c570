chip: ascend310p
description: Atlas inference series
npu_arch: 2002
ai_cores: 8
vector_cores: 7
ub_size: 262144
data_copy_pad: false
system_workspace: 2097152
overflow: [saturate]
dtypes: [float32, float16, int64, int32, int16, int8, uint64, uint32, uint16, uint8, uint1, bool,
         int4]
cast_routes: ascend950
cast_routes_inferred: true
conversions:
  int8:
    float16: [none]
  uint8:
    float16: [none]
  int16:
    float16: [none]
  float16:
    int4: [none]
    int8: [floor, ceil, round, trunc, none]
    uint8: [floor, ceil, round, trunc, none]
    int16: [rint]
    int32: &five [rint, floor, ceil, round, trunc]
    float32: [none]
  int32:
    int16: [none]
    float16: []  # the dequantise path: no mode, scaled by SetDeqScale
    float32: [none]
  float32:
    float16: [odd, none]
    int32: *five
socs:
  Ascend310P3: {}
  Ascend310P1: {ai_cores: 10, vector_cores: 8}
  Ascend310P5: {}
  Ascend310P7: {}
