# The opsets for which the public plugins of CANN's ops-math and ops-nn register ONNX's own nodes.
# A node that is one built-in operator is not here: that operator's onnx: section has its opsets.
version: 1
opsets:
  "8-18": >-
    ArgMax ArgMin AveragePool BatchNormalization Celu Clip Concat ConstantOfShape Conv ConvTranspose
    CumSum DepthToSpace Det Dropout Einsum Elu Expand EyeLike Flatten GRU Gather GatherElements
    GatherND Gemm GlobalAveragePool GlobalLpPool GlobalMaxPool Hardmax Identity If
    InstanceNormalization LRN LSTM LogSoftmax LpPool MatMul Max MaxPool Mean Min Multinomial PRelu
    Pad RandomNormal RandomNormalLike RandomUniform RandomUniformLike Range ReduceLogSum
    ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum Reshape ScatterND Selu Shape
    Size Slice Softmax Softplus Softsign SpaceToDepth Split Squeeze Sum Tile TopK Transpose
    Unsqueeze Xor
  "11-18": >-
    BitShift ConcatFromSequence ScatterElements SequenceAt SequenceConstruct SequenceEmpty
    SequenceErase SequenceInsert SequenceLength SplitToSequence Unique
  "9-18": Compress MeanVarianceNormalization NonZero OneHot Shrink
  "18": Mish
  "10-18": Mod Resize ReverseSequence ThresholdedRelu
  "14-18": HardSwish Trilu
  "1, 8-18": LpNormalization ReduceSumSquare
  "8-17": ReduceL1 ReduceL2
  "15-18": Bernoulli
  "1, 6, 8-18": HardSigmoid
  "17-18": LayerNormalization
  "9, 11-18": MaxUnpool
  "9-11": Scatter
  "12-18": SoftmaxCrossEntropyLoss
