# The Ascend C calls that the kernel machine runs, by group. Chip profiles say which dtypes each takes.
#
# A call that works lane by lane has a `primitive` and its `operands`, in the primitive's order:
# `a` and `b` are tensors, `scalar` is a value, and `dst` is the destination, read before it is written.
# `forms` says where the call exists; the default is [tensor]. The stand-in headers print the regular
# signatures from this, and the generator takes the first call that it finds for a primitive.
# `regular: false` marks a call whose signature is written by hand.
version: 1
groups:
  Buffers:
    TPipe:
    TQue:
    TQueBind:
    TBuf:
    TBufPool:
    LocalMemAllocator:
    LocalTensor:
    GlobalTensor:
    ListTensorDesc:
  Copies:
    DataCopy:
    DataCopyPad:
    SetPadValue:
    SetLoopModePara:
    NdDmaDci:
    Copy:
    InitGlobalMemory:
    SetAtomicAdd:
    SetAtomicMax:
    SetAtomicMin:
    AtomicAdd:
    AtomicMax:
    AtomicMin:
    AtomicExch:
    AtomicCas:
  Order:
    SetFlag:
    WaitFlag:
    PipeBarrier:
    TQueSync:
    Mutex:
    SyncAll:
    CrossCoreSetFlag:
    CrossCoreWaitFlag:
    IBSet:
    IBWait:
    GroupBarrier:
    WaitPreBlock:
    NotifyNextBlock:
    DataCacheCleanAndInvalid:
  Arithmetic:
    Add: {primitive: add, operands: [a, b]}
    Sub: {primitive: subtract, operands: [a, b]}
    Mul: {primitive: multiply, operands: [a, b]}
    Div: {primitive: divide, operands: [a, b]}
    Max: {primitive: maximum, operands: [a, b]}
    Min: {primitive: minimum, operands: [a, b]}
    And: {primitive: bitwise_and, operands: [a, b]}
    Or: {primitive: bitwise_or, operands: [a, b]}
    AddRelu: {primitive: add_relu, operands: [a, b]}
    SubRelu: {primitive: subtract_relu, operands: [a, b]}
    Adds: {primitive: add, operands: [a, scalar]}
    Subs: {primitive: subtract, operands: [a, scalar], regular: false}
    Muls: {primitive: multiply, operands: [a, scalar]}
    Divs: {primitive: divide, operands: [a, scalar], regular: false}
    Maxs: {primitive: maximum, operands: [a, scalar]}
    Mins: {primitive: minimum, operands: [a, scalar]}
    Ands: {primitive: bitwise_and, operands: [a, scalar], regular: false}
    Ors: {primitive: bitwise_or, operands: [a, scalar], regular: false}
    ShiftLeft: {primitive: left_shift, operands: [a, scalar]}
    ShiftRight: {primitive: right_shift, operands: [a, scalar]}
    LeakyRelu: {primitive: leaky_relu, operands: [a, scalar]}
    Prelu: {primitive: leaky_relu, operands: [a, b]}
    Abs: {primitive: abs, operands: [a]}
    Neg: {primitive: negative, operands: [a]}
    Not: {primitive: invert, operands: [a]}
    Exp: {primitive: exp, operands: [a]}
    Ln: {primitive: log, operands: [a]}
    Sqrt: {primitive: sqrt, operands: [a]}
    Rsqrt: {primitive: rsqrt, operands: [a]}
    Reciprocal: {primitive: reciprocal, operands: [a]}
    Relu: {primitive: relu, operands: [a]}
    FusedMulAdd: {primitive: fma, operands: [a, dst, b]}
    MulAddDst: {primitive: fma, operands: [a, b, dst], regular: false}
    Axpy: {primitive: fma, operands: [a, scalar, dst], regular: false}
    Duplicate:
    MulAddRelu:
    AbsSub:
    ExpSub:
    Mull:
    Truncate:
    NumericLimits:
  Casts and masks:
    Cast:
    AddReluCast:
    SubReluCast:
    MulCast:
    MulsCast:
    AddDeqRelu:
    CastDequant:
    SetDeqScale:
    SetCtrlSpr:
    GetCtrlSpr:
    ResetCtrlSpr:
    SetSaturationFlag:
    GetSaturationFlag:
    Compare:
    CompareScalar:
    Select:
    GetCmpMask:
    SetCmpMask:
    SetVectorMask:
  Reductions:
    ReduceSum:
    ReduceMax:
    ReduceMin:
    WholeReduceSum:
    WholeReduceMax:
    WholeReduceMin:
    BlockReduceSum:
    BlockReduceMax:
    BlockReduceMin:
    PairReduceSum:
    RepeatReduceSum:
    ReduceRepeat:
    ReduceDataBlock:
    ReducePairElem:
    GetReduceRepeatSumSpr:
    GetReduceRepeatMaxMinSpr:
  Rearranging:
    Gather:
    Gatherb:
    Scatter:
    GatherMask:
    BilinearInterpolation:
    Brcb:
    Transpose:
    TransDataTo5HD:
    Interleave:
    DeInterleave:
    VectorPadding:
    CreateVecIndex:
    Arange:
    Sort:
    Sort32:
    MrgSort:
    MrgSort4:
    RpSort16:
    ProposalConcat:
    ProposalExtract:
    Concat:
    Extract:
  High-level:
    Sin: {primitive: sin, operands: [a], forms: [library], regular: false}
    Cos: {primitive: cos, operands: [a], forms: [library], regular: false}
    Tan: {primitive: tan, operands: [a], forms: [library]}
    Asin: {primitive: arcsin, operands: [a], forms: [library]}
    Acos: {primitive: arccos, operands: [a], forms: [library]}
    Atan: {primitive: arctan, operands: [a], forms: [library], regular: false}
    Sinh: {primitive: sinh, operands: [a], forms: [library]}
    Cosh: {primitive: cosh, operands: [a], forms: [library]}
    Tanh: {primitive: tanh, operands: [a], forms: [library], regular: false}
    Asinh: {primitive: arcsinh, operands: [a], forms: [library]}
    Acosh: {primitive: arccosh, operands: [a], forms: [library]}
    Atanh: {primitive: arctanh, operands: [a], forms: [library]}
    Log: {primitive: log, operands: [a], forms: [library], regular: false}
    Log2: {primitive: log2, operands: [a], forms: [library]}
    Log10: {primitive: log10, operands: [a], forms: [library], regular: false}
    Erf: {primitive: erf, operands: [a], forms: [library], regular: false}
    Erfc: {primitive: erfc, operands: [a], forms: [library]}
    Lgamma: {primitive: gammaln, operands: [a], forms: [library], regular: false}
    Digamma: {primitive: digamma, operands: [a], forms: [library], regular: false}
    Floor: {primitive: floor, operands: [a], forms: [library], regular: false}
    Ceil: {primitive: ceil, operands: [a], forms: [library], regular: false}
    Trunc: {primitive: trunc, operands: [a], forms: [library]}
    Round: {primitive: rint, operands: [a], forms: [library], regular: false}
    Rint: {primitive: rint, operands: [a], forms: [library], regular: false}
    Frac: {primitive: frac, operands: [a], forms: [library]}
    Sign: {primitive: sign, operands: [a], forms: [library]}
    Sigmoid: {primitive: sigmoid, operands: [a], forms: [library]}
    Silu: {primitive: silu, operands: [a], forms: [library], regular: false}
    Gelu: {primitive: gelu, operands: [a], forms: [library], regular: false}
    Power: {primitive: power, operands: [a, b], forms: [library], regular: false}
    Fmod: {primitive: fmod, operands: [a, b], forms: [library], regular: false}
    Hypot: {primitive: hypot, operands: [a, b], forms: [library]}
    Xor: {primitive: bitwise_xor, operands: [a, b], forms: [library]}
    ClampMax: {primitive: minimum, operands: [a, scalar], forms: [library], regular: false}
    ClampMin: {primitive: maximum, operands: [a, scalar], forms: [library], regular: false}
    Swish: {primitive: swish, operands: [a, scalar], forms: [library], regular: false}
    SinCos:
    Fma:
    Clamp:
    Where:
    IsNan:
    IsInf:
    IsFinite:
    BitwiseAnd:
    BitwiseOr:
    BitwiseXor:
    BitwiseNot:
    LogicalAnd:
    LogicalOr:
    LogicalXor:
    LogicalNot:
    LogicalAnds:
    LogicalOrs:
    FasterGelu:
    FasterGeluV2:
    GeGLU:
    ReGlu:
    SwiGLU:
    Broadcast:
    Sum:
    Mean:
    ReduceMean:
    ReduceProd:
    ReduceAny:
    ReduceAll:
    ReduceXorSum:
  Softmax:
    SoftMax:
    SimpleSoftMax:
    LogSoftMax:
    SoftmaxFlash:
    SoftmaxFlashV2:
    SoftmaxFlashV3:
    SoftmaxGrad:
    SoftmaxGradFront:
    AdjustSoftMaxRes:
  Norms:
    LayerNorm:
    Normalize:
    RmsNorm:
    DeepNorm:
    GroupNorm:
    BatchNorm:
    LayerNormGrad:
    LayerNormGradBeta:
    WelfordUpdate:
    WelfordFinalize:
  Quantising:
    AscendQuant:
    AscendDequant:
    AscendAntiQuant:
    Quantize:
    Dequantize:
    AntiQuantize:
  High-level rearranging:
    TopK:
    CumSum:
    SelectWithBytesMask:
    DropOut:
    PhiloxRandom:
    Pad:
    UnPad:
    ConfusionTranspose:
    TransData:
  Registers:
    Add: {primitive: add, operands: [a, b], forms: [register]}
    Sub: {primitive: subtract, operands: [a, b], forms: [register]}
    Mul: {primitive: multiply, operands: [a, b], forms: [register]}
    Div: {primitive: divide, operands: [a, b], forms: [register]}
    Max: {primitive: maximum, operands: [a, b], forms: [register]}
    Min: {primitive: minimum, operands: [a, b], forms: [register]}
    And: {primitive: bitwise_and, operands: [a, b], forms: [register]}
    Or: {primitive: bitwise_or, operands: [a, b], forms: [register]}
    Xor: {primitive: bitwise_xor, operands: [a, b], forms: [register]}
    Prelu: {primitive: leaky_relu, operands: [a, b], forms: [register]}
    Adds: {primitive: add, operands: [a, scalar], forms: [register]}
    Muls: {primitive: multiply, operands: [a, scalar], forms: [register]}
    Maxs: {primitive: maximum, operands: [a, scalar], forms: [register]}
    Mins: {primitive: minimum, operands: [a, scalar], forms: [register]}
    ShiftLefts: {primitive: left_shift, operands: [a, scalar], forms: [register]}
    ShiftRights: {primitive: right_shift, operands: [a, scalar], forms: [register]}
    LeakyRelu: {primitive: leaky_relu, operands: [a, scalar], forms: [register]}
    Axpy: {primitive: fma, operands: [a, scalar, dst], forms: [register]}
    Abs: {primitive: abs, operands: [a], forms: [register]}
    Neg: {primitive: negative, operands: [a], forms: [register]}
    Not: {primitive: invert, operands: [a], forms: [register]}
    Relu: {primitive: relu, operands: [a], forms: [register]}
    Exp: {primitive: exp, operands: [a], forms: [register]}
    Sqrt: {primitive: sqrt, operands: [a], forms: [register]}
    Ln: {primitive: log, operands: [a], forms: [register]}
    Log: {primitive: log, operands: [a], forms: [register]}
    Log2: {primitive: log2, operands: [a], forms: [register]}
    Log10: {primitive: log10, operands: [a], forms: [register]}
    ShiftLeft: {forms: [register]}
    ShiftRight: {forms: [register]}
    MulAddDst: {forms: [register]}
    MulDstAdd: {forms: [register]}
    AbsSub: {forms: [register]}
    ExpSub: {forms: [register]}
    MulsCast: {forms: [register]}
    Mull: {forms: [register]}
    AddC: {forms: [register]}
    SubC: {forms: [register]}
    Compare: {forms: [register]}
    Compares: {forms: [register]}
    Select: {forms: [register]}
    Cast: {forms: [register]}
    Truncate: {forms: [register]}
    Duplicate: {forms: [register]}
    Arange: {forms: [register]}
    Move: {forms: [register]}
    Reduce: {forms: [register]}
    ReduceDataBlock: {forms: [register]}
    PairReduceElem: {forms: [register]}
    Histograms: {forms: [register]}
    Interleave: {forms: [register]}
    DeInterleave: {forms: [register]}
    Pack: {forms: [register]}
    UnPack: {forms: [register]}
    Squeeze: {forms: [register]}
    Unsqueeze: {forms: [register]}
    CreateMask: {forms: [register]}
    UpdateMask: {forms: [register]}
    MoveMask: {forms: [register]}
    MaskGenWithRegTensor: {forms: [register]}
    CreateAddrReg: {forms: [register]}
    LoadAlign: {forms: [register]}
    StoreAlign: {forms: [register]}
    LoadUnAlignPre: {forms: [register]}
    LoadUnAlign: {forms: [register]}
    StoreUnAlign: {forms: [register]}
    StoreUnAlignPost: {forms: [register]}
    Load: {forms: [register]}
    Store: {forms: [register]}
    Gather: {forms: [register]}
    GatherB: {forms: [register]}
    Scatter: {forms: [register]}
    LocalMemBar: {forms: [register]}
    ClearSpr: {forms: [register]}
    GetSpr: {forms: [register]}
  Debugging:
    printf:
    DumpTensor:
    ascendc_assert:
    Trap:
