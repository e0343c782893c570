// How a tile of a tensor gets into the unified buffer, or out of it.
enum class Route : uint8_t {
    NONE,  // this call has no such tensor
    DIRECT,  // its rows are copied as they are
    BY_ROWS,  // its rows are staged, then put in order: a broadcast, a step or a flip
    BY_COLUMNS,  // its columns are staged, then transposed
    PICKED,  // indices pick its rows from a few, so a tile stays until they pick another
    POSITIONS,  // nothing is read: each element is its own offset
    ZEROS,
    LISTED,  // its elements are in the tiling data
    PATCHED,  // its rows share bytes with others, which are read first and stored again
    TINY,  // it is smaller than any copy that the chip can make
};

// What a scatter does with an update.
enum class Put : uint8_t { NONE, ADD, MUL, MAX, MIN };

// A tensor as one job sees it. Offsets and strides count elements.
struct Access {
    int64_t offset;
    uint32_t place;  // where its tile starts in its buffer, in bytes
    uint16_t strides;  // where they start in `numbers`; 0 along an axis that is broadcast
    int16_t member;  // of a list of tensors, or -1
    uint16_t tensor;  // which of the kernel's arguments
    uint8_t bits;
    Route route;
    bool isSparse;  // its elements lie so far apart that each is staged in a block of its own
    bool isIndexed;  // its strides are followed by the stride and size of one more axis, and the access of its indices
    bool isTwin;  // an earlier load has the same elements, and the same place
    bool skipsL2;
    bool isHandedOver;  // by the cube, in a slot of the workspace
};

// One stage of the kernel, run over one shape. A tile covers a part of the last two axes.
struct Job {
#if HAS_PRODUCTS
    CubeJob cube;
#endif
    int64_t units;  // what the cores share: tiles, or in a reduction groups of rows
    int64_t partials;  // where in the workspace the cores that share a row meet
    uint32_t height;
    uint32_t width;
    uint32_t pitch;  // elements from one row of a tile to the next
    uint32_t capacity;  // elements that a formula takes at once
    uint32_t inputBytes;
    uint32_t stagingBytes;
    uint32_t stagedBytes;
    uint32_t tableBytes;
    uint32_t outputBytes;
    uint32_t workBytes;
    uint32_t firstRank;  // these two say what a sort stores of each row
    uint32_t ranks;
    uint16_t shape;  // where it starts in `numbers`
    uint16_t accesses;  // where they start: loads, stores, row stores, then what each reduction covers
    uint16_t stage;
    uint16_t firstCore;
    uint16_t cores;
    uint16_t parts;  // cores that share each unit
    uint16_t heldSteps;  // tiles of a unit that the input buffer has at once, so that later passes need not load them
    uint8_t loads;
    uint8_t stores;
    uint8_t rowStores;
    uint8_t rank;
    uint8_t keptAxes;  // in a reduction, the axes in front that are not reduced
    uint8_t buffers;  // of each queue; with 2, one tile moves while another is computed
    uint8_t inputBuffers;
    uint8_t stagingBuffers;
    bool foldsColumns;  // a reduction runs down a tile's columns, and not along its rows
    bool foldsTiles;  // or it has a total for each element of a tile
    bool foldsInLittleRoom;  // by the chip's own calls, along rows: it needs no table and a quarter of a spare tile
    Put put;
    bool usesThreads;  // for a scatter
    bool waits;  // for every core to finish the jobs before it
};
