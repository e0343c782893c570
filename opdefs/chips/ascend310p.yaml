chip: ascend310p
description: Atlas inference series
npu_arch: 2002
cce_aicore: 200
ai_cores: 8
vector_cores: 7
ub_size: 262144
l1_size: 1048576
l0a_size: 65536
l0b_size: 65536
l0c_size: 262144
l2_size: 16777216
memory_size: 24000000000
data_copy_pad: false
select_scratch: 8192
limited_scalars: true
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
  Abs: floats
  Exp: floats
  Ln: floats
  Sqrt: floats
  Rsqrt: floats
  Reciprocal: floats
  Relu: [floats, int32]
  LeakyRelu: floats
  AddRelu: [floats, int16]
  SubRelu: [floats, int16]
  Axpy: floats
  MulAddDst: floats
  FusedMulAdd: floats
  Not: int16s
  And: int16s
  Or: int16s
  Compare: floats
  CompareScalar: floats
  Select: floats
  Duplicate: [floats, int16s, int32s]
  CreateVecIndex: [floats, int16, int32]
  Gather: [floats, int16s, int32s]
  GatherMask: [floats, int16s, int32s]
  Brcb: [floats, int16s, int32s]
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
  DataCopy between ND and NZ: uint8  # for any dtype
  DataCopy with SliceInfo: uint8  # for any dtype
  IBSet: int32
  WaitPreBlock: int32
  MulAddRelu: floats
  AddReluCast: [floats, int16]
  SubReluCast: [floats, int16]
  MulCast: float16
  AddDeqRelu: int32
  CastDequant: int16
  GetReduceRepeatMaxMinSpr: floats
  Scatter: [floats, uint16, uint32]
  BilinearInterpolation: float16
  Transpose between NCHW and NHWC: [floats, int8s, int16s, int32s]
  TransDataTo5HD: [floats, int8s, int16s, int32s]
  VectorPadding: [floats, int16s, int32s]
  MrgSort4: floats
  RpSort16: floats
  ProposalConcat: floats
  ProposalExtract: floats
  SetAtomicAdd: [floats, int16]
  DataCacheCleanAndInvalid: uint8  # for any dtype
  # The high-level API.
  Acos: floats
  Acosh: floats
  Asin: floats
  Asinh: floats
  Atan: floats
  Atanh: floats
  Ceil: floats
  ClampMax: floats
  ClampMin: floats
  Cos: floats
  Cosh: floats
  Digamma: floats
  Erf: floats
  Erfc: floats
  Fmod: floats
  Frac: floats
  Gelu: floats
  Lgamma: floats
  Log: floats
  Log10: floats
  Log2: floats
  Mean: floats
  Round: floats
  Silu: floats
  Sin: floats
  Sinh: floats
  Sum: floats
  Swish: floats
  Tan: floats
  Tanh: floats
  Trunc: floats
  Floor: floats
  Sigmoid: floats
  Sign: floats
  Power: [floats, int32]
  Xor: int16s
  Arange: [floats, int16, int32]
  Broadcast: [floats, int8s]
  FasterGelu: floats
  FasterGeluV2: floats
  GeGLU: floats
  SwiGLU: floats
  ReduceXorSum: int16
  ReGlu: floats
  SoftMax: floats
  SimpleSoftMax: floats
  SoftmaxFlashV2: floats
  SoftmaxGrad: floats
  SoftmaxGradFront: floats
  LogSoftMax: floats
  SoftmaxFlash: floats
  AdjustSoftMaxRes: floats
  LayerNorm: floats
  Normalize: floats
  RmsNorm: floats
  DeepNorm: floats
  BatchNorm: floats
  LayerNormGrad: floats
  LayerNormGradBeta: floats
  WelfordUpdate: floats
  AscendQuant: floats
  AscendDequant: floats
  TopK: floats
  CumSum: floats
  SelectWithBytesMask: floats
  DropOut: floats
  WelfordFinalize: float32
  AscendAntiQuant: float16
  Pad: [floats, int16s, int32s]
  UnPad: [floats, int16s, int32s]
  ConfusionTranspose: [floats, int16s, int32s]
socs:
  Ascend310P3: {}
  Ascend310P1: {ai_cores: 10, vector_cores: 8}
  Ascend310P5: {}
  Ascend310P7: {}
