chip: ascend910
description: Atlas training series
npu_arch: 1001
cce_aicore: 100
ai_cores: 32
vector_cores: 0
ub_size: 262144
l1_size: 1048576
l0a_size: 65536
l0b_size: 65536
l0c_size: 262144
l2_size: 33554432
event_ids: 4
data_copy_pad: false
limited_scalars: true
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
sets:
  floats: [float16, float32]
  int16s: [int16, uint16]
  int32s: [int32, uint32]
# From the Ascend C reference. A call that is not listed does not exist on this chip.
instructions:
  Add: [floats, int32]
  Sub: [floats, int32]
  Mul: [floats, int32]
  Div: floats
  Max: [floats, int32]
  Min: [floats, int32]
  Adds: floats
  Muls: floats
  Abs: floats
  Exp: floats
  Ln: floats
  Sqrt: floats
  Rsqrt: floats
  Reciprocal: floats
  Relu: float16
  Axpy: floats
  Not: int16s
  And: int16s
  Or: int16s
  Compare: floats
  Select: floats
  Duplicate: [floats, int16s, int32s]
  Transpose: [float16, int16s]
  ReduceSum: float16
  ReduceMax: float16
  ReduceMin: float16
  WholeReduceSum: float16
  WholeReduceMax: float16
  WholeReduceMin: float16
  BlockReduceSum: float16
  BlockReduceMax: float16
  BlockReduceMin: float16
  PairReduceSum: float16
  IBSet: int32
  TransDataTo5HD: [float16, int8, uint8, int16s]
  MrgSort4: float16
  RpSort16: float16
  ProposalConcat: float16
  ProposalExtract: float16
  SetAtomicAdd: float32
  # The high-level API.
  Sigmoid: floats
  AscendQuant: floats
socs:
  Ascend910A: {}
  Ascend910B: {ai_cores: 30, vector_cores: 0}
  Ascend910PremiumA: {}
  Ascend910ProA: {}
  Ascend910ProB: {ai_cores: 30, vector_cores: 0}
