chip: ascend910b
description: Atlas A2 training and inference
npu_arch: 2201
cce_aicore: 220
arch_aliases: [arch32]
ai_cores: 24
vector_cores: 48
ub_size: 196608
l1_size: 524288
l0a_size: 65536
l0b_size: 65536
l0c_size: 131072
bias_size: 1024
fixpipe_size: 2048
l2_size: 201326592
memory_size: 68719476736
split_cores: true
hf32_mantissa_bits: 11  # unsettled: the reference's text gives it only for ascend950
select_scratch: 8192
sums_repeats_in_sequence: true
limited_scalars: true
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
  ShiftLeft: [int16s, int32s]
  ShiftRight: [int16s, int32s]
  Compare: floats
  CompareScalar: floats
  Compare.EQ: int32  # equality takes these as well
  CompareScalar.EQ: int32
  Select: floats
  Duplicate: [floats, bfloat16, int16s, int32s]
  Copy: [floats, bfloat16, int16s, int32s]
  CreateVecIndex: [floats, int16, int32]
  Gather: [floats, bfloat16, int16s, int32s]
  GatherMask: [floats, bfloat16, int16s, int32s]
  Brcb: [floats, bfloat16, int16s, int32s]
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
  DataCopy between ND and NZ: uint8  # for any dtype
  CrossCoreSetFlag: uint8  # for any dtype
  DataCopy with SliceInfo: uint8  # for any dtype
  IBSet: int32
  WaitPreBlock: int32
  ShiftRight with rounding: [int16, int32]
  MulAddRelu: floats
  AddReluCast: [floats, int16]
  SubReluCast: [floats, int16]
  MulCast: float16
  AddDeqRelu: int32
  CastDequant: int16
  GetReduceRepeatSumSpr: floats
  GetReduceRepeatMaxMinSpr: floats
  Gatherb: [uint16, uint32]
  BilinearInterpolation: float16
  Transpose between NCHW and NHWC: [floats, int8s, int16s, int32s]
  TransDataTo5HD: [floats, int8s, int16s, int32s]
  MrgSort: floats
  SetAtomicAdd: [floats, bfloat16, int8, int16, int32]
  SetAtomicMax: [floats, bfloat16, int8, int16, int32]
  SetAtomicMin: [floats, bfloat16, int8, int16, int32]
  DataCacheCleanAndInvalid: uint8  # for any dtype
  # The cube. A route or a form that takes any dtype is listed with uint8.
  Mmad: [floats, bfloat16, int8, int4]
  MmadWithSparse: int8
  Fixpipe from float32: [floats, bfloat16]
  Fixpipe from int32: int32
  Fixpipe scaling float32: int8s
  Fixpipe scaling int32: [int8s, float16]
  Fixpipe with a shift: int32
  DataCopy to the bias table: float16
  DataCopy from L1 to global memory: uint8
  LoadData from global memory to L0: uint8
  Fill of L0: uint8
  SetLoadDataBoundary: uint8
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
  ReduceMax.axis: floats
  ReduceMin.axis: floats
  FasterGelu: floats
  FasterGeluV2: floats
  GeGLU: floats
  SwiGLU: floats
  ReduceXorSum: int16
  ReGlu: [floats, bfloat16]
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
  AscendDequant: [floats, bfloat16]
  TopK: floats
  CumSum: floats
  SelectWithBytesMask: floats
  DropOut: floats
  WelfordFinalize: float32
  AscendAntiQuant: [float16, bfloat16]
  Pad: [floats, int16s, int32s]
  UnPad: [floats, int16s, int32s]
  ConfusionTranspose: [floats, int16s, int32s]
  SoftmaxFlashV3: float16
  GroupNorm: floats
  TransData: [float16, bfloat16, int16s]
  ReduceMean: float32
  ReduceProd: float32
  ReduceAny: [float32, uint8]
  ReduceAll: [float32, uint8]
  ReduceSum.axis: float32
# Sources, of which docs/timing.md has the full names: the platform files (ini), the appendices and
# the tuning guide of asc-devkit (reference, guide), curves measured on one core of a 910B1 (mskpp),
# and the cost model of pto-isa (pto). What none of them gives is assumed.
clock_mhz: 1850  # ini
memory_bandwidth: 1420  # ini: ddr_rate for each AI core and cycle
costs:
  launch_us: 1.7  # cann-samples: npu_execution
  block_interval: 16  # assumed: as on ascend950
  issue: 5  # guide: a cycle for each of the four that set and reset the mask, and one for the call
  queue_call: 18  # assumed: a load and a store
  scalar_access: 9  # assumed: as a register's load on ascend950
  vector_startup: 24  # pto: Add
  vector_overlap: 24  # pto and mskpp
  two_sources: 2  # pto and mskpp: Add
  bank_groups: 16  # ini
  library_step: 1.5  # assumed: every second step reads two tensors
  copy_startup: 24  # assumed: as vector_startup
  l2_latency: 242  # mskpp: a load of 1 KiB
  miss_latency: 150  # pto
  load_rate: 45.6  # mskpp, as are the next three: the longest copy
  store_rate: 63.9
  cube_load_rate: 118.7
  cube_store_rate: 114.2
  l2_rate: 110  # ini
  unaligned_slowdown: 1.43  # guide: down to 70% of the bandwidth
  same_address_slowdown: 1.2  # guide: hardware constraints, 10 to 20%
  cube_startup: 6  # pto
  float_depth: 4  # reference, as are the next four
  l0a_rate: 256
  l0b_rate: 128
  side_rate: 32
  local_rate: 128
  calls:  # reference; Div is from pto, and the three whole reductions are assumed to go by repeats
    {Exp: 2, Ln: 2, Sqrt: 2, Div: 4, MulAddDst: 2, GatherMask: 2, Gather: 12.8, Gatherb: 3,
     Sort: 32, MrgSort: 16, WholeReduceSum: 7, WholeReduceMax: 7, WholeReduceMin: 7,
     ReduceSum: 7, ReduceMax: 7, ReduceMin: 7}
socs:
  Ascend910B1: {}
  Ascend910B2: {clock_mhz: 1800, memory_bandwidth: 1380}
  Ascend910B2C: {clock_mhz: 1800, memory_bandwidth: 1380}
  Ascend910B3: {ai_cores: 20, vector_cores: 40, clock_mhz: 1800, memory_bandwidth: 1150}
  Ascend910B4-1: {ai_cores: 20, vector_cores: 40, l2_size: 176160768, memory_size: 34359738368,
                  clock_mhz: 1500, memory_bandwidth: 960}
  Ascend910B4: {ai_cores: 20, vector_cores: 40, l2_size: 100663296, memory_size: 34359738368,
                clock_mhz: 1500, memory_bandwidth: 960}
