// Sorting plain values, TopK and CumSum. The Sort that gives records is in basic/sort.h.
#pragma once
#include "opsmith/abi/arrange.h"
#include "opsmith/library/forms.h"

namespace AscendC {

#if __NPU_ARCH__ == 3510
constexpr SortConfig DEFAULT_SORT_CONFIG = {};

#define OPSMITH_SORT(types, operands, dstIndices, srcIndices)                                                  \
    OPSMITH_COUNTED_FORMS(                                                                                     \
        Sort, (OPSMITH_UNWRAP types, OPSMITH_REUSE, const SortConfig& config = DEFAULT_SORT_CONFIG), operands, \
        using opsmith::packed;                                                                                 \
        opsmith::arrange::sort(request, {packed(dst), dstIndices}, {packed(a), srcIndices}, count, config))
OPSMITH_SORT((typename T), (OPSMITH_DST_A), {}, {})
OPSMITH_SORT((typename T), (const LocalTensor<T>& dst, const LocalTensor<uint32_t>& order, const LocalTensor<T>& a),
             packed(order), {})
OPSMITH_SORT((typename T, typename U),
             (const LocalTensor<T>& dst, const LocalTensor<U>& order, const LocalTensor<T>& a,
              const LocalTensor<U>& indices),
             packed(order), packed(indices))
#endif

struct TopKInfo {
    int32_t outter = 1, inner, n;
};
constexpr TopKConfig defaultTopKConfig = {};

OPSMITH_WORK_FORMS(TopK,
                   (typename T, bool hasIndices = false, bool hasFinished = false, OPSMITH_REUSE,
                    TopKMode mode = TopKMode::TOPK_NORMAL OPSMITH_NEWER_CONFIG(TopKConfig, defaultTopKConfig)),
                   (const LocalTensor<T>& dst, const LocalTensor<int32_t>& order, const LocalTensor<T>& src,
                    const LocalTensor<int32_t>& indices, const LocalTensor<bool>& finished),
                   (int32_t k, const TopkTiling&, const TopKInfo& info, bool isLargest = true, OPSMITH_SITE),
                   using opsmith::packed;
                   opsmith::arrange::topK(request, {packed(dst), packed(order)},
                                          {packed(src), hasIndices ? packed(indices) : opsmith::Operand{}},
                                          {info.outter, info.inner, info.n, k, mode == TopKMode::TOPK_NSMALL, isLargest,
                                           hasFinished ? &finished.view : nullptr},
                                          OPSMITH_CONFIG_OR(defaultTopKConfig)))

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
constexpr CumSumConfig defaultCumSumConfig = {true, false, true};
struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

OPSMITH_WORK_FORMS(CumSum, (typename T, const CumSumConfig& config = defaultCumSumConfig),
                   (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src),
                   (const CumSumInfo& info, OPSMITH_SITE),
                   opsmith::arrange::cumSum(request, dst.view, config.outputLastRow ? &lastRow.view : nullptr,
                                            {&src.view, opsmith::typeOf<T>, info.outter, info.inner, info.inner},
                                            config.isLastAxis,
                                            config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY))

}  // namespace AscendC
