chip: ascend310b
description: Atlas 200I/500 A2
npu_arch: 3002
cce_aicore: 300
ai_cores: 1
vector_cores: 1
ub_size: 253952
l1_size: 1048576
l0a_size: 65536
l0b_size: 65536
l0c_size: 131072
bias_size: 1024
fixpipe_size: 2048
l2_size: 4194304
memory_size: 34359738368
orders_vector_calls: true
compares_any_count: true
limited_scalars: true
system_workspace: 2097152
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
sets:
  floats: [float16, float32]
  int8s: [int8, uint8]
  int16s: [int16, uint16]
  int32s: [int32, uint32]
# From the Ascend C reference. A call that is not listed does not exist on this chip.
instructions:
  Add: [floats, int16, int32]
  Sub: [floats, int16, int32]
  Mul: [floats, int16, int32]
  Div: floats
  Max: [floats, int16, int32]
  Min: [floats, int16, int32]
  Adds: [floats, int16, int32]
  Muls: [floats, int16, int32]
  Maxs: [floats, int16, int32]
  Mins: [floats, int16, int32]
  Abs: [floats, int16]
  Exp: floats
  Ln: floats
  Sqrt: floats
  Rsqrt: floats
  Reciprocal: floats
  Relu: [floats, int32]
  LeakyRelu: floats
  AddRelu: floats
  SubRelu: floats
  Axpy: floats
  MulAddDst: floats
  FusedMulAdd: floats
  Not: int16s
  And: int16s
  Or: int16s
  ShiftLeft: [int16s, int32s]
  ShiftRight: [int16s, int32s]
  Compare: floats
  CompareScalar: floats
  Select: floats
  Duplicate: [floats, bfloat16, int16s, int32s]
  Copy: [floats, bfloat16, int16s, int32s]
  CreateVecIndex: [floats, int16, int32]
  Gather: [floats, int8s, int16s, int32s]
  GatherMask: [floats, int16s, int32s]
  Transpose: [float16, int16s]
  ReduceSum: floats
  ReduceMax: floats
  ReduceMin: floats
  WholeReduceSum: floats
  WholeReduceMax: floats
  WholeReduceMin: floats
  BlockReduceSum: floats
  BlockReduceMax: floats
  BlockReduceMin: floats
  PairReduceSum: floats
  Sort: floats
  MulAddRelu: floats
  AddReluCast: floats
  SubReluCast: floats
  MulCast: float16
  Gatherb: [floats, bfloat16, int8s, int16s, int32s, int64]
  Scatter: [floats, int8s, int16s, int32s]
  TransDataTo5HD: [floats, int8s, int16s, int32s]
  MrgSort: floats
  SetAtomicAdd: [floats, int16, int32]
  DataCacheCleanAndInvalid: uint8  # for any dtype
  # The high-level API.
  Floor: floats
  Xor: int16s
  SoftMax: floats
  SimpleSoftMax: floats
  SoftmaxFlashV2: floats
  SoftmaxGrad: floats
  SoftmaxGradFront: floats
socs:
  Ascend310B1: {}
  Ascend310B2: {}
  Ascend310B3: {}
  Ascend310B4: {}
