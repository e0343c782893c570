chip: ascend950
description: Ascend 950PR and 950DT
npu_arch: 3510
ai_cores: 36
vector_cores: 72
ub_size: 253952
split_cores: true
flushes_subnormals: true
system_workspace: 16777216
overflow: [inf_nan]
dtypes: [float32, float16, int64, int32, int16, int8, uint64, uint32, uint16, uint8, uint1, bool,
         bfloat16, float64, hifloat8, float8_e5m2, float8_e4m3fn, float8_e8m0, float4_e2m1,
         float4_e1m2, int4, complex64, complex32]
cast_routes: ascend950
conversions:
  int4:
    int16: [none]
    float16: [none]
    bfloat16: [none]
  int8:
    int16: [none]
    float16: [none]
    int32: [none]
  uint8:
    uint16: [none]
    float16: [none]
    uint32: [none]
  float4_e2m1:
    bfloat16: [none]
  float4_e1m2:
    bfloat16: [none]
  hifloat8:
    float16: [none]
    float32: [none]
  float8_e5m2:
    float32: [none]
  float8_e4m3fn:
    float32: [none]
  int16:
    int4: [none]
    uint8: [none]
    float16: &five [rint, floor, ceil, round, trunc]
    int32: [none]
    uint32: [none]
    float32: [none]
  uint16:
    uint8: [none]
    uint32: [none]
  float16:
    int4: *five
    int8: *five
    uint8: *five
    hifloat8: [round, hybrid]
    int16: *five
    bfloat16: *five
    int32: *five
    float32: [none]
  bfloat16:
    float4_e2m1: *five
    float4_e1m2: *five
    float16: *five
    int32: *five
    float32: [none]
  int32:
    uint8: [none]
    int16: [none]
    uint16: [none]
    float16: []  # the dequantise path: no mode, scaled by SetDeqScale
    float32: *five
    int64: [none]
  uint32:
    uint8: [none]
    int16: [none]
    uint16: [none]
  float32:
    hifloat8: [round, hybrid]
    float8_e5m2: [rint]
    float8_e4m3fn: [rint]
    int16: *five
    float16: [rint, floor, ceil, round, trunc, odd, none]
    bfloat16: *five
    int32: *five
    float32: *five
    int64: *five
  complex32:
    complex64: [none]
  int64:
    int32: [none]
    float32: *five
    float64: *five
  float64:
    bfloat16: *five
    int32: [trunc]
    float32: *five
    int64: [trunc]
  complex64:
    complex32: [rint, floor, ceil, round, trunc, odd, none]
    complex64: *five
socs:
  Ascend950PR_9599: {}
  Ascend950DT_950x: {ai_cores: 8, vector_cores: 16}
  Ascend950DT_950y: {ai_cores: 8, vector_cores: 16}
  Ascend950DT_9571: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9572: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9573: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9574: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9575: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9576: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9577: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9578: {ai_cores: 28, vector_cores: 56}
  Ascend950DT_9581: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9581x: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9582: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9582x: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9583: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9584: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9585: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9586: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9587: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9588: {ai_cores: 32, vector_cores: 64}
  Ascend950DT_9591: {}
  Ascend950DT_9592: {}
  Ascend950DT_9595: {}
  Ascend950DT_9596: {}
  Ascend950DT_95A1: {}
  Ascend950DT_95A2: {}
  Ascend950PR_950z: {ai_cores: 4, vector_cores: 8}
  Ascend950PR_9579: {ai_cores: 28, vector_cores: 56}
  Ascend950PR_957b: {ai_cores: 28, vector_cores: 56}
  Ascend950PR_957bx: {ai_cores: 28, vector_cores: 56}
  Ascend950PR_957c: {ai_cores: 28, vector_cores: 56}
  Ascend950PR_957d: {ai_cores: 28, vector_cores: 56}
  Ascend950PR_9589: {ai_cores: 32, vector_cores: 64}
  Ascend950PR_958b: {ai_cores: 32, vector_cores: 64}
