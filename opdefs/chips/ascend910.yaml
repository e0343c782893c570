chip: ascend910
description: Atlas training series
npu_arch: 1001
ai_cores: 32
vector_cores: 0
ub_size: 262144
event_ids: 4
data_copy_pad: false
system_workspace: 2097152
overflow: [saturate]
dtypes: [float32, float16, int64, int32, int16, int8, uint64, uint32, uint16, uint8, uint1, bool]
cast_routes: ascend950
cast_routes_inferred: true
conversions:
  int8:
    float16: [none]
  uint8:
    float16: [none]
  float16:
    int8: [floor, ceil, round, trunc, none]
    uint8: [floor, ceil, round, trunc, none]
    int32: &five [rint, floor, ceil, round, trunc]
    float32: [none]
  int32:
    float32: [none]
  float32:
    float16: [odd, none]
    int32: *five
socs:
  Ascend910A: {}
  Ascend910B: {ai_cores: 30, vector_cores: 0}
  Ascend910PremiumA: {}
  Ascend910ProA: {}
  Ascend910ProB: {ai_cores: 30, vector_cores: 0}
