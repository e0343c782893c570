// One call of a Matmul object: computing blocks of C and storing them, on the pipes that order it with the kernel.
#pragma once
#include "matmul_operands.h"
#include "unit.h"

namespace opsmith::cube {

// On a cube core it loads on MTE2 or MTE1 and stores on FIX, as the vendor's object does.
// On a vector core all of it is on M, which is idle there, and follows whatever the core has issued. It is counted
// as the work of the block's cube core.
class MatmulJob {
public:
    MatmulJob(const char* name, const MatmulObject& object, Site site);
    ~MatmulJob();

    // Before the first block of a product. What L1 holds of the last product is of no more use.
    void startProduct();
    // The bias, or zeros.
    Matrix startOf(const BlockRanges& block, const BatchPlaces& places = {});
    // Gives when it is done.
    Moment addProduct(Matrix& sums, const BlockRanges& block, const BatchPlaces& places = {});
    void store(const ResultBlock& block, const MatmulOutput& output, BatchPlace place = {});
    // On this pipe, once the job's earlier steps are over.
    Call step(Pipe pipe);

private:
    Call stepFor(const Storage& source);
    const Matrix& factor(Side side, Range lines, Range depth, BatchPlace place);
    Matrix factorFromCallback(Side side, Range lines, Range depth);
    void handOver(const Call& call, const ResultBlock& result, const MatmulOutput& output, BatchPlace place);
    void storeByCallback(const ResultBlock& block, const MatmulOutput& output, const Layout& layout);

    const char* name;
    const MatmulObject& object;
    SiteId site;
};

}  // namespace opsmith::cube
