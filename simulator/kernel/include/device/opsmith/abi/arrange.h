// The high-level calls that sort, scan, select and rearrange, and the one that draws random numbers.
#pragma once
#include "opsmith/abi/library.h"
#include "opsmith/library_options.h"

namespace opsmith::arrange {

using library::Request;

// The indices have no view where a form of the call lacks them.
struct Indexed {
    Operand values, indices;
};
void sort(const Request& request, const Indexed& target, const Indexed& source, int64_t count,
          const AscendC::SortConfig& config);

struct Ranking {
    int64_t rows, pitch, columns, k;
    bool isSmall, isLargest;
    const View* finished;  // null, or for each row whether its indices are to be void
};
void topK(const Request& request, const Indexed& target, const Indexed& source, const Ranking& ranking,
          const AscendC::TopKConfig& config);

void cumSum(const Request& request, const View& target, const View* lastRow, const Matrix& source, bool isLastAxis,
            bool isSklansky);

// Takes `b` where the mask is not zero. One of the two is a scalar.
void select(const Request& request, const View& target, const Operand& a, const Operand& b, const Matrix& mask,
            bool reusesMask);
void dropOut(const Request& request, const View& target, const Matrix& source, const View& mask, int64_t maskPitch,
             uint32_t mode, float keptShare);

void pad(const Request& request, const View& target, const Matrix& source, int64_t left, int64_t right, int32_t value);
void unPad(const Request& request, const View& target, const Matrix& source, int64_t right);
// `words` is the ConfusionTransposeTiling.
void transpose(const Request& request, const View& target, const Operand& source, AscendC::TransposeType type,
               const uint32_t* words);
// `shape` is NCDHW.
void transData(const Request& request, const View& target, const Operand& source,
               const AscendC::TransDataConfig& config, const int64_t (&shape)[5]);

// Row r starts at number r * stride of the stream.
struct Stream {
    const uint32_t *key, *counter;
    int rounds;
    int64_t rows, columns, stride;
};
void philox(const Request& request, const Operand& target, const Stream& stream);

}  // namespace opsmith::arrange
