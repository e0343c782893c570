# The names in Ascend C's public reference, by the part that they belong to. A kernel or host file
# that uses one which opsmith lacks is refused by that name. A name stands once, in its first part.
# After a call come the numbers of arguments that its forms take, in any part: Abs/3/5.
the basic API: >
  AIC AIV ALL ASC_BT_SIZE ASC_L0A_SIZE ASC_L0B_SIZE ASC_L0C_SIZE ASC_L1_SIZE ASC_UB_SIZE ASSERT
  ATOMIC_BF16 ATOMIC_F16 ATOMIC_F32 ATOMIC_NONE ATOMIC_S16 ATOMIC_S32 ATOMIC_S8 ATOMIC_SUM Abs/1/3/5
  AbsSub/4 Add/4/5/6 AddDeqRelu/4/6 AddRelu/4/6 AddReluCast/4/6 Adds/4/6 AlignUp/2 Alloc/0/1
  AllocBuffer AllocCrossSyncId AllocEventID/0 AllocMutexID/0 AllocTensor/0/1 And/4/6 Ands/4/6
  Async/1 AtomicAdd/2 AtomicCas/3 AtomicDtype AtomicExch/2 AtomicMax/2 AtomicMin/2 AtomicOp
  Axpy/4/5/6 BIAS BLOCK_CUBE BLOCK_MODE_DEPTHWISE BLOCK_MODE_MATRIX BLOCK_MODE_NORMAL
  BLOCK_MODE_SMALL_CHANNEL BLOCK_MODE_VECTOR BilinearInterpolation/11 BinaryConfig BinaryDefaultType
  BinaryRepeatParams/0/6 BlockMode Brcb/4 BrcbRepeatParams/0/2 Buf2Tensor CACHE_MODE_DISABLE
  CACHE_MODE_NORMAL CACHE_MODE_PERSISTENT CAST CAST_CEIL CAST_EVEN CAST_FLOOR CAST_NONE CAST_ODD
  CAST_RINT CAST_ROUND CAST_TRUNC CMPMODE CacheMode CacheRwMode Cast/1/3/4/6 CastDeq/3/5
  CastDequant/3/5 Ceil/1/2/3/4 CeilDivision/2 CheckLocalMemoryIA/1 ClearSpr/0 Compact Compare/4/5/7
  CompareScalar/5/7 Compares/4/5/7 Complex/0/1/2 Concat/4 Conditional ConstCeil/2 Copy/3/4/5
  CopyRepeatParams/0/4 CountBitsCntSameAsSignBit/1 CountLeadingZero/1 CreateVecIndex/3/6
  CrossCoreSetFlag/1 CrossCoreWaitFlag/1 CubeMsgState DDR DEFAULT DEFAULT_BINARY_CONFIG
  DEFAULT_SYNC_ALL_CONFIG DEQ DEQ16 DEQ8 DEQUANT_WITH_MULTI_ROW DEQUANT_WITH_SINGLE_ROW DEQ_NONE
  DHWCN DataCacheCleanAndInvalid/1 DataCachePreload/2 DataCopy/3/4/5 DataCopyCO12DstParams/0/8
  DataCopyEnhancedParams/0/7 DataCopyExtParams/0/5 DataCopyL1ToUB/3 DataCopyMVType DataCopyPad/3/4
  DataCopyPadExtParams/0/4 DataCopyPadParams/0/4 DataCopyParams/0/4 DataFormat DataSyncBarrier/0
  DataType DeInterleave/4/5 DeNormMin/0/2 DeQuantMode DeQue/0/1 DeqScale Destroy/0
  DestroyWithoutPipeAll/0 DisableDmaAtomic/0 Div/4/6 DivCeil/2 Divs/4/6 Dn2NzParams/0/8
  DropOutShapeInfo/0 DumpAccChkPoint/4 DumpTensor/3/4 Duplicate/2/3/6 ENABLE_DETERMINISTIC
  EXTERN_IMPL_BUFPOOL ElemwiseFrame ElemwiseOpBase EnQue/1 EngineType Exp/1/3/4/5 ExpSub/4 Extract/4
  FAKE FIX_M FIX_MTE1 FIX_MTE2 FLOAT FORMAT_ALL FORMAT_NULL FORMAT_RESERVED FRACTAL_NZ FRACTAL_Z
  FRACTAL_Z_3D FREE FalseType FetchEventID/0/1 FixpipeParams/0/1/2/4 Format Free FreeAllEvent/0
  FreeBuffer FreeTensor/1 FusedMulAdd/4/6 FusedMulAddRelu/4/6 GM_ADDR Gather/3/4/5/7 GatherMask/7
  GatherMaskMode GatherMaskParams/0/4 GatherRepeatParams/0/2 Gatherb/5 Get/0/1 GetAccVal/0
  GetArchVersion/1 GetBaseAddr/1 GetBitCount/1 GetBlockIdx/0 GetBlockNum/0 GetBufHandle/1 GetBufLen
  GetBufferAddr GetCmpMask/1 GetCtrlSpr/0 GetCurAddr/0 GetCurBufSize/0 GetDataBlockSizeInBytes/0
  GetDataObj/0 GetDataPtr/0/1 GetDesc/2 GetDim/0 GetHcclContext/0 GetICachePreloadStatus/0
  GetIndex/0 GetInstance GetLength/0 GetMrgSortResult/4 GetPhyAddr/0/1 GetPosition/0/2
  GetProgramCounter/0 GetQueueEndAddress GetReduceMaxMinCount/1/2 GetReduceRepeatMaxMinSpr/1/2
  GetReduceRepeatSumSpr/0 GetRuntimeUBSize/0 GetSFFValue/1 GetSaturationFlag/0 GetScalarCacheMode
  GetShape/1 GetShapeInfo/0 GetShapeSize/1 GetSize/0 GetSortLen/1 GetSortOffset/1 GetSpr/0
  GetSsbufBaseAddr/0 GetState GetStoreAtomicConfig/2 GetSubBlockIdx/0 GetSubBlockNum/0
  GetSysWorkSpacePtr/0 GetSystemCycle/0 GetTPipePtr/0 GetTQueHeadAddr GetTaskRatio/0
  GetTensorCountInQue/0 GetUBSizeInBytes/0 GetUintDivMagicAndShift/3 GetUserTag/0 GetValue/1
  GetVecLen/0 GetWithOffset/2 GlobalTensor HardEvent HasIdleBuffer/0 HasTensorInQue/0 IBSet/4
  IBWait/4 ICachePreLoad/1 INT Impl Infinity/0/2 Init/0/1/2/3 InitBufHandle/5 InitBufPool/2/3
  InitBuffer/2/3 InitDetermineComputeWorkspace/2 InitOutput/2/3 InitShareBufEnd InitShareBufStart
  InitSocState/0 InitSpmBuffer/1/2 InitStartBufHandle/3 Instance Interleave/4/5 IsSameType
  KERNEL_TASK_TYPE KERNEL_TASK_TYPE_DEFAULT KERNEL_TYPE_AICORE KERNEL_TYPE_AIC_ONLY
  KERNEL_TYPE_AIV_ONLY KERNEL_TYPE_MAX KERNEL_TYPE_MIX_AICORE KERNEL_TYPE_MIX_AIC_1_0
  KERNEL_TYPE_MIX_AIC_1_1 KERNEL_TYPE_MIX_AIC_1_2 KERNEL_TYPE_MIX_AIV_1_0
  KERNEL_TYPE_MIX_VECTOR_CORE KERNEL_TYPE_VECTORCORE KernelMetaType L0A L0B L0C LeakyRelu/4/6
  ListTensorDesc/0/1/2/3 LocalMemAllocator/0 Lock/1 LoopModeParams/0/6 Lowest/0/2 MAX MIN MTE1_FIX
  MTE1_M MTE1_MTE2 MTE1_MTE3 MTE2_FIX MTE2_M MTE2_MTE1 MTE2_MTE3 MTE2_S MTE2_V MTE3_MODE MTE3_MTE1
  MTE3_MTE2 MTE3_S MTE3_V M_FIX M_MTE1 M_MTE2 MarkStamp/0/1 Max/0/2/4/6 Maxs/4/6 MemDsbT
  MetricsProfStart/0 MetricsProfStop/0 Min/0/2/4/6 Mins/4/6 MrgSort/3/6 MrgSort4/3 MrgSort4Info/0/4
  MrgSortSrcList/0/4 Mul/4/6 MulAddDst/4/6 MulAddRelu/4/6 MulCast/4/6 Mull/5 Muls/4/6 MulsCast/4
  MultiCopyConfig MultiCopyLoopInfo MultiCopyParams Mutex MutexID NC1HWC0 NCDHW NCHW NDC1HWC0 NDHWC
  NHWC Nd2NzParams/0/8 NdDmaConfig NdDmaDci/0 NdDmaLoopInfo NdDmaParams Neg/3 NegativeInfinity/0/2
  Nop/0 Normal Not/3/5 NotifyEvent NotifyNextBlock/2 NumericLimits Nz2DnParams/0/4 Nz2NdParams/0/3/5
  Nz2NdParamsFull/0/7 ONE_BLK_SIZE ONE_BLOCK_SIZE OOMCheckAddrRange/2 ORDER_INDEX_VALUE
  ORDER_ONLY_INDEX ORDER_ONLY_VALUE ORDER_VALUE_INDEX OUT_TO_UB Ors/4/6 PRELOAD PadParams/0/3
  PaddingMode Params PipeBarrier/0 PipeMode PopStackBuffer/1/2 Prelu/4 PrimT PrimType Print/0/1
  ProposalConcat/4 ProposalExtract/4 QUIT QuePosition QuietNaN/0/2 READ REGISTER_NONE_TILING
  REGISTER_TILING_DEFAULT REGISTER_TILING_FOR_TILINGKEY RESERVED_WORKSPACE ReadGmByPassDCache/1
  ReadSpmBuffer/2/3 Reciprocal/3/5 ReduceDataBlock/3/7 ReduceMax/4/5/6/7 ReduceMin/4/5/6/7
  ReduceOrder ReducePairElem/7 ReduceRepeat/7/8 ReduceSum/4/5/6 ReinterpretCast/0 ReleaseEventID/1
  ReleaseMutexID/1 Relu/3/5 ReluMode RepeatReduceSum/8 Reset/0 ResetCtrlSpr/0 ResetLoopModePara/1
  ResetMask/0 ResetPool RoundMode RpSort16/3 Rsqrt/1/3/5 SCALAR_MODE SCALAR_RELU SELMODE SEQ SK_BIND
  SUM S_MTE2 S_MTE3 S_V SaturationMode ScalarCast/1 ScalarCountLeadingZero/1 ScalarGetCountOfValue/1
  ScalarGetSFFValue/1 Scatter/4/5/7 Select/1/4/5/6/8 SelectWithBytesMaskShapeInfo/0
  SetAddrWithOffset/2 SetAippFunctions/3/4 SetAtomicAdd/0 SetAtomicMax/0 SetAtomicMin/0
  SetAtomicNone/0 SetAtomicType/0 SetBufferLen/1 SetCmpMask/1 SetCtrlSpr/1 SetCurAddr/1
  SetCurBufSize/1 SetDeqScale/1/2/3 SetEleSrcPara SetFlag/1 SetGlobalBuffer/1/2 SetHcclContext/1
  SetL2CacheHint/1 SetLoopModePara/2 SetMask SetMaskCount/0 SetMaskNorm/0 SetNextTaskStart/0
  SetPadValue/1 SetSaturationFlag/1 SetScalarCacheMode SetShapeAddr/1 SetShapeInfo/1 SetSize/1
  SetStoreAtomicConfig/0 SetUserTag/1 SetValue/2 SetVectorMask/1/2 ShapeInfo/0/2/3/5 ShapeInfoParams
  ShiftLeft/4/6 ShiftRight/4/6/7 SignalingNaN/0/2 SliceInfo/0/4/5 Sort/3/4/5/6 Sort32/4
  SpecialPurposeReg Sqrt/1/3/5 Std Storage Sub/4/5/6 SubRelu/4/6 SubReluCast/4/6 Subs/4/6
  SupportType/0 SyncAll/0/2/3 SyncAllConfig TBuf/0 TBufHandle TBufPool/0 TBufType TBuffAddr
  TILING_KEY_IS TILING_KEY_LIST TILING_KEY_VAR TPipe/0 TQue/0 TQueBind/0 TQueConfig TQueSync
  TRACE_START TRACE_STOP TRANSPOSE_GRAD_ND_UB_GM TRANSPOSE_NCHW2NHWC TRANSPOSE_ND2ND_102
  TRANSPOSE_ND2ND_210 TRANSPOSE_ND2ND_B16 TRANSPOSE_ND2ND_ONLY TRANSPOSE_ND2NZ_WITH_INTLV
  TRANSPOSE_ND_UB_GM TRANSPOSE_NHWC2NCHW TRANSPOSE_NZ2ND_012_WITHOUT_N TRANSPOSE_NZ2ND_012_WITH_N
  TRANSPOSE_NZ2ND_0213 TRANSPOSE_NZ2NZ_012_WITHOUT_N TRANSPOSE_NZ2NZ_012_WITH_N TRANSPOSE_NZ2NZ_0213
  TRANSPOSE_TYPE_NONE TSCM TYPE TensorDesc/0 ToFile TransDataTo5HD/3 TransDataTo5HDParams/0/5
  Transpose/2/4/5 TransposeParamsExt/0/5 TransposeType Trap/0 TrueType Truncate/3 Tuple Type
  TypeUtils UB_TO_OUT UnPadParams/0/2 UnaryRepeatParams/0/4/5 Unlock/1 VALID VDEQ VDEQ16 VDEQ8
  VECTOR_REG_WIDTH VECTOR_RELU VF_CALL/1/2 VSEL_CMPMASK_SPR VSEL_TENSOR_SCALAR_MODE
  VSEL_TENSOR_TENSOR_MODE V_MTE2 V_MTE3 V_S VacantInQue/0 VdeqInfo/0/3 VectorPadding/5/7 WRITE
  WaitFlag/1 WaitPreBlock/2 WaitPreTaskEnd/0 WriteGmByPassDCache/2 WriteSpmBuffer/2/3 clock dcci
  defaultGahterMaskMode dsb ffts_cross_core_sync wait_flag_dev
the high-level API: >
  ARA ARAR ARARA ARARAR ARARARA ARARARAR ARARARARA ASCEND_QUANT_DEFAULT_CFG Acos/1/2/3/4
  Acosh/1/2/3/4 AdjustSoftMaxRes/5 AntiQuantShapeInfo AntiQuantize/5/6 Arange/2/4
  AscendAntiQuant/4/5/6/7 AscendC AscendDeQuantConfig AscendDeQuantParam AscendDeQuantPolicy
  AscendDequant/3/4/5/6 AscendQuant/4/5/6/7/8 AscendQuantConfig/1/2/3/4/7 AscendQuantParam
  AscendQuantPolicy Asin/1/2/3/4 Asinh/1/2/3/4 Atan/1/2/3/4 AtanAlgo AtanConfig Atanh/1/2/3/4
  BatchNorm/8/9 BatchNormTiling BitwiseAnd/4 BitwiseAndConfig BitwiseNot/3 BitwiseNotConfig
  BitwiseOr/4 BitwiseOrConfig BitwiseXor/4 BitwiseXorConfig Broadcast/4/5 BroadcastTiling
  CUMSUM_ALGORITHM_LINEBYLINE CUMSUM_ALGORITHM_SKLANSKY Clamp/5 ClampConfig ClampMax/4/5
  ClampMin/4/5 ConfusionTransposeTiling Cos/1/2/3/4 CosAlgo CosConfig Cosh/1/2/3/4 CumSum/4/5
  CumSumAlgorithm CumSumConfig CumSumInfo DEFAULT_BITWISE_AND_CONFIG DEFAULT_BITWISE_NOT_CONFIG
  DEFAULT_BITWISE_OR_CONFIG DEFAULT_BITWISE_XOR_CONFIG DEFAULT_CLAMP_CONFIG DEFAULT_FMA_CONFIG
  DEFAULT_FMOD_CONFIG DEFAULT_IS_INF_CONFIG DEFAULT_IS_NAN_CONFIG DEFAULT_LOGICAL_ANDS_CONFIG
  DEFAULT_LOGICAL_AND_CONFIG DEFAULT_LOGICAL_NOT_CONFIG DEFAULT_LOGICAL_ORS_CONFIG
  DEFAULT_LOGICAL_OR_CONFIG DEFAULT_LOGICAL_XOR_CONFIG DEFAULT_RINT_CONFIG DEFAULT_SINCOS_CONFIG
  DEFAULT_SORT_CONFIG DEFAULT_TANH_CONFIG DeepNorm/10/11 DeepNormTiling DequantParams Dequantize/5/6
  Digamma/3/4 DropOut/5/6 Erf/1/2/3/4 ErfAlgo ErfConfig Erfc/1/2/3/4 FMOD_ITERATION_NUM_MAX
  FasterGelu/3/4 FasterGeluV2/3/4 Fill/2/3 Floor/1/3/4 Fma/3/5/6 FmaConfig Fmod/3/4/5 FmodAlgo
  FmodConfig Frac/2/3/4 GeGLU/3/4/5 Gelu/3/4 GetAcosMaxMinTmpSize GetAcosTmpBufferFactorSize
  GetAcoshMaxMinTmpSize GetAcoshTmpBufferFactorSize GetAntiQuantizeMaxMinTmpSize
  GetAntiQuantizeTmpBufferFactorSize GetArangeMaxMinTmpSize GetArithProgressionMaxMinTmpSize
  GetAscendAntiQuantMaxMinTmpSize GetAscendAntiQuantMaxTmpSize GetAscendAntiQuantMinTmpSize
  GetAscendAntiQuantTmpBufferFactorSize GetAscendDequantMaxMinTmpSize
  GetAscendDequantTmpBufferFactorSize GetAscendQuantMaxMinTmpSize GetAscendQuantTmpBufferFactorSize
  GetAsinMaxMinTmpSize GetAsinTmpBufferFactorSize GetAsinhMaxMinTmpSize GetAsinhTmpBufferFactorSize
  GetAtanMaxMinTmpSize GetAtanTmpBufferFactorSize GetAtanhMaxMinTmpSize GetAtanhTmpBufferFactorSize
  GetAxpyMaxMinTmpSize GetAxpyTmpBufferFactorSize GetBatchNormMaxMinTmpSize GetBatchNormNDTilingInfo
  GetBitwiseAndMaxMinTmpSize GetBitwiseAndTmpBufferFactorSize GetBitwiseNotMaxMinTmpSize
  GetBitwiseNotTmpBufferFactorSize GetBitwiseOrMaxMinTmpSize GetBitwiseOrTmpBufferFactorSize
  GetBitwiseXorMaxMinTmpSize GetBitwiseXorTmpBufferFactorSize GetBroadCastMaxMinTmpSize
  GetBroadcastTilingInfo/5 GetCeilMaxMinTmpSize GetCeilTmpBufferFactorSize GetClampMaxMinTmpSize
  GetClampTmpBufferFactorSize GetConcatTmpSize GetConfusionTransposeMaxMinTmpSize
  GetConfusionTransposeOnlyTilingInfo GetConfusionTransposeTilingInfo GetCosMaxMinTmpSize
  GetCosTmpBufferFactorSize GetCoshMaxMinTmpSize GetCoshTmpBufferFactorSize GetCumSumMaxMinTmpSize
  GetDeepNormMaxMinTmpSize GetDeepNormTilingInfo GetDequantizeMaxMinTmpSize
  GetDequantizeTmpBufferFactorSize GetDigammaMaxMinTmpSize GetDigammaTmpBufferFactorSize
  GetDropOutMaxMinTmpSize GetDropOutMaxTmpSize GetDropOutMinTmpSize GetErfMaxMinTmpSize
  GetErfTmpBufferFactorSize GetErfcMaxMinTmpSize GetErfcTmpBufferFactorSize GetExpMaxMinTmpSize
  GetExpTmpBufferFactorSize GetFloorMaxMinTmpSize GetFloorTmpBufferFactorSize GetFmaMaxMinTmpSize
  GetFmaTmpBufferFactorSize GetFmodMaxMinTmpSize GetFmodTmpBufferFactorSize GetFracMaxMinTmpSize
  GetFracTmpBufferFactorSize GetGeGLUMaxMinTmpSize GetGeGLUTmpBufferFactorSize GetGeluMaxMinTmpSize
  GetGeluMaxTmpSize GetGeluMinTmpSize GetGroupNormMaxMinTmpSize GetGroupNormNDTilingInfo
  GetHypotMaxMinTmpSize GetHypotTmpBufferFactorSize GetIsInfMaxMinTmpSize
  GetIsInfTmpBufferFactorSize GetIsNanMaxMinTmpSize GetIsNanTmpBufferFactorSize
  GetLayerNormGradBetaMaxMinTmpSize GetLayerNormGradBetaNDTilingInfo GetLayerNormGradMaxMinTmpSize
  GetLayerNormGradNDTilingInfo GetLayerNormMaxMinTmpSize GetLayerNormNDTilingInfo
  GetLayerNormNDTillingInfo GetLgammaMaxMinTmpSize GetLgammaTmpBufferFactorSize
  GetLog10MaxMinTmpSize GetLog10TmpBufferFactorSize GetLog2MaxMinTmpSize GetLog2TmpBufferFactorSize
  GetLogMaxMinTmpSize GetLogSoftMaxMaxTmpSize GetLogSoftMaxMinTmpSize GetLogTmpBufferFactorSize
  GetLogicalAndMaxMinTmpSize GetLogicalAndTmpBufferFactorSize GetLogicalAndsMaxMinTmpSize
  GetLogicalAndsTmpBufferFactorSize GetLogicalNotMaxMinTmpSize GetLogicalNotTmpBufferFactorSize
  GetLogicalOrMaxMinTmpSize GetLogicalOrTmpBufferFactorSize GetLogicalOrsMaxMinTmpSize
  GetLogicalOrsTmpBufferFactorSize GetLogicalXorMaxMinTmpSize GetLogicalXorTmpBufferFactorSize
  GetMeanMaxMinTmpSize GetMeanTmpBufferFactorSize GetNormalizeMaxMinTmpSize GetPadMaxMinTmpSize
  GetPowerMaxMinTmpSize GetPowerTmpBufferFactorSize GetQuantizeMaxMinTmpSize
  GetQuantizeTmpBufferFactorSize GetReGluMaxMinTmpSize GetReduceAllMaxMinTmpSize
  GetReduceAnyMaxMinTmpSize GetReduceMaxMaxMinTmpSize GetReduceMeanMaxMinTmpSize
  GetReduceMinMaxMinTmpSize GetReduceProdMaxMinTmpSize GetReduceSumMaxMinTmpSize
  GetReduceXorSumMaxMinTmpSize GetRintMaxMinTmpSize GetRintTmpBufferFactorSize
  GetRmsNormMaxMinTmpSize GetRmsNormTilingInfo GetRoundMaxMinTmpSize GetRoundTmpBufferFactorSize
  GetSelectMaxMinTmpSize GetSelectMaxTmpSize GetSelectMinTmpSize GetSelectWithBytesMaskMaxMinTmpSize
  GetSelectWithBytesMaskMaxTmpSize GetSelectWithBytesMaskMinTmpSize GetSigmoidMaxMinTmpSize
  GetSignMaxMinTmpSize GetSignTmpBufferFactorSize GetSiluTmpSize GetSinCosMaxMinTmpSize
  GetSinCosTmpBufferFactorSize GetSinMaxMinTmpSize GetSinTmpBufferFactorSize GetSinhMaxMinTmpSize
  GetSinhTmpBufferFactorSize GetSoftMaxFlashMaxTmpSize GetSoftMaxFlashMinTmpSize
  GetSoftMaxFlashV2MaxTmpSize GetSoftMaxFlashV2MinTmpSize GetSoftMaxFlashV3MaxMinTmpSize
  GetSoftMaxGradMaxTmpSize GetSoftMaxGradMinTmpSize GetSoftMaxMaxTmpSize GetSoftMaxMinTmpSize
  GetSortMaxMinTmpSize GetSortTmpSize GetSumMaxMinTmpSize GetSwiGLUMaxMinTmpSize
  GetSwiGLUTmpBufferFactorSize GetSwishTmpSize GetTanMaxMinTmpSize GetTanTmpBufferFactorSize
  GetTanhMaxMinTmpSize GetTanhTmpBufferFactorSize GetTopKMaxMinTmpSize GetTransDataMaxMinTmpSize
  GetTransposeMaxMinTmpSize GetTransposeTilingInfo GetTruncMaxMinTmpSize GetTruncTmpBufferFactorSize
  GetUnPadMaxMinTmpSize GetWelfordFinalizeMaxMinTmpSize GetWelfordUpdateMaxMinTmpSize
  GetWhereMaxMinTmpSize GetWhereTmpBufferFactorSize GetXorMaxMinTmpSize GetXorTmpBufferFactorSize
  GroupNorm/8/9 GroupNormTiling Hypot/2/3/4/5 INTRINSIC ITERATION_COMPENSATION IsBasicBlockInSoftMax
  IsFinite/1/3 IsInf/1/3/4 IsInfConfig IsNan/1/3/4 IsNanConfig LARGEST LayerNorm/8/9/10
  LayerNormConfig LayerNormGrad/9/10/11 LayerNormGradBeta/5/6 LayerNormGradBetaTiling
  LayerNormGradShapeInfo LayerNormGradTiling LayerNormPara LayerNormSeparateTiling LayerNormTiling
  Lgamma/1/3/4 Log/1/2/3 Log10/1/2/3 Log2/1/2/3/4 LogSoftMax/6/7 LogSoftMaxTiling
  LogSoftMaxTilingFunc LogicalAnd/4 LogicalAndConfig LogicalAnds/4 LogicalAndsConfig LogicalNot/3
  LogicalNotConfig LogicalOr/4 LogicalOrConfig LogicalOrs/4 LogicalOrsConfig LogicalXor/4
  LogicalXorConfig MERGE_SORT Mean/3/4 MeanParams NORMAL Normalize/9/10 NormalizeConfig
  NormalizePara PADE_APPROXIMATION PER_CHANNEL PER_CHANNEL_PER_GROUP PER_GROUP PER_TENSOR PER_TOKEN
  PER_TOKEN_PER_GROUP POLYNOMIAL_APPROXIMATION Pad/4/5 PadTiling PadTilingFunc Pattern PhiloxCounter
  PhiloxKey PhiloxRandom/4 PhiloxRandomParams Power/3/4/5 Quantize/5/6 QuantizeConfig QuantizeParams
  QuantizePolicy RADIAN_REDUCTION RADIX_SELECT RADIX_SORT RAR RARA RARAR RARARA RARARAR RARARARA
  ReGlu/4/5 Reduce/3 ReduceAll/4/5 ReduceAny/4/5 ReduceMean/4/5 ReducePattern ReduceProd/4/5
  ReduceXorSum/4/5 Rint/1/3/4 RintConfig RmsNorm/5/6 RmsNormTiling Round/1/3/4 SMALLEST
  SOFTMAX_DEFAULT_CFG SOFTMAX_NORMAL SOFTMAX_OUTPUT_WITHOUT_BRC SUBSECTION_COMPENSATION
  SUBSECTION_POLYNOMIAL_APPROXIMATION Sigmoid/2/3/4 Sign/2/3/4 Silu/3 SimpleSoftMax/5/6/7
  Sin/1/2/3/4 SinAlgo SinConfig SinCos/4/5 SinCosConfig Sinh/1/2/3/4 SoftMax/3/4/5/6/7
  SoftMaxFlashTilingFunc SoftMaxFlashV2TilingFunc/4/5/6/7/8 SoftMaxFlashV3TilingFunc
  SoftMaxGradTilingFunc SoftMaxParams SoftMaxShapeInfo SoftMaxTiling SoftMaxTilingFunc
  SoftmaxConfig/1/3/4 SoftmaxFlash/8/9/10/11 SoftmaxFlashV2/8/9/10/11 SoftmaxFlashV3/11/12
  SoftmaxGrad/4/5/6/7 SoftmaxGradFront/4/5/6 SoftmaxMode SortConfig SortType Sum/3/4 SumParams
  SwiGLU/4/5/6 Swish/4 TAYLOR_EXPANSION TOPK_NORMAL TOPK_NSMALL Tan/1/2/3/4 Tanh/1/2/3/4 TanhAlgo
  TanhConfig TensorDataType TensorShape TopK/8/9/10 TopKAlgo TopKConfig TopKInfo TopKMode TopKOrder
  TopKTilingFunc TopkTiling TransData/3/4 TransDataConfig TransDataParams Trunc/1/2/3/4 UNSET
  UnPad/4/5 UnPadTiling UnPadTilingFunc WFFINALIZE_DEFAULT_CFG WFUPDATE_DEFAULT_CFG
  WelfordFinalize/5/6/7 WelfordFinalizeConfig/1 WelfordFinalizePara WelfordUpdate/6/7
  WelfordUpdateConfig/1 WelfordUpdateParam Where/5 Xor/3/4/5
the register API: >
  ACCUMULATE ALLF AddC/6 AddrReg BIN0 BIN1 CastTrait CreateAddrReg/2/4/6/8 CreateMask/0
  DATA_BLOCK_COPY DECREASE_ORDER DEFAULT_DIV_CONFIG DEFAULT_EXP_CONFIG DEFAULT_LN_CONFIG
  DEFAULT_RECIPROCAL_CONFIG DEFAULT_RSQRT_CONFIG DEFAULT_SQRT_CONFIG DIFF_COMPENSATION DIST_BLK
  DIST_BRC_B16 DIST_BRC_B32 DIST_BRC_B8 DIST_DINTLV_B16 DIST_DINTLV_B32 DIST_DINTLV_B8 DIST_DS
  DIST_DS_B16 DIST_DS_B8 DIST_E2B_B16 DIST_E2B_B32 DIST_FIRST_ELEMENT_B16 DIST_FIRST_ELEMENT_B32
  DIST_FIRST_ELEMENT_B8 DIST_INTLV_B16 DIST_INTLV_B32 DIST_INTLV_B8 DIST_NORM DIST_NORM_B16
  DIST_NORM_B32 DIST_NORM_B8 DIST_PACK DIST_PACK4_B32 DIST_PACK_B16 DIST_PACK_B32 DIST_PACK_B64
  DIST_UNPACK4_B8 DIST_UNPACK_B16 DIST_UNPACK_B32 DIST_UNPACK_B8 DIST_US DIST_US_B16 DIST_US_B8
  DataCopyMode DefaultType DivAlgo DivConfig DivSpecificMode ExpAlgo ExpConfig ExpSpecificMode
  FAST_INVERSE FREQUENCY GatherB/4 HIGHEST HighLowPart Histograms/3 HistogramsBinType HistogramsType
  INCREASE_ORDER IndexOrder LOWEST LnAlgo LnConfig LnSpecificMode Load/2 LoadAlign/2/3/4/5 LoadDist
  LoadUnAlign/3/4/5 LoadUnAlignPre/2/3 LocalMemBar/0 Log10Algo Log10SpecificMode Log2Algo
  Log2SpecificMode LogAlgo LogSpecificMode MERGING MaskDist MaskGenWithRegTensor/2 MaskMergeMode
  MaskPattern MaskReg MemType MicroAPI Move/2/3 MoveMask/0 MulDstAdd/4 NO_SAT NO_STORE_REG ONE
  POST_MODE_NORMAL POST_MODE_UPDATE PRECISION_0ULP_FTZ_FALSE PRECISION_0ULP_FTZ_TRUE
  PRECISION_1ULP_FTZ_FALSE PRECISION_1ULP_FTZ_TRUE Pack/2 PairReduce PairReduceElem/3 PostLiteral
  ROUND ReciprocalAlgo ReciprocalConfig ReduceType Reg RegLayout RegTensor/0 RegTrait RegTraitNumOne
  RegTraitNumTwo RoundControl RsqrtAlgo RsqrtConfig SAT SCALAR_ALL SCALAR_LOAD SCALAR_STORE
  STORE_REG SatMode ShiftLefts/4 ShiftRights/4 SqrtAlgo SqrtConfig SqrtSpecificMode Squeeze/1/2/3
  Store/2/3 StoreAlign/2/3/4/5 StoreDist StoreMode StoreUnAlign/3/4 StoreUnAlignPost/2/3 SubC/6
  THREE TWO UNKNOWN UnPack/2 UnalignReg UnalignRegForLoad UnalignRegForStore Unsqueeze/2
  UpdateMask/1 VEC_ALL VEC_LOAD VEC_STORE VL1 VL128 VL16 VL2 VL3 VL32 VL4 VL64 VL8 ZERO ZEROING
  __VEC_SCOPE__ __simd_callee__ __simd_vf__
SIMT: >
  ASCRT_2_OVER_PI_F ASCRT_3PIO4_F ASCRT_INF_BF16 ASCRT_INF_F ASCRT_INF_FP16 ASCRT_INF_U
  ASCRT_INT32_INF_S ASCRT_L2E_F ASCRT_L2T_F ASCRT_LG2_F ASCRT_LGE_F ASCRT_LN2_F ASCRT_LNPI_F
  ASCRT_LNT_F ASCRT_MAX_NORMAL_BF16 ASCRT_MAX_NORMAL_F ASCRT_MAX_NORMAL_FP16 ASCRT_MAX_VAL_S
  ASCRT_MIN_DENORM_BF16 ASCRT_MIN_DENORM_F ASCRT_MIN_DENORM_FP16 ASCRT_MIN_VAL_S ASCRT_NAN_BF16
  ASCRT_NAN_F ASCRT_NAN_FP16 ASCRT_NEG_ZERO_BF16 ASCRT_NEG_ZERO_F ASCRT_NEG_ZERO_FP16
  ASCRT_NORM_HUGE_F ASCRT_ONE_BF16 ASCRT_ONE_F ASCRT_ONE_FP16 ASCRT_PIO2_F ASCRT_PIO4_F ASCRT_PI_F
  ASCRT_REMQUO_BITS_F ASCRT_REMQUO_MASK_F ASCRT_SQRT_2_OVER_PI_F ASCRT_SQRT_HALF_F
  ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_LO_F ASCRT_SQRT_TWO_F ASCRT_THIRD_F ASCRT_TRIG_PLOSS_F
  ASCRT_TWO_TO_126_F ASCRT_TWO_TO_23_F ASCRT_TWO_TO_24_F ASCRT_TWO_TO_31_F ASCRT_TWO_TO_32_F
  ASCRT_TWO_TO_M126_F ASCRT_ZERO_BF16 ASCRT_ZERO_F ASCRT_ZERO_FP16 Atan2/2 BytePerm/3 Dim3 Erfinv/1
  Expm1/1 GetThreadIdx/0 GetThreadNum/0 LAUNCH_BOUND Log1p/1 Mod/2 Norm/2 PRINTF/2 SPLIT_CORE_VEC
  Simt Tgamma/1 UintDiv/3 __ASC_E4M3 __ASC_E5M2 __ASC_NOSAT __ASC_SATFINITE
  __asc_cvt_float2_to_fp8x2 __asc_fp8_interpretation_t __asc_saturation_t __bfloat1622float2
  __bfloat162bfloat162 __bfloat162bfloat16_rd __bfloat162bfloat16_rn __bfloat162bfloat16_rna
  __bfloat162bfloat16_ru __bfloat162bfloat16_rz __bfloat162float __bfloat162half_rd
  __bfloat162half_rd_sat __bfloat162half_rn __bfloat162half_rn_sat __bfloat162half_rna
  __bfloat162half_rna_sat __bfloat162half_ru __bfloat162half_ru_sat __bfloat162half_rz
  __bfloat162half_rz_sat __bfloat162int_rd __bfloat162int_rn __bfloat162int_rna __bfloat162int_ru
  __bfloat162int_rz __bfloat162ll_rd __bfloat162ll_rn __bfloat162ll_rna __bfloat162ll_ru
  __bfloat162ll_rz __bfloat162uint_rd __bfloat162uint_rn __bfloat162uint_rna __bfloat162uint_ru
  __bfloat162uint_rz __bfloat162ull_rd __bfloat162ull_rn __bfloat162ull_rna __bfloat162ull_ru
  __bfloat162ull_rz __brev __builtin_inff __byte_perm __clz __cvta_generic_to_global
  __cvta_generic_to_local __cvta_generic_to_ubuf __cvta_global_to_generic __cvta_local_to_generic
  __cvta_ubuf_to_generic __e4m3x22float2 __e5m2x22float2 __fdividef __ffs __float22bfloat162_rd
  __float22bfloat162_rd_sat __float22bfloat162_rn __float22bfloat162_rn_sat __float22bfloat162_rna
  __float22bfloat162_rna_sat __float22bfloat162_ru __float22bfloat162_ru_sat __float22bfloat162_rz
  __float22bfloat162_rz_sat __float22half2_rd __float22half2_rd_sat __float22half2_rn
  __float22half2_rn_sat __float22half2_rna __float22half2_rna_sat __float22half2_ro
  __float22half2_ro_sat __float22half2_ru __float22half2_ru_sat __float22half2_rz_sat
  __float22hif82_rh __float22hif82_rh_sat __float22hif82_rna __float22hif82_rna_sat __float2bfloat16
  __float2bfloat162_rn __float2bfloat16_rd __float2bfloat16_rd_sat __float2bfloat16_rn
  __float2bfloat16_rn_sat __float2bfloat16_rna __float2bfloat16_rna_sat __float2bfloat16_ru
  __float2bfloat16_ru_sat __float2bfloat16_rz __float2bfloat16_rz_sat __float2float_rd
  __float2float_rn __float2float_rna __float2float_ru __float2float_rz __float2half __float2half_rd
  __float2half_rd_sat __float2half_rn __float2half_rn_sat __float2half_rna __float2half_rna_sat
  __float2half_ro __float2half_ro_sat __float2half_ru __float2half_ru_sat __float2half_rz
  __float2half_rz_sat __float2int_rd __float2int_rn __float2int_rna __float2int_ru __float2int_rz
  __float2ll_rd __float2ll_rn __float2ll_rna __float2ll_ru __float2ll_rz __float2uint_rd
  __float2uint_rn __float2uint_rna __float2uint_ru __float2uint_rz __float2ull_rd __float2ull_rn
  __float2ull_rna __float2ull_ru __float2ull_rz __float_as_int __float_as_uint __floats2bfloat162_rn
  __floats2half2_rn __habs __habsx2 __hadd __haddx2 __half22hif82_rh __half22hif82_rh_sat
  __half22hif82_rna __half22hif82_rna_sat __half2bfloat16_rd __half2bfloat16_rn __half2bfloat16_rna
  __half2bfloat16_ru __half2bfloat16_rz __half2float __half2half_rd __half2half_rn __half2half_rna
  __half2half_ru __half2half_rz __half2int_rd __half2int_rn __half2int_rna __half2int_ru
  __half2int_rz __half2ll_rd __half2ll_rn __half2ll_rna __half2ll_ru __half2ll_rz __half2uint_rd
  __half2uint_rn __half2uint_rna __half2uint_ru __half2uint_rz __half2ull_rd __half2ull_rn
  __half2ull_rna __half2ull_ru __half2ull_rz __halves2bfloat162 __halves2half2 __hbequx2 __hbeqx2
  __hbgeux2 __hbgex2 __hbgtux2 __hbgtx2 __hbleux2 __hblex2 __hbltux2 __hbltx2 __hbneux2 __hbnex2
  __hcmadd __hdiv __hdivx2 __heq __hequ __hequx2 __hequx2_mask __heqx2 __heqx2_mask __hfma
  __hfma_relu __hfmax2 __hfmax2_relu __hge __hgeu __hgeux2 __hgeux2_mask __hgex2 __hgex2_mask __hgt
  __hgtu __hgtux2 __hgtux2_mask __hgtx2 __hgtx2_mask __hif822float2 __hif822half2 __high2bfloat16
  __high2bfloat162 __high2float __high2half __high2half2 __highs2bfloat162 __highs2half2 __hisinf
  __hisnan __hle __hleu __hleux2 __hleux2_mask __hlex2 __hlex2_mask __hlt __hltu __hltux2
  __hltux2_mask __hltx2 __hltx2_mask __hmax __hmax_nan __hmaxx2 __hmaxx2_nan __hmin __hmin_nan
  __hminx2 __hminx2_nan __hmul __hmulx2 __hne __hneg __hnegx2 __hneu __hneux2 __hneux2_mask __hnex2
  __hnex2_mask __hsub __hsubx2 __int2bfloat16_rd __int2bfloat16_rn __int2bfloat16_rna
  __int2bfloat16_ru __int2bfloat16_rz __int2float_rd __int2float_rn __int2float_rna __int2float_ru
  __int2float_rz __int2half_rd __int2half_rd_sat __int2half_rn __int2half_rn_sat __int2half_rna
  __int2half_rna_sat __int2half_ru __int2half_ru_sat __int2half_rz __int2half_rz_sat __int_as_float
  __isGlobal __isLocal __isUbuf __isnanx2 __launch_bounds__ __ll2bfloat16_rd __ll2bfloat16_rn
  __ll2bfloat16_rna __ll2bfloat16_ru __ll2bfloat16_rz __ll2float_rd __ll2float_rn __ll2float_rna
  __ll2float_ru __ll2float_rz __ll2half_rd __ll2half_rn __ll2half_rna __ll2half_ru __ll2half_rz
  __low2bfloat16 __low2bfloat162 __low2float __low2half __low2half2 __lowhigh2highlow
  __lows2bfloat162 __lows2half2 __mul24 __mul64hi __mul_i32toi64 __mulhi __popc __rhadd __sad
  __saturatef __simt_callee__ __simt_vf__ __uhadd __uint2bfloat16_rd __uint2bfloat16_rn
  __uint2bfloat16_rna __uint2bfloat16_ru __uint2bfloat16_rz __uint2float_rd __uint2float_rn
  __uint2float_rna __uint2float_ru __uint2float_rz __uint2half_rd __uint2half_rd_sat __uint2half_rn
  __uint2half_rn_sat __uint2half_rna __uint2half_rna_sat __uint2half_ru __uint2half_ru_sat
  __uint2half_rz __uint2half_rz_sat __uint_as_float __ull2bfloat16_rd __ull2bfloat16_rn
  __ull2bfloat16_rna __ull2bfloat16_ru __ull2bfloat16_rz __ull2float_rd __ull2float_rn
  __ull2float_rna __ull2float_ru __ull2float_rz __ull2half_rd __ull2half_rn __ull2half_rna
  __ull2half_ru __ull2half_rz __umul24 __umul64hi __umulhi __urhadd __usad __ushort_as_bfloat16
  __ushort_as_half acosf acoshf all any asc_activemask asc_all asc_any asc_atomic_add asc_atomic_and
  asc_atomic_cas asc_atomic_dec asc_atomic_exch asc_atomic_inc asc_atomic_max asc_atomic_min
  asc_atomic_or asc_atomic_sub asc_atomic_xor asc_ballot asc_dcci_entire asc_dcci_single asc_ldca
  asc_ldcg asc_nop asc_reduce_add asc_reduce_max asc_reduce_min asc_shfl asc_shfl_down asc_shfl_up
  asc_shfl_xor asc_stcg asc_stwt asc_syncthreads asc_threadfence asc_threadfence_block asc_vf_call
  asinf asinhf atan2f atanf atanhf ballot binary_partition blockDim blockIdx cbrtf ceilf
  coalesced_group coalesced_threads cooperative_groups copysignf cosf coshf cospif cyl_bessel_i0f
  cyl_bessel_i1f dim3 dim_threads erfcf erfcinvf erfcxf erff erfinvf exp10f exp2f expf expm1f fabsf
  fdimf fdividef floorf fmaf fmaxf fminf fmodf frexpf gridDim group_dim group_index h2ceil h2cos
  h2exp h2exp10 h2exp2 h2floor h2log h2log10 h2log2 h2rcp h2rint h2rsqrt h2sin h2sqrt h2tanh h2trunc
  hceil hcos hexp hexp10 hexp2 hfloor hlog hlog10 hlog2 hrcp hrint hrsqrt hsin hsqrt htanh htrunc
  hypotf ilogbf isfinite isinf isnan j0f j1f jnf labs laneid lanemask_eq lanemask_ge lanemask_gt
  lanemask_le lanemask_lt ldexpf lgammaf llabs llmax llmin llrintf llroundf log10f log1pf log2f
  logbf logf lrintf lroundf make_bfloat162 make_char2 make_char4 make_float2 make_float4 make_half2
  make_int2 make_int4 make_long2 make_long4 make_longlong2 make_longlong4 make_short2 make_short4
  make_uchar2 make_uchar4 make_uint2 make_uint4 make_ulong2 make_ulong4 make_ulonglong2
  make_ulonglong4 make_ushort2 make_ushort4 max meta_group_rank meta_group_size min modff nearbyintf
  nextafterf norm3df norm4df normcdff normcdfinvf normf num_threads powf rcbrtf remainderf remquof
  rhypotf rintf rnorm3df rnorm4df rnormf roundf rsqrtf scalblnf scalbnf shfl shfl_down shfl_up
  shfl_xor signbit sincosf sincospif sinf sinhf sinpif size sqrtf sync tanf tanhf tanpif tgammaf
  this_thread_block threadIdx thread_block thread_block_tile thread_group thread_index thread_rank
  tiled_group tiled_partition truncf ullmax ullmin umax umin value warpSize y0f y1f ynf
the cube unit: >
  AType AippChannelPaddingParams AippColorSpaceConvParams AippDataTypeConvParams AippInputFormat
  AippPaddingParams AippParams AippSingleLineParams AippSwapParams AllocMessage/0 AllocTscmBufId
  Arrive/1 AssignQueue/1 AsyncGetTensorC/1 B2Condition BATCH_LARGE_THAN_L1 BATCH_LESS_THAN_L1
  BNGS1S2 BSNGD BType BatchMatmulGetTmpBufSize BatchMatmulGetTmpBufSizeV2 BatchMatmulTiling
  BatchMode BatchOutMode BiasT BiasType BroadCastVecToMM/6 C0_SIZE CFG_COLUMN_MAJOR CFG_MDL CFG_NORM
  CFG_NZ CFG_NZ_FIX CFG_ROW_MAJOR CO1 CO2 CO2Layout COLUMN_MAJOR CONFIG_IBSHARE CONFIG_MDL
  CONFIG_NORM CONFIG_SPECIALMDL CONV3D_CFG_DEFAULT CType CallBack CeilAlign
  CheckLocalMemoryIAParam/0/10 ClearBias/0 Compute Config ContextData Conv2D/5/6 Conv2dParams/0/9
  Conv2dTilling Conv3D Conv3DBackpropFilter Conv3DBackpropInput Conv3DBpFilterCfg/0
  Conv3DBpFilterIntf/0 Conv3DBpInputCfg/0 Conv3DBpInputIntf/0 Conv3DBpInputTiling
  Conv3DBpInputTilingBase Conv3dApi Conv3dBpFilterTiling Conv3dBpFilterTilingBase Conv3dCfg/0
  Conv3dConfig Conv3dIntf/0 Conv3dIntfExt/0 Conv3dParam/0 Conv3dTiling Conv3dTilingApi
  Conv3dTilingBase ConvApi ConvBL1ByPass ConvBackpropApi ConvBpContext ConvCfgTypeID ConvCommonApi
  ConvConfig/0 ConvDataType ConvFormat ConvL0PingPong ConvParam/0 ConvType CreateCubeResGroup/5
  CubeFormat CubeResGroupHandle/0/5 DECOMP_1bitTo4bit DECOMP_2bitTo4bit DECOMP_4bitTo8bit DISABLE
  DYNAMIC DecompressionMode DequantType DisableBias/0 DstT ENABLE EnableBias
  EnableL1BankConflictOptimise EnableMultiCoreSplitK End/0 FIRSTM FIRSTN FMATRIX_LEFT FMATRIX_RIGHT
  Fixpipe/3/4 FixpipeConfig/1/2/3 FixpipeParamsArch3510/0/4 FixpipeParamsC310/0/4 FixpipeParamsM300
  FixpipeParamsM310 FixpipeParamsV220/0/5/11/12 FmatrixMode FreeMessage/1/2 Gemm/7/8/9 GemmTiling/0
  GetBaseK GetBaseM GetBaseN GetBasicConfig/3/4/5/6 GetBatchC/2/3/4 GetBatchTensorC/2/3/4
  GetChannelSize/0 GetCmatrixInitVal/0 GetCmatrixSource/0 GetConfig0/0 GetConfig1/0
  GetConv2dTiling/1 GetCoreNum GetDilationFilterH/0 GetDilationFilterW/0 GetDisableGemv/0
  GetDstStride/0 GetDstType GetFMatrixCtrl GetFilterH/0 GetFilterSizeH/0 GetFilterSizeW/0
  GetFilterW/0 GetGemmTiling/3 GetIBShareNormConfig/0/1/2/3/4/5/6 GetIfTranspose GetK/0
  GetKExtension/0 GetKStartPosition/0 GetKStartPt/0 GetKStep/0 GetKfcWorkspace/0 GetM/0
  GetMDLConfig/0/1/2/3/4/5/6/7/8/9/10/11/12/13 GetMExtension/0 GetMMConfig/1 GetMStartPosition/0
  GetMStartPt/0 GetMStep/0 GetMatmulApiTiling/1/2 GetN/0 GetNormalConfig/0/1/2/3/4/5/6/7/8/9/10
  GetOffsetC/0 GetSingleShape GetSpecialMDLConfig/0/1/2/3/4/5/6 GetSrcStride/0 GetStrideH/0
  GetStrideW/0 GetTensorC/0/1/2/3/4/5/6/7 GetTiling GetTranspose/0 GetUnitFlag/0 GetWorkspaceLen/0
  GroupBarrier/0/3 GroupConvType HF32 HF32Mode HF32TransMode INNER_PRODUCT ITERATE_MODE_ALL
  ITERATE_MODE_BATCH ITERATE_MODE_DEFAULT ITERATE_MODE_NORMAL ITERATE_MODE_N_BATCH InferShape
  InitConstValue/2 InitConstValueParams/0/2/4 InputT Intf Iterate/0/1/2/3 IterateAll/1/2/3/4/5
  IterateBatch/4/5/6/7/8/9 IterateMode IterateNBatch/4/5/6/7/8/9 IterateOrder KfcWorkspace/0/1 L0cT
  LCM LayoutMode Load2DBitModeConfig0 Load2DBitModeConfig1 Load2DBitModeParam/0/1
  Load3DBitModeConfig0 Load3DBitModeConfig1 Load3DBitModeParam/0/1 LoadData/3/4/5
  LoadData2DMxParams/0/6 LoadData2DParams/0/7 LoadData2DParamsV2/0/8 LoadData2dParams
  LoadData2dTransposeParams/0/5/6 LoadData2dTransposeParamsV2/0/6/7 LoadData3DParamsV1/0/19
  LoadData3DParamsV2/0/17/20 LoadData3DParamsV2Pro/0/8 LoadDataRepeatParam/0/3/4
  LoadDataRepeatParamWithStride/0/4 LoadDataUnzip/2 LoadDataWithSparse/4 LoadDataWithStride/3
  LoadDataWithTranspose/3 LoadImageToLocal/2 LoadImageToLocalParams/0/9 LoadUnzipIndex/2 Local
  LocalTensor LoopMode MODE_KM MODE_KN MODE_MN MODE_NM MULTI_BATCH MXMODE Matmul MatmulApiConfig
  MatmulApiStaticTiling MatmulApiTiling MatmulApiTilingBase MatmulBatchParams MatmulBiasParams
  MatmulCallBackFunc MatmulClient MatmulClientBase MatmulConfig MatmulConfigMode MatmulConfigParams
  MatmulFuncParams MatmulGetTmpBufSize MatmulGetTmpBufSizeV2 MatmulImpl/0 MatmulPolicy
  MatmulQuantParams MatmulShapeParams MatrixMadType MatrixOffset MatrixTraverse Mmad/4/5
  MmadBitModeConfig0 MmadBitModeParams/0/1 MmadMx/4/5 MmadParams/0/5/6/8 MmadWithSparse/4
  MultiCoreMatmulGetTmpBufSize MultiCoreMatmulGetTmpBufSizeV2 MultiCoreMatmulTiling ND_ALIGN
  NEAREST_EVEN NEAREST_ZERO NONE NOSET N_BUFFER_33 Nd2NzParamsV2 ORDER_M ORDER_N OUTER_PRODUCT
  OpType OutputT PARAMS PlatformInfo PostFakeMsg/1 PostMessage/0/2 REGISTER_CONV3D_API
  REGIST_MATMUL_OBJ RGB888_U8 ROW_MAJOR SBNGD SCALAR SHARED_CO1_BUFFER_SIZE SHM SINGLE_BATCH
  SINGLE_LARGE_THAN_L1 SPM ScaleT ScheduleType SetALayout SetAType SetAlignSplit
  SetAntiQuantScalar/2 SetAntiQuantVector/2 SetBLayout SetBType SetBatchInfoForNormal SetBatchNum/2
  SetBias/1 SetBiasType SetBufferSpace SetCLayout SetCType SetChannelSize/1 SetCmatrixInitVal/1
  SetCmatrixSource/1 SetConfig0/1 SetConfig1/1 SetDequantType SetDilation SetDilationFilterH/1
  SetDilationFilterW/1 SetDim SetDisableGemv/1 SetDoubleBuffer SetDstStride/1
  SetFMatrixBitModeConfig0 SetFMatrixBitModeParams/0/1 SetFMatrixCtrl SetFilterH/1 SetFilterSizeH/1
  SetFilterSizeW/1 SetFilterW/1 SetFixPipeAddr/2 SetFixPipeClipRelu/1 SetFixPipeConfig/1/2/3
  SetFixSplit SetFixpipeNz2ndFlag/3 SetFixpipePreQuantFlag/1 SetFmatrix/2/4 SetGradOutput/1
  SetGradOutputShape SetGradOutputType SetGroups SetHF32/0/1/2 SetHF32Mode/1 SetHF32TransMode/1
  SetIfTranspose/1 SetInput/1 SetInputShape SetInputStartPosition/2/3 SetInputType SetK/1
  SetKExtension/1 SetKStartPosition/1 SetKStartPt/1 SetKStep/1 SetL1H/1 SetL1W/1
  SetLoadDataBoundary/1 SetLoadDataPaddingValue/1 SetLoadDataRepeat/1 SetLoadDataRepeatWithStride/1
  SetLocalWorkspace/1 SetM/1 SetMExtension/1 SetMMColumnMajor/0 SetMMLayoutTransform/1
  SetMMRowMajor/0 SetMStartPosition/1 SetMStartPt/1 SetMStep/1 SetMadType SetMatmulConfigParams
  SetN/1 SetOrgInputShape/4 SetOrgShape/3/4/5 SetOrgWeightShape/5 SetOutputPadding SetOutputType
  SetPadList/1 SetPadding SetQuantScalar/1 SetQuantVector/1 SetQuit/1 SetScaleAType SetScaleBType
  SetSelfDefineData/1 SetShape SetSingleOutputShape/3/4 SetSingleRange SetSingleShape/3
  SetSingleWeightShape SetSkipMsg/1 SetSparse SetSparseIndex/1 SetSplitK SetSplitRange
  SetSrcStride/1 SetStartPosition/1/2 SetStride SetStrideH/1 SetStrideW/1 SetSubBlockIdx/1
  SetTail/0/1/2/3 SetTensorA/1/2 SetTensorB/1/2 SetTensorScaleA/1/2 SetTensorScaleB/1/2
  SetTranspose/1 SetTraverse SetUnitFlag/1 SetUserDefInfo/1 SetWeight/1 SetWeightShape SetWeightType
  SetWorkspace/1/2 SrcAT SrcBT SrcT SysTilingTempBufSize TCubeTiling TENSOR TOTAL_L0A_SIZE
  TOTAL_L0B_SIZE TOTAL_L0C_SIZE TOTAL_L1_SIZE TPosition ToMatmulConfig TransformParams/0
  TscmInitBuffer UNDEF UpdateKfcWorkspace/1 VECCALC VECIN VECOUT VECTOR Wait/1 WaitEvent
  WaitGetTensorC/0 WaitIterateAll/0 WaitIterateBatch/0 WeightT XRGB8888_U8 YUV400_U8 YUV420SP_U8
  __biasbuf__ __ca__ __cb__ __cbuf__ __cc__ __cube__ __fbuf__ __kfc_workspace__ __ssbuf__ matmul
  matmul_tiling
communication between chips: >
  AllGather/5/6 AllReduce/5/6 AlltoAll/4/5/6 AlltoAllV/8/9 AlltoAllvWrite/5 BLOCK BatchWrite/2/3
  ChannelHandle Commit/1 CoreType DEFAULT_CFG Finalize/0 GetQueueNum/0 GetRankDim/0 GetRankId/0
  GetWindowsInAddr/1 GetWindowsOutAddr/1 HCCL_CMD_ALL HCCL_CMD_ALLGATHER HCCL_CMD_ALLGATHER_V
  HCCL_CMD_ALLREDUCE HCCL_CMD_ALLTOALL HCCL_CMD_ALLTOALLV HCCL_CMD_ALLTOALLVC HCCL_CMD_BATCH_GET
  HCCL_CMD_BATCH_PUT HCCL_CMD_BATCH_SEND_RECV HCCL_CMD_BATCH_WRITE HCCL_CMD_BROADCAST
  HCCL_CMD_GATHER HCCL_CMD_HALF_ALLTOALLV HCCL_CMD_INVALID HCCL_CMD_RECEIVE HCCL_CMD_REDUCE
  HCCL_CMD_REDUCE_SCATTER HCCL_CMD_REDUCE_SCATTER_V HCCL_CMD_SCATTER HCCL_CMD_SEND
  HCCL_DATA_TYPE_BFP16 HCCL_DATA_TYPE_FP16 HCCL_DATA_TYPE_FP32 HCCL_DATA_TYPE_FP64
  HCCL_DATA_TYPE_FP8E4M3 HCCL_DATA_TYPE_FP8E5M2 HCCL_DATA_TYPE_FP8E8M0 HCCL_DATA_TYPE_HIF8
  HCCL_DATA_TYPE_INT128 HCCL_DATA_TYPE_INT16 HCCL_DATA_TYPE_INT32 HCCL_DATA_TYPE_INT64
  HCCL_DATA_TYPE_INT8 HCCL_DATA_TYPE_RESERVED HCCL_DATA_TYPE_UINT16 HCCL_DATA_TYPE_UINT32
  HCCL_DATA_TYPE_UINT64 HCCL_DATA_TYPE_UINT8 HCCL_GROUP_ID_0 HCCL_REDUCE_MAX HCCL_REDUCE_MIN
  HCCL_REDUCE_PROD HCCL_REDUCE_RESERVED HCCL_REDUCE_SUM HCCL_SERVER_TYPE_AICPU HCCL_SERVER_TYPE_CCU
  HCCL_SERVER_TYPE_END Hccl HcclCMDType HcclDataType HcclHandle HcclReduceOp HcclServerConfig
  HcclServerType HcclTilingVersion Hcomm INVALID_TYPE InitV2/2 InterHcclGroupSync/2
  MC2_BUFFER_LOCATION Mc2CcTilingConfig ON_AIC ON_AIV QUEUE Query/1 QueueBarrier/1 ReduceScatter/6/7
  ScopeType SetAlgConfig SetCcTiling/1 SetCcTilingV2/1 SetCommBlockNum SetCommEngine SetDebugMode
  SetGroupName SetOpType SetQueueNum SetReduceType SetSkipBufferWindowCopy SetSkipLocalRankCopy
  SetStepSize
the tensor API: >
  Capacity/1 Coord CopyAtom CopyGM2L1 CopyGM2UB CopyL0C2GM CopyL0C2GMWith CopyL0C2L1 CopyL0C2L1With
  CopyL0C2UB CopyL0C2UBWith CopyL12BT CopyL12FB CopyL12L0A CopyL12L0B CopyL12L0ScaleA
  CopyL12L0ScaleB CopyL12UB CopyTraits CopyUB2GM CopyUB2L1 CopyUB2UB Coshape Cosize/1 Crd2Idx/3
  DUAL_DST_DISABLE DUAL_DST_SPLIT_M DUAL_DST_SPLIT_N DualDstMode GetLayout GetLayoutPattern HYBRID
  Layout MakeCoord/1 MakeCopy/1/2 MakeFrameLayout MakeLayout/1/2 MakeMemPtr/1 MakeMmad/1/2
  MakePatternLayout/2 MakeShape/1 MakeStride/1 MakeTensor/2 MakeTensorTrait MakeTile MmadAtom
  MmadOperation MmadTrait/0/5 MmadTraitDefault MmadTraits MmadType Rank/1 SetLayout Size/1 Slice Te
  TensorTrait ViewEngine is_layout is_tensorTrait
the host API: >
  AICORE AICPU AICore AI_CPU ASCENDC_ASSERT ASCENDC_TPL_1_BW ASCENDC_TPL_2_BW ASCENDC_TPL_4_BW
  ASCENDC_TPL_8_BW ASCENDC_TPL_AICORE ASCENDC_TPL_AIC_ONLY ASCENDC_TPL_AIV_ONLY
  ASCENDC_TPL_ARGS_DECL ASCENDC_TPL_ARGS_SEL ASCENDC_TPL_BOOL ASCENDC_TPL_BOOL_DECL
  ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DETERMINISTIC
  ASCENDC_TPL_DETERMINISTIC_SEL ASCENDC_TPL_DTYPE ASCENDC_TPL_DTYPE_DECL ASCENDC_TPL_DTYPE_SEL
  ASCENDC_TPL_FORMAT ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_INPUT
  ASCENDC_TPL_KERNEL_TYPE ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_KERNEL_TYPE_SEL
  ASCENDC_TPL_MIX_AICORE ASCENDC_TPL_MIX_AIC_1_0 ASCENDC_TPL_MIX_AIC_1_1 ASCENDC_TPL_MIX_AIC_1_2
  ASCENDC_TPL_MIX_AIV_1_0 ASCENDC_TPL_MIX_VECTOR_CORE ASCENDC_TPL_OUTPUT ASCENDC_TPL_SEL
  ASCENDC_TPL_SEL_PARAM ASCENDC_TPL_SHARED_KERNEL_TYPE ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL
  ASCENDC_TPL_TILING_STRUCT_SEL ASCENDC_TPL_UINT ASCENDC_TPL_UINT_DECL ASCENDC_TPL_UINT_SEL
  ASCENDC_TPL_UI_LIST ASCENDC_TPL_UI_MIX ASCENDC_TPL_UI_RANGE ASCENDC_TPL_VECTORCORE AddAttr
  AddConfig AddInputTd AddOutputTd AddPlatformInfo AnchorInstanceInfo AnyValue Append
  AppendConvertedAttrVal AppendDim AppendStride AscendStringToDataType AscendStringToFormat Attr
  AttrDataType AttrType AutoContiguous AxisIndex BEGIN_TILING_DATA_DEF BRIEF BUILDIN BasicType Bool
  BufferPool BuildKernelRunContext BuildTilingContext CATEGORY CCU CONSTRAINTS CPU
  CTilingDataClassFactory CUSTOM CalcOpParam CalcSize CalcTotalSize CalcTschBlockDim
  CalcTschNumBlocks Chain CheckAlignAndGenPlaceHolder CheckSupport Comment CommentSection
  CompileInfo CompileTimeTensorDesc ComplexDataType ComputeCost ComputeNodeInfo
  ConstTensorAddressPtr ContextBuilder ContinuousVector ContinuousVectorVector ConvBpType
  CoreMemType Create CreateCap CreateFollowing CreateTilingDataInstance DTYPE DTYPE_BIT_TAB
  DTYPE_BYTE_TAB DataFormatToFormat DataTypeForBinQuery DataTypeList DataTypeToAscendString
  DataTypeToSerialString Deleter DependScope DeviceOpImplRegister DynamicCompileStaticFlag
  DynamicFormatFlag DynamicInputIsView DynamicRankSupportFlag DynamicShapeSupportFlag
  END_TILING_DATA_DEF EnableFallBack EncodeTilingKey Engine ExceptionDumpFunc ExceptionDumpParseFunc
  ExeResGenerationContext ExecuteMode Expand ExpandDimsType ExtendCfgInfo ExtendedKernelContext
  FLOAT16 FLOAT32 FORMAT FlagAsync FlagPartial Float FloatingDataType Follow FollowType
  FormatCheckOption FormatForBinQuery FormatList FormatMatchMode FormatToAscendString
  FormatToSerialString FreeWorkspace FunctionName GET_TPL_TILING_KEY GenSimplifiedKey
  GenSimplifiedKeyKernelFunc GenerateTask GetAddr GetAicpuBlockDim GetAicpuNumBlocks GetAllowHf32
  GetAttachedStreamInfos GetAttrNum GetAttrPointer GetAttrs GetBlockDim GetBool GetC0Format/1
  GetC0Value/1 GetCapacity GetCompileInfo GetCompiledInfo GetCompiledJson GetComputeNodeExtend
  GetComputeNodeInfo GetComputeNodeInputNum GetComputeNodeOutputNum GetContext GetCoreMemBw
  GetCoreMemSize GetCoreNumAic GetCoreNumAiv GetCoreNumVector GetCurNpuArch GetData GetDataSize
  GetDataType GetDataTypeLength GetDeterministic GetDeterministicLevel GetDimNum GetDynUBufSize
  GetDynamicInputDataType GetDynamicInputDesc GetDynamicInputOffset GetDynamicInputShape
  GetDynamicInputShapeRange GetDynamicInputStride GetDynamicInputTensor GetDynamicInputTensorRange
  GetDynamicOutputTensor GetExecuteMode GetExpandDimsType GetExtendInfo GetFloat GetFormat
  GetFormatFromC0/2 GetFormatFromSub/2 GetFormatFromSubAndC0/3 GetFormatName GetFullSize GetInput
  GetInputDataType GetInputDesc GetInputInstanceInfo GetInputNum GetInputOffset GetInputPointer
  GetInputShape GetInputShapeRange GetInputStrPointer GetInputStride GetInputTdInfo GetInputTensor
  GetInputTensorRange GetInputValue GetInputsNum GetInstanceNum GetInstanceStart GetInt
  GetIntAttrVal GetIrInputInstanceInfo GetIrInputsNum GetIrOutputInstanceInfo GetIrOutputsNum
  GetKernelExtend GetKernelName GetKernelType GetLibApiWorkSpaceSize GetListFloat GetListInt
  GetListListFloat GetListListInt GetLocalMemorySize GetMax GetMin GetName GetNodeName GetNodeType
  GetOffset GetOpApiParams GetOpExecuteFunc GetOpId GetOptionalInputDataType GetOptionalInputDesc
  GetOptionalInputOffset GetOptionalInputShape GetOptionalInputShapeRange GetOptionalInputStride
  GetOptionalInputTensor GetOptionalInputTensorRange GetOriginFormat GetOriginShape GetOutput
  GetOutput2 GetOutputDataType GetOutputDesc GetOutputInstanceInfo GetOutputNum GetOutputOffset
  GetOutputPointer GetOutputShape GetOutputShapeRange GetOutputStride GetOutputTdInfo
  GetOutputTensor GetOutputsNum GetOverHeadLength GetPlacement GetPlatformInfo GetPointer
  GetPrecisionMode GetPrimaryFormat/1 GetRawTilingData GetRequiredInputDataType GetRequiredInputDesc
  GetRequiredInputOffset GetRequiredInputShape GetRequiredInputShapeRange GetRequiredInputStride
  GetRequiredInputTensor GetRequiredInputTensorRange GetRequiredOutputTensor
  GetResCubeGroupWorkSpaceSize GetResGroupBarrierWorkSpaceSize GetScheduleMode GetSimdNumBlocks
  GetSimtBlockDim GetSimtGridDim GetSizeByDataType/1 GetSizeInBytes GetSocVersion GetStorageFormat
  GetStorageShape GetStr GetStrAttrVal GetStream GetStreamId GetStride GetStructSize GetSubFormat/1
  GetSyncResInfos GetTensor GetTensorData GetTilingCond GetTilingData GetTilingFunc GetTilingKey
  GetVecRegLen GetVersion GetWorkspaceAddrs GetWorkspaceBytes GetWorkspaceNum GetWorkspaceSizes HBM
  HCCL HasC0Format/1 HasDeleter HasSubFormat/1 HcclGroup HostCPU HostInputs INT16 INT32 INT64 INT8
  INVALID INVALID_DTYPE IgnoreContiguous ImplyType IndexNumberType InferDataType
  InferDataTypeContext InferDataTypeKernelFunc InferFormat InferFormatFunc
  InferOutDataTypeSameWithFirstInput InferShapeContext InferShapeKernelFunc InferShapeRange
  InferShapeRangeContext InferShapeRangeKernelFunc InitValue Input InputIsView Inputs
  InputsDataDependency Int IntegerDataType IrInstanceNum IsConstInput IsExist IsExpandIndex
  IsInlineSize IsOnDevice IsOnDeviceHbm IsOnDeviceP2p IsOnHost IsOnHostFollowing
  IsOnHostNotFollowing IsOutputShapeDependOnCompute IsRequired IsScalar IsSharedWith KernelContext
  KernelExtendInfo KernelFunc KernelRunContextHolder KernelSo L0_A L0_B L0_C
  LaunchWithZeroEleOutputTensors ListBool ListFloat ListInt ListListInt ListTensorType
  LoadTilingLibrary MC2 MallocWorkspace MatTilingType MutableAttrs MutableComputeNodeInfo
  MutableData MutableExpandDimsType MutableFormat MutableInput MutableInputInstanceInfo
  MutableInputPointer MutableInputTdInfo MutableOriginShape MutableOutputInstanceInfo
  MutableOutputTdInfo MutableShape MutableStorageShape MutableStride MutableTensorData NPU
  NeedAtomic NeedCheckSupportFlag NodeIoNum NpuArch NullableOutputs NumberType OPTIONAL OP_ADD
  OP_CHECK_FUNC OP_CHECK_FUNC_V2 OUT Op2StageExecuteFuncs OpAICPUDef OpAICoreConfig OpAICoreDef
  OpAttrDef OpCalcParamKernelFunc OpCheckContext OpDef OpExecFunc OpExecLaunchFunc OpExecPrepareFunc
  OpExecuteContext OpExecuteFunc OpExecuteLaunchContext OpExecutePrepareContext OpGenTaskKernelFunc
  OpHostCPUDef OpImplRegisterV2 OpKernelLib OpMC2Def OpParamDef OpSelectFormat OpTilingRegistry
  Operator Option OptionalInputIsView OrdinaryType Output OutputIsView OutputShapeDependOnCompute
  Outputs PARAM_GENERALIZE_FUNC ParamStruct ParamType Placement PlatFormInfos PlatformAscendC
  PlatformAscendCManager PrecisionReduceFlag PrivateAttr Promote QuantifiedType
  REGISTER_OP_AICORE_CONFIG REGISTER_TILING_DATA_CLASS REQUIRED RESERVED RESERVED_SIZE_16K
  RESERVED_SIZE_32K RESERVED_SIZE_8K RESTRICTIONS Range RealNumberType RegisterTilingData Release
  RequiredInputIsView ReserveLocalMemory ReservedSize RuntimeAttrs SEE SHAPE STRICT SaveToBuffer
  Scalar ScalarList ScalarNum ScalarType ScalarVar SerialStringToDataType SerialStringToFormat Set
  SetAddr SetAicpuBlockDim SetAicpuNumBlocks SetAttachedStreamInfos SetBlockDim SetCheckSupport
  SetData SetDataPtr SetDataSize SetDataType SetDimNum SetDynUBufSize SetExist SetExpandDimsType
  SetExpandIndex SetInferDataType SetInferShape SetInferShapeRange SetInstanceStart
  SetInstantiationNum SetIntAttrVal SetKernelName SetKernelType SetListStr SetLocalMemorySize SetMax
  SetMin SetNeedAtomic SetNodeName SetNodeType SetOffset SetOpApiParams
  SetOpApiParamsWithDefaultDeleter SetOpNameType SetOpSelectFormat SetOpSpecInfo SetOpSupportInfo
  SetOriginFormat SetOutputDataType SetParamGeneralize SetPlacement SetScalar SetScheduleMode
  SetSimdNumBlocks SetSimtBlockDim SetSimtGridDim SetStorageFormat SetStrAttrVal SetStructSize
  SetSyncResInfos SetTiling SetTilingCond SetTilingKey SetWithDefaultDeleter SetWorkspaceBytes
  SetWorkspaceSizes Shape ShareFrom SignedDataType SocVersion StorageFormat StorageShape StreamInfo
  Stride String StructSizeInfoBase Syms SyncResInfo SyncResType THIRDPARTYFWKCOMPAT TILING
  TILING_DATA_FIELD_DEF TILING_DATA_FIELD_DEF_ARR TILING_DATA_FIELD_DEF_STRUCT TVM Tensor
  TensorAddrManager TensorAddress TensorData TensorDescInfo TensorOperateType TensorPlacement
  TensorPlacementUtils TensorRange TensorType TensorTypeImpl TensorV2 TensorVersion Tiling
  TilingContext TilingData TilingDataStructBase TilingDeclareParams TilingDef TilingFunc
  TilingInputsDataDependency TilingKernelFunc TilingParse TilingParseContext TilingParseFunc
  TilingPlacement TilingPolicy TilingSelectParams TypedContinuousVector UINT16 UINT32 UINT64 UINT8
  UnaryDataType UnknownShapeFormat UnsignedDataType UserDefined ValueDepend ValueHolderImpl Version
  Workspace
the vendor's CPU debugger: >
  GmAlloc GmFree ICPU_RUN_KF ICPU_SET_TILING_KEY KernelMode SetKernelMode
# Not in the reference, but used by CANN's own operators.
CANN's internals: >
  CopyTileToCube DecompressionMode GetSingleHeight GetSingleWidth GetTotalCol GetTotalRow
  MatmulImplBase SetFixShiftValue SetLookupTable TBufType load_gm_to_cbuf_unzip
  load_unzip_index_from_gm
