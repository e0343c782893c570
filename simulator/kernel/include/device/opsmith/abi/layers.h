// The high-level calls that are a layer of a network: softmax, the norms and quantising.
// An operand that a form of a call lacks has no view.
#pragma once
#include "opsmith/abi/library.h"

namespace opsmith::layers {

using library::Request;

// Rows of `columns` elements, padded to `pitch`. NZ cuts them into strips of 16 columns, one strip after another.
struct Rows {
    int64_t count, pitch, columns;
    bool isNz = false;
};

// The sums and maxima fill a block for each row, unless they are compact.
struct Softmax {
    enum Form : uint8_t { PLAIN, LOGARITHM, SIMPLE, FLASH, FLASH_V2 };
    Form form;
    Rows rows;
    Operand target, source, sum, max;
    bool isUpdate = false;
    Operand correction = {}, oldSum = {}, oldMax = {};
    bool isBasicBlock = false, isCompact = false;
    Operand ownMax = {};  // of this tile alone
};
void softmax(const Request& request, const Softmax& call);

// What SoftmaxFlashV3 has besides.
struct MeanShift {
    Operand mean, oldMean;
    int64_t tiles, parts;
    float alpha;
};
void shiftedSoftmax(const Request& request, const Softmax& call, const MeanShift& shift);
void softmaxGrad(const Request& request, const Rows& rows, const Operand& target, const View& gradient,
                 const View& source, bool isFront);
// Fills the rows whose maximum has the bits `from`, and says whether there were any.
bool adjustSoftmax(const Request& request, const Rows& rows, const Operand& target, const Operand& max, bool isCompact,
                   uint32_t from, const Operand& to);

// What every norm has. `spread` is a variance, or the reciprocal of a standard deviation.
struct Norm {
    Rows rows;
    Operand target, mean, spread, source, gamma, beta;
    float epsilon;
};
void layerNorm(const Request& request, const Norm& call);
void rowNorm(const Request& request, const Norm& call, bool givesRstd);
void normalize(const Request& request, const Norm& call, const View& variance, bool isOneRow);
void deepNorm(const Request& request, const Norm& call, const View& sublayer, float alpha);
void rmsNorm(const Request& request, const Norm& call);
// A row is one sample of the batch.
void batchNorm(const Request& request, const Norm& call, bool isBasicBlock);
// A row is one channel of one sample.
void groupNorm(const Request& request, const Norm& call, int64_t channels, int64_t groups);
// Here the mean and the variance are given, and `normalized` is a second result.
void layerNormGrad(const Request& request, const Norm& call, const View& gradient, const View& normalized);
void layerNormGradBeta(const Request& request, const Rows& rows, const Operand& gamma, const View& beta,
                       const View& normalized, const View& gradient);

// `squares` is each lane's sum of squared distances from its mean.
struct Moments {
    const View &mean, &squares;
};
void welfordUpdate(const Request& request, const Moments& target, const Moments& old, const Operand& source,
                   int64_t lanes, int64_t count, float weight, bool copiesRest);

// How many values each lane has seen: as `counts` says, or else `head` for the first lanes and `tail` for the rest.
struct LaneCounts {
    int64_t lanes, headLanes, head, tail;
    const View* counts;
    float meanScale, varianceScale;
};
void welfordFinalize(const Request& request, const Moments& target, const Moments& lanes, const LaneCounts& seen);

// A scale and an offset are scalars, or matrices with one element for each group of the source.
struct Groups {
    int64_t rows, columns;
};
struct Scaling {
    enum Direction : uint8_t { QUANTIZE, DEQUANTIZE, ANTIQUANTIZE };
    Direction direction;
    Rows rows;
    Groups groups;
    Operand target, source, scale, offset;
    bool hasOffset;
    bool isOlderForm;  // it computes in float16 where it can
    int roundMode = 1;
};
void scale(const Request& request, const Scaling& call);

}  // namespace opsmith::layers
