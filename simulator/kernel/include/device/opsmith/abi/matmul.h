// The Matmul object: its state, which the kernel holds, and the steps that the runtime takes for it.
#pragma once
#include "opsmith/abi/cube.h"
#include "opsmith/tiling_structs.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

namespace opsmith::cube {

struct MatmulOperand {
    DType type = DType::float32;
    CubeFormat format = CubeFormat::ND;
    LayoutMode layout = LayoutMode::NONE;
    bool mayBeTransposed = false;  // ISTRANS
    bool isInL1 = false;
    bool isTransposed = false;
    bool isSet = false;
    Storage storage;
    bool isScalar = false;
    uint64_t scalar = 0;
};

// Where a result goes. `atomic` is enAtomic: 1 adds, 2 keeps the maximum and 3 the minimum.
struct MatmulOutput {
    Storage storage;
    int atomic = 0;
    bool isSequential = false;
};

struct MatmulObject;

// The copies of MatmulCallBackFunc, or of a policy. Rows and columns count base blocks.
struct TileCopy {
    View tile;
    uint8_t* global;
    int row, column, rows, columns;
    int64_t stride;  // of the result, as Fixpipe's dstStride
    MatmulOutput output;  // of the whole call
};
using CopyCallback = void (*)(const MatmulObject&, const TileCopy&);

struct MatmulObject {
    enum Policy : uint8_t { WHOLE, UPPER_TRIANGLE, LOWER_TRIANGLE, HALF_OF_ROWS, HALF_OF_COLUMNS };

    MatmulOperand a, b, c, bias, scaleA, scaleB, sparseIndex;
    TCubeTiling tiling;
    Policy policy = WHOLE;
    bool isShared = false;  // both vector cores ask for one and the same product
    bool loadsSteps = false;  // the MDL template, whose copies are of stepKa or stepKb base blocks
    bool hasUnitFlags = false;
    bool splitsDepth = false;  // isPartialOutput
    bool isSparse = false, splitsChannels = false, hasRelu = false, hasBiasForEachBatch = true;
    CopyCallback copyA = nullptr, copyB = nullptr, copyC = nullptr;
    bool copiesAllOfC = false;  // copyC is a policy's, and takes results for local memory too
    uint8_t subBlock = 0;  // whose unified buffer a cube core stores to
    uint64_t userInfo = 0, userData = 0;

    bool isReady = false;
    Site initSite = Site::here();
    int64_t m = 0, n = 0, k = 0;  // of the core's share
    int64_t orgM = 0, orgN = 0, orgKa = 0, orgKb = 0, orgKc = 0;
    Conversion::Scaling scaling = Conversion::NONE;
    uint64_t quantWord = 0;
    Storage quantWords;
    uint8_t* workspace = nullptr;
    int64_t iterated = 0, taken = 0;  // blocks, since the operands were last set
};

struct Batches {
    int64_t ofA, ofB;
    int64_t strideA = 0, strideB = 0;  // in elements; 0 for matrices that lie end to end
    int64_t rounds = 1;  // of IterateNBatch
};

// From now on a vector core has products done for it, and has an L1 to give them operands in.
void becomeClient();
// Gives `own`. A vector core may register null, and then gets what its block's cube core registered in that place.
const TCubeTiling* registeredTiling(int place, const TCubeTiling* own);
// The tiling has been set. It is only checked once it is used, since a kernel may register objects that it leaves idle.
void initMatmul(MatmulObject& object, Site site);
// A vector core goes on without the result unless `waits`.
bool iterate(MatmulObject& object, bool waits, bool addsToLast, Site site);
bool iterateInto(MatmulObject& object, const View& result, bool addsToLast, Site site);
// It takes the next block that has been computed. With `again`, the one before once more.
void takeResult(MatmulObject& object, const MatmulOutput& output, bool again, Site site);
void iterateAll(MatmulObject& object, const MatmulOutput& output, bool waits, Site site);
void iterateBatches(MatmulObject& object, const MatmulOutput& output, const Batches& batches, bool waits, Site site);
// The result of the next round of IterateNBatch, in the workspace. It is copied if `to` has memory.
uint8_t* takeBatches(MatmulObject& object, const View& to, const Batches& batches, Site site);
void awaitResults();
// For a policy's own Fixpipe: the words of these columns, in the Fixpipe buffer.
View stageQuantWords(const MatmulObject& object, int64_t first, int64_t count, Site site);

}  // namespace opsmith::cube
