// kernel_tiling/kernel_tiling.h: what a tiling function hands to the high-level calls.
// The fields and their order are CANN's, since kernels fill them by hand and copy them as words.
#pragma once
#include <stdint.h>

// U is a uint32_t field, and F is one of the type given.
// clang-format off
#define OPSMITH_SOFTMAX_FIELDS(U, F)                                                                                  \
    U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM)        \
    U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)

#define OPSMITH_BSH_FIELDS(U) U(bLength) U(sLength) U(hLength) U(originalHLength)
#define OPSMITH_TOTAL_FIELDS(U) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf)
#define OPSMITH_PASS_FIELDS(U)                                                                                        \
    U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos)                  \
    U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) U(inputTailPos)          \
    U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos)
#define OPSMITH_MOMENT_FIELDS(U)                                                                                      \
    OPSMITH_TOTAL_FIELDS(U) U(meanTmpTensorPos) U(meanTmpTensorSize) OPSMITH_PASS_FIELDS(U) U(bshCurLength)           \
    U(bsCurLength)

#define OPSMITH_LAYER_NORM_FIELDS(U, F) OPSMITH_BSH_FIELDS(U) OPSMITH_MOMENT_FIELDS(U) F(float, lastDimValueBack)
#define OPSMITH_SEPARATE_NORM_FIELDS(U, F)                                                                            \
    U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec)                       \
    OPSMITH_TOTAL_FIELDS(U) OPSMITH_PASS_FIELDS(U) U(arCurLength) U(aCurLength) F(float, rValueBack)
#define OPSMITH_GROUP_NORM_FIELDS(U, F)                                                                               \
    U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) OPSMITH_MOMENT_FIELDS(U) F(float, factor)                \
    F(bool, smallShape)
#define OPSMITH_BATCH_NORM_FIELDS(U, F)                                                                               \
    U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) U(oneTmpSize)         \
    U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputTailSize) U(inputTailPos)        \
    U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(shCurLength) F(float, firstDimValueBack)                   \
    U(castHalfRepStride) U(shCurLengthBlockNum) U(castHalfOutRepStride)
#define OPSMITH_RMS_NORM_FIELDS(U, F)                                                                                 \
    OPSMITH_BSH_FIELDS(U) F(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength) U(mainBsLengthAlign)         \
    U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)
#define OPSMITH_NORM_GRAD_FIELDS(U, F)                                                                                \
    U(stackBufferSize) OPSMITH_BSH_FIELDS(U) U(oneCalSize) U(nohCalSize) U(loopNum) U(tailSize) U(nohTailSize)        \
    U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) U(pdVarTensorSize) U(pdMeanTensorPos)                    \
    U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos) U(x2TensorSize) U(x3TensorPos) U(x3TensorSize)  \
    U(tmpTensorPos) U(tmpTensorSize) U(tmpTensor1Pos) U(tmpTensor1Size) U(tmpTensor2Pos) U(tmpTensor2Size)            \
    U(lastDimValueBack) U(lastDimValueBackMulTwo)
#define OPSMITH_NORM_GRAD_BETA_FIELDS(U, F)                                                                           \
    U(stackBufferSize) OPSMITH_BSH_FIELDS(U) U(bshLength) U(bsLength) U(oneCalSize) U(numberOfTmpBuf) U(loopRound)    \
    U(inputTailSize) U(inputTailPos) U(bsTailSize) U(bshCurLength) U(bsCurLength) U(gammaTempTensorPos)               \
    U(betaTempTensorPos) U(inputDyTmpTensorPos) U(resForGammaTmpTensorPos) U(reserved)

#define OPSMITH_WIDTH_FIELDS(U)                                                                                       \
    U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail)
#define OPSMITH_UNPAD_FIELDS(U, F) U(srcHeight) U(srcWidth) OPSMITH_WIDTH_FIELDS(U)
#define OPSMITH_PAD_FIELDS(U, F)                                                                                      \
    U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling) U(heightFractal) \
    U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) OPSMITH_WIDTH_FIELDS(U) U(widthFractalTailAlingned)     \
    U(brcbTiling) U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes) U(brcbTilingRepeatTimes)                        \
    U(brcbTilingRepeatTimesTail) U(brcbFractalTailRepeatTimes) U(brcbFractalTailRepeatTimesTail) U(reserved)
#define OPSMITH_TRANSPOSE_FIELDS(U, F)                                                                                \
    U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8) U(param9) U(param10)    \
    U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) U(param17)
#define OPSMITH_TOPK_FIELDS(U, F)                                                                                     \
    F(int32_t, tmpLocalSize) F(int32_t, allDataSize) F(int32_t, innerDataSize) U(sortRepeat)                          \
    F(int32_t, mrgSortRepeat) F(int32_t, kAlignFourBytes) F(int32_t, kAlignTwoBytes) F(int32_t, maskOffset)           \
    F(int32_t, maskVreducev2FourBytes) F(int32_t, maskVreducev2TwoBytes) F(int32_t, mrgSortSrc1offset)                \
    F(int32_t, mrgSortSrc2offset) F(int32_t, mrgSortSrc3offset) F(int32_t, mrgSortTwoQueueSrc1Offset)                 \
    F(int32_t, mrgFourQueueTailPara1) F(int32_t, mrgFourQueueTailPara2) F(int32_t, srcIndexOffset)                    \
    U(copyUbToUbBlockCount) F(int32_t, topkMrgSrc1MaskSizeOffset) F(int32_t, topkNSmallSrcIndexOffset)                \
    U(vreduceValMask0) U(vreduceValMask1) U(vreduceIdxMask0) U(vreduceIdxMask1) F(uint16_t, vreducehalfValMask0)      \
    F(uint16_t, vreducehalfValMask1) F(uint16_t, vreducehalfValMask2) F(uint16_t, vreducehalfValMask3)                \
    F(uint16_t, vreducehalfValMask4) F(uint16_t, vreducehalfValMask5) F(uint16_t, vreducehalfValMask6)                \
    F(uint16_t, vreducehalfValMask7)

#define OPSMITH_CUBE_FIELDS(U, F)                                                                                     \
    F(int32_t, usedCoreNum) F(int32_t, M) F(int32_t, N) F(int32_t, Ka) F(int32_t, Kb) F(int32_t, singleCoreM)         \
    F(int32_t, singleCoreN) F(int32_t, singleCoreK) F(int32_t, baseM) F(int32_t, baseN) F(int32_t, baseK)             \
    F(int32_t, depthA1) F(int32_t, depthB1) F(int32_t, stepM) F(int32_t, stepN) F(int32_t, isBias)                    \
    F(int32_t, transLength) F(int32_t, iterateOrder) F(int32_t, shareMode) F(int32_t, shareL1Size)                    \
    F(int32_t, shareL0CSize) F(int32_t, shareUbSize) F(int32_t, batchM) F(int32_t, batchN) F(int32_t, singleBatchM)   \
    F(int32_t, singleBatchN) F(int32_t, stepKa) F(int32_t, stepKb) F(int32_t, depthAL1CacheUB)                        \
    F(int32_t, depthBL1CacheUB) F(int32_t, dbL0A) F(int32_t, dbL0B) F(int32_t, dbL0C) F(int32_t, ALayoutInfoB)        \
    F(int32_t, ALayoutInfoS) F(int32_t, ALayoutInfoN) F(int32_t, ALayoutInfoG) F(int32_t, ALayoutInfoD)               \
    F(int32_t, BLayoutInfoB) F(int32_t, BLayoutInfoS) F(int32_t, BLayoutInfoN) F(int32_t, BLayoutInfoG)               \
    F(int32_t, BLayoutInfoD) F(int32_t, CLayoutInfoB) F(int32_t, CLayoutInfoS1) F(int32_t, CLayoutInfoN)              \
    F(int32_t, CLayoutInfoG) F(int32_t, CLayoutInfoS2) F(int32_t, BatchNum) F(int32_t, mxTypePara)

#define OPSMITH_TILING_STRUCTS(X)                                                                                     \
    X(SoftMaxTiling, OPSMITH_SOFTMAX_FIELDS) X(LogSoftMaxTiling, OPSMITH_SOFTMAX_FIELDS)                              \
    X(LayerNormTiling, OPSMITH_LAYER_NORM_FIELDS) X(DeepNormTiling, OPSMITH_LAYER_NORM_FIELDS)                        \
    X(LayerNormSeparateTiling, OPSMITH_SEPARATE_NORM_FIELDS) X(GroupNormTiling, OPSMITH_GROUP_NORM_FIELDS)            \
    X(BatchNormTiling, OPSMITH_BATCH_NORM_FIELDS) X(RmsNormTiling, OPSMITH_RMS_NORM_FIELDS)                           \
    X(LayerNormGradTiling, OPSMITH_NORM_GRAD_FIELDS) X(LayerNormGradBetaTiling, OPSMITH_NORM_GRAD_BETA_FIELDS)        \
    X(PadTiling, OPSMITH_PAD_FIELDS) X(UnPadTiling, OPSMITH_UNPAD_FIELDS)                                             \
    X(ConfusionTransposeTiling, OPSMITH_TRANSPOSE_FIELDS) X(TopkTiling, OPSMITH_TOPK_FIELDS)                          \
    X(TCubeTiling, OPSMITH_CUBE_FIELDS)

#define OPSMITH_PLAIN_FIELD(Type, name) Type name = 0;
#define OPSMITH_PLAIN_WORD(name) uint32_t name = 0;
#define OPSMITH_PLAIN_TILING(Name, FIELDS)                                                                            \
    namespace AscendC { namespace tiling { struct Name { FIELDS(OPSMITH_PLAIN_WORD, OPSMITH_PLAIN_FIELD) }; } }       \
    using AscendC::tiling::Name;
OPSMITH_TILING_STRUCTS(OPSMITH_PLAIN_TILING)
// clang-format on
