chip: ascend950
description: Ascend 950PR and 950DT
npu_arch: 3510
cce_aicore: 310
ai_cores: 36
vector_cores: 72
ub_size: 253952
l1_size: 524288
l0a_size: 65536
l0b_size: 65536
l0c_size: 262144
bias_size: 4096
fixpipe_size: 4096
l2_size: 134217728
memory_size: 137438953472
split_cores: true
left_is_nz: true
flushes_subnormals: true
orders_vector_calls: true
compares_any_count: true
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
sets:
  floats: [float16, float32]
  int8s: [int8, uint8]
  int16s: [int16, uint16]
  int32s: [int32, uint32]
  int64s: [int64, uint64]
  complex: [complex32, complex64]
  narrow_floats: [hifloat8, float8_e5m2, float8_e4m3fn, float8_e8m0, float4_e2m1, float4_e1m2]
# From the Ascend C reference. A call that is not listed does not exist on this chip.
instructions:
  Add: [floats, bfloat16, int8s, int16s, int32s, int64s, complex]
  Sub: [floats, bfloat16, int8s, int16s, int32s, int64s, complex]
  Mul: [floats, bfloat16, int16s, int32s, int64s, complex]
  Div: [floats, int16s, int32s, int64s, complex]
  Max: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Min: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Adds: [floats, bfloat16, int8s, int16, int32, int64s, complex]
  Subs: [floats, bfloat16, int16, int32, int64s, complex]
  Muls: [floats, bfloat16, int16, int32, int64s, complex]
  Divs: [floats, int64s, complex]
  Maxs: [floats, bfloat16, int8s, int16, int32, int64s]
  Mins: [floats, bfloat16, int8s, int16, int32, int64s]
  Abs: [floats, int8, int16, int32, int64]
  Neg: [floats, int8, int16, int32, int64]
  Exp: floats
  Ln: floats
  Sqrt: floats
  Rsqrt: floats
  Reciprocal: [floats, int64s]
  Relu: [floats, int32, int64]
  LeakyRelu: floats
  AddRelu: [floats, int16, int64s]
  SubRelu: [floats, int16, int64s]
  Axpy: [floats, int64s]
  MulAddDst: [floats, int64s]
  FusedMulAdd: [floats, bfloat16, int64s]
  Not: [floats, int8s, int16s, int32s, int64s]
  And: [int8s, int16s, int32s, int64s]
  Or: [int8s, int16s, int32s, int64s]
  Ands: [int16s, int64s]
  Ors: [int16s, int64s]
  ShiftLeft: [int8s, int16s, int32s, int64s]
  ShiftRight: [int8s, int16s, int32s, int64s]
  Compare: [floats, bfloat16, float64, int8s, int16s, int32s, int64s]
  CompareScalar: [floats, bfloat16, float64, int8s, int16s, int32s, int64s]
  Select: [floats, bfloat16, int8s, int16s, int32s, int64s, complex]
  Duplicate: [floats, bfloat16, narrow_floats, bool, int8s, int16s, int32s, int64s, complex]
  Copy: [floats, bfloat16, narrow_floats, int8s, int16s, int32s, int64s]
  CreateVecIndex: [floats, int8, int16, int32, int64]
  Gather: [floats, bfloat16, int8s, int16s, int32s, int64s]
  GatherMask: [floats, bfloat16, int8s, int16s, int32s]
  Brcb: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Transpose: [float16, int16s]
  ReduceSum: [floats, int64s]
  ReduceMax: [floats, int16s, int32s, int64s]
  ReduceMin: [floats, int16s, int32s, int64s]
  WholeReduceSum: [floats, int16s, int32s]
  WholeReduceMax: [floats, int16s, int32s]
  WholeReduceMin: [floats, int16s, int32s]
  BlockReduceSum: floats
  BlockReduceMax: floats
  BlockReduceMin: floats
  PairReduceSum: floats
  Sort: floats
  DataCopy with NdDmaParams: uint8  # for any dtype
  DataCopy between ND and NZ: uint8  # for any dtype
  CrossCoreSetFlag: uint8  # for any dtype
  DataCopy with SliceInfo: uint8  # for any dtype
  PaddingMode::Compact: uint8  # for any dtype
  SetLoopModePara: uint8  # for any dtype
  Mutex: uint8  # for any dtype
  AtomicAdd: [float32, int32s, int64s]
  AtomicMax: [float32, int32s, int64s]
  AtomicMin: [float32, int32s, int64s]
  AtomicExch: [uint32, uint64]
  AtomicCas: [uint32, uint64]
  IBSet: int32
  WaitPreBlock: int32
  Prelu: floats
  Shift by a tensor: [int8s, int16s, int32s, int64s]
  Abs of a complex tensor: complex
  MulAddRelu: [floats, int64s]
  AbsSub: floats
  ExpSub: floats
  Mull: int32s
  Truncate: [floats, bfloat16]
  AddReluCast: [floats, int16, int64]
  SubReluCast: [floats, int16, int64]
  MulCast: [float16, int64]
  MulsCast: float32
  AddDeqRelu: int32
  CastDequant: int16
  GetReduceRepeatSumSpr: floats
  Gatherb: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Scatter: [floats, bfloat16, int8s, int16s, int32s, int64s]
  BilinearInterpolation: float16
  Transpose between NCHW and NHWC: [floats, bfloat16, narrow_floats, int8s, int16s, int32s, complex32]
  TransDataTo5HD: [floats, bfloat16, int8s, int16s, int32s]
  Interleave: [floats, bfloat16, int8s, int16s, int32s, int64s]
  DeInterleave: [floats, bfloat16, int8s, int16s, int32s, int64s]
  MrgSort: floats
  SetAtomicAdd: [floats, bfloat16, int8, int16, int32]
  SetAtomicMax: [floats, bfloat16, int8, int16, int32]
  SetAtomicMin: [floats, bfloat16, int8, int16, int32]
  DataCacheCleanAndInvalid: uint8  # for any dtype
  # The cube. A route or a form that takes any dtype is listed with uint8.
  Mmad: [float16, float32, bfloat16, int8, hifloat8, float8_e5m2, float8_e4m3fn]
  MmadMx: [float8_e5m2, float8_e4m3fn, float4_e2m1, float4_e1m2]
  Fixpipe from float32: [float16, float32, bfloat16]
  Fixpipe from int32: int32
  Fixpipe scaling float32: [int8, uint8, hifloat8, float8_e4m3fn, float16, bfloat16, float32]
  Fixpipe scaling int32: [int8, uint8, float16, bfloat16]
  Fixpipe to the unified buffer: uint8
  DataCopy to the bias table: [float16, bfloat16]
  DataCopy from L1 to the unified buffer: uint8
  DataCopy with Dn2NzParams: uint8
  LoadData with LoadData2DParamsV2: uint8
  CrossCoreSetFlag in mode 4: uint8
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
  Sign: [floats, int64]
  Rint: floats
  Hypot: [floats, bfloat16]
  Power: [floats, bfloat16, int8s, int16s, int32s]
  Xor: int16s
  Arange: [floats, int16, int32, int64]
  Broadcast: [floats, bfloat16, int8s, int16s, int32s, int64s]
  ReduceMax.axis: [floats, bfloat16, int8s, int16s, int32s, int64s]
  ReduceMin.axis: [floats, bfloat16, int8s, int16s, int32s, int64s]
  # The register API. Its loads, stores and shuffles take any dtype.
  Reg::Add: [floats, bfloat16, int8s, int16s, int32s, int64s, complex]
  Reg::Sub: [floats, bfloat16, int8s, int16s, int32s, int64s, complex]
  Reg::Adds: [floats, bfloat16, int8s, int16s, int32s, int64s, complex]
  Reg::Mul: [floats, bfloat16, int16s, int32s, int64s, complex]
  Reg::Muls: [floats, int16s, int32s, int64s, complex]
  Reg::Div: [floats, int16s, int32s, int64s, complex]
  Reg::Max: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Reg::Min: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Reg::Maxs: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Reg::Mins: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Reg::Compare: [floats, bfloat16, int8s, int16s, int32s, int64s]
  Reg::And: [bool, int8s, int16s, int32s, int64s]
  Reg::Or: [bool, int8s, int16s, int32s, int64s]
  Reg::Xor: [bool, int8s, int16s, int32s, int64s]
  Reg::Not: [floats, int8s, int16s, int32s, int64s]
  Reg::ShiftLeft: [int8s, int16s, int32s, int64s]
  Reg::ShiftRight: [int8s, int16s, int32s, int64s]
  Reg::ShiftLefts: [int8s, int16s, int32s, int64s]
  Reg::ShiftRights: [int8s, int16s, int32s, int64s]
  Reg::Abs: [floats, int8, int16, int32, int64]
  Reg::Neg: [floats, int8, int16, int32, int64]
  Reg::Arange: [floats, int8, int16, int32, int64]
  Reg::Relu: [floats, int32, int64]
  Reg::Exp: floats
  Reg::Sqrt: floats
  Reg::Ln: floats
  Reg::Log: floats
  Reg::Log2: floats
  Reg::Log10: floats
  Reg::Prelu: floats
  Reg::LeakyRelu: floats
  Reg::ExpSub: floats
  Reg::PairReduceElem: floats
  Reg::Axpy: [floats, int64s]
  Reg::MulAddDst: [floats, bfloat16, int16s, int32s, int64s]
  Reg::MulDstAdd: [floats, bfloat16]
  Reg::Truncate: [floats, bfloat16]
  Reg::AbsSub: [floats, int64]
  Reg::Mull: int32s
  Reg::AddC: int32s
  Reg::Duplicate: [floats, bfloat16, narrow_floats, bool, int8s, int16s, int32s, int64s, complex]
  Reg::Move: [floats, bfloat16, bool, int8s, int16s, int32s, int64s]
  Reg::Reduce: [floats, int16s, int32s, int64s]
  Reg::ReduceDataBlock: [floats, int16s, int32s]
  Reg::Squeeze: [floats, int8s, int16s, int32s]
  Reg::Unsqueeze: [int8s, int16s, int32s]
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
  LayerNorm: [floats, bfloat16]
  Normalize: [floats, bfloat16]
  RmsNorm: floats
  DeepNorm: floats
  BatchNorm: floats
  LayerNormGrad: floats
  LayerNormGradBeta: floats
  WelfordUpdate: [floats, bfloat16]
  AscendQuant: [floats, bfloat16]
  AscendDequant: [floats, bfloat16]
  TopK: [floats, bfloat16, int8s, int16s, int32s, int64s]
  CumSum: floats
  SelectWithBytesMask: floats
  DropOut: [floats, bfloat16]
  WelfordFinalize: float32
  AscendAntiQuant: [floats, bfloat16]
  Pad: [floats, int16s, int32s]
  UnPad: [floats, int16s, int32s]
  ConfusionTranspose: [floats, bfloat16, int8s, int16s, int32s]
  SoftmaxFlashV3: float16
  GroupNorm: floats
  TransData: [float16, bfloat16, int16s]
  Quantize: [floats, bfloat16]
  Dequantize: [floats, bfloat16]
  AntiQuantize: [floats, bfloat16]
  Sort.config: [floats, bfloat16, int8s, int16s, int32s, int64s]
  PhiloxRandom: [float32, int32s]
  ReduceMean: float32
  ReduceProd: float32
  ReduceAny: [float32, uint8]
  ReduceAll: [float32, uint8]
  ReduceSum.axis: [float32, int32s, int64s]
  Broadcast.tiling: &any_element [floats, bfloat16, int8s, int16s, int32s, int64s, bool]
  Where: *any_element
  LogicalAnd: *any_element
  LogicalOr: *any_element
  LogicalXor: *any_element
  LogicalNot: *any_element
  LogicalAnds: *any_element
  LogicalOrs: *any_element
  Clamp: [floats, bfloat16, int8s, int16s, int32s, int64s]
  BitwiseAnd: [int8s, int16s, int32s, int64s]
  BitwiseOr: [int8s, int16s, int32s, int64s]
  BitwiseXor: [int8s, int16s, int32s, int64s]
  BitwiseNot: [int8s, int16s, int32s, int64s]
  SinCos: floats
  Fma: floats
  IsNan: floats
  IsInf: floats
  IsFinite: [floats, bfloat16]
# The sources are named as in ascend910b.yaml. mskpp's curves for this chip look computed.
clock_mhz: 1800  # ini
# The README of asc-devkit's matmul_high_performance. Other SoCs have it in the ratio of ddr_rate.
memory_bandwidth: 1600
costs:
  launch_us: 1.7  # cann-samples: npu_execution
  block_interval: 16  # asc-devkit: an empty kernel on 1 and on 1,024 blocks
  issue: 5  # assumed: as on ascend910b
  queue_call: 18  # assumed: a load and a store
  scalar_access: 9  # assumed: as a register's load, without forwarding (pto)
  vector_startup: 60  # pto: a vector function of a load, an Add and a store
  two_sources: 1.5  # reference: two loads or stores in a cycle
  library_step: 0.5  # reference: two calls on registers in a cycle
  copy_startup: 35  # assumed: as function_startup
  l2_latency: 217  # mskpp: a load of 1 KiB
  miss_latency: 150  # pto
  load_rate: 60.9  # mskpp, as are the next three: the longest copy
  store_rate: 47.4
  cube_load_rate: 121.3
  cube_store_rate: 93.4
  l2_rate: 100  # ini
  same_address_slowdown: 1.2  # assumed: as on ascend910b, since the guide warns of it here too
  cube_startup: 6  # assumed: as on ascend910b
  float_depth: 1  # reference, as are the next three
  l0a_rate: 256
  l0b_rate: 256
  side_rate: 32
  local_rate: 128  # mskpp
  function_startup: 35  # pto
  register_latency: 4  # pto, as are the next three: forwarding from Mul, Exp, a sum and a load
  slow_latency: 13
  reduce_latency: 20
  access_latency: 6
  slow_lanes: 16  # reference
  calls:  # reference: the calls on registers that they are made of; sorting is as on ascend910b
    {Exp: 2, Ln: 2, Sqrt: 2, Div: 2, Reciprocal: 2, Rsqrt: 4, GatherMask: 5, Gather: 2, Gatherb: 2,
     Scatter: 2, Sort: 32, MrgSort: 16}
socs:
  Ascend950PR_9599: {}
  Ascend950DT_950x: {ai_cores: 8, vector_cores: 16, l2_size: 33554432, memory_size: 25769803776,
                     clock_mhz: 1650, memory_bandwidth: 980}
  Ascend950DT_950y: {ai_cores: 8, vector_cores: 16, l2_size: 33554432, memory_size: 17179869184,
                     clock_mhz: 1650, memory_bandwidth: 720}
  Ascend950DT_9571: {ai_cores: 28, vector_cores: 56, memory_size: 154618822656, clock_mhz: 1650,
                     memory_bandwidth: 4130}
  Ascend950DT_9572: {ai_cores: 28, vector_cores: 56, memory_size: 103079215104, clock_mhz: 1650,
                     memory_bandwidth: 4130}
  Ascend950DT_9573: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 135291569824,
                     clock_mhz: 1650, memory_bandwidth: 3610}
  Ascend950DT_9574: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 90194313216,
                     clock_mhz: 1650, memory_bandwidth: 3610}
  Ascend950DT_9575: {ai_cores: 28, vector_cores: 56, memory_size: 103079215104, clock_mhz: 1650,
                     memory_bandwidth: 3150}
  Ascend950DT_9576: {ai_cores: 28, vector_cores: 56, memory_size: 68719476736, clock_mhz: 1650,
                     memory_bandwidth: 3150}
  Ascend950DT_9577: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 90194313216,
                     clock_mhz: 1650, memory_bandwidth: 2790}
  Ascend950DT_9578: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 60129542144,
                     clock_mhz: 1650, memory_bandwidth: 2790}
  Ascend950DT_9581: {ai_cores: 32, vector_cores: 64, memory_size: 154618822656, clock_mhz: 1650,
                     memory_bandwidth: 4130}
  Ascend950DT_9581x: {ai_cores: 32, vector_cores: 64, memory_size: 154618822656, clock_mhz: 1650,
                      memory_bandwidth: 4130}
  Ascend950DT_9582: {ai_cores: 32, vector_cores: 64, memory_size: 103079215104, clock_mhz: 1650,
                     memory_bandwidth: 4130}
  Ascend950DT_9582x: {ai_cores: 32, vector_cores: 64, memory_size: 103079215104, clock_mhz: 1650,
                      memory_bandwidth: 4130}
  Ascend950DT_9583: {ai_cores: 32, vector_cores: 64, l2_size: 117440512, memory_size: 135291469824,
                     clock_mhz: 1650, memory_bandwidth: 3610}
  Ascend950DT_9584: {ai_cores: 32, vector_cores: 64, l2_size: 117440512, memory_size: 90194313216,
                     clock_mhz: 1650, memory_bandwidth: 3610}
  Ascend950DT_9585: {ai_cores: 32, vector_cores: 64, memory_size: 103079215104, clock_mhz: 1650,
                     memory_bandwidth: 3150}
  Ascend950DT_9586: {ai_cores: 32, vector_cores: 64, memory_size: 68719476736, clock_mhz: 1650,
                     memory_bandwidth: 3150}
  Ascend950DT_9587: {ai_cores: 32, vector_cores: 64, l2_size: 117440512, memory_size: 90194313216,
                     clock_mhz: 1650, memory_bandwidth: 2790}
  Ascend950DT_9588: {ai_cores: 32, vector_cores: 64, l2_size: 117440512, memory_size: 60129542144,
                     clock_mhz: 1650, memory_bandwidth: 2790}
  Ascend950DT_9591: {memory_size: 154618822656, memory_bandwidth: 4130}
  Ascend950DT_9592: {memory_size: 103079215104, memory_bandwidth: 4130}
  Ascend950DT_9595: {memory_size: 103079215104, memory_bandwidth: 3150}
  Ascend950DT_9596: {memory_size: 68719476736, memory_bandwidth: 3150}
  Ascend950DT_95A1: {memory_size: 154618822656, memory_bandwidth: 4130}
  Ascend950DT_95A2: {memory_size: 103079215104, memory_bandwidth: 4130}
  Ascend950PR_950z: {ai_cores: 4, vector_cores: 8, l2_size: 16777216, memory_size: 25769803776,
                     clock_mhz: 1650, memory_bandwidth: 210}
  Ascend950PR_9579: {ai_cores: 28, vector_cores: 56, clock_mhz: 1650}
  Ascend950PR_957b: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 120259084288,
                     clock_mhz: 1650, memory_bandwidth: 1390}
  Ascend950PR_957bx: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 120259084288,
                      clock_mhz: 1650, memory_bandwidth: 1390}
  Ascend950PR_957c: {ai_cores: 28, vector_cores: 56, l2_size: 117440512, memory_size: 90194313216,
                     clock_mhz: 1650, memory_bandwidth: 1390}
  Ascend950PR_957d: {ai_cores: 28, vector_cores: 56, l2_size: 100663296, memory_size: 103079215104,
                     clock_mhz: 1650, memory_bandwidth: 1190}
  Ascend950PR_9589: {ai_cores: 32, vector_cores: 64, clock_mhz: 1650}
  Ascend950PR_958b: {ai_cores: 32, vector_cores: 64, l2_size: 117440512, memory_size: 120259084288,
                     clock_mhz: 1650, memory_bandwidth: 1390}
