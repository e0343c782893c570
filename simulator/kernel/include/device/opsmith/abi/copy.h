// Copies between global memory and a core's own.
#pragma once
#include "opsmith/abi/core.h"

namespace opsmith {

// `count` rows of `bytes`, each pitch being from the start of one row to the start of the next.
struct Rows {
    const char* name;
    DType type;
    int64_t count;
    int64_t bytes;
    int64_t toPitch = 0;
    int64_t fromPitch = 0;
    int64_t droppedBytes = 0;  // by rounding a count down to whole blocks
};

// What DataCopyPad puts on the left of each row, and on its right up to a whole block.
struct Padding {
    enum Filler : uint8_t { NONE, JUNK, VALUE, FIRST_ELEMENT };
    Filler filler = NONE;
    int32_t leftBytes = 0;
    int32_t rightBytes = 0;
    uint64_t value = 0;
    bool isCompact = false;  // the rows lie side by side, and only the last is padded
};

void copyRows(const View& to, const uint8_t* from, const Rows& rows, Site site, const Padding& padding = {});
void copyRows(uint8_t* to, const View& from, const Rows& rows, Site site);
void copyRows(const View& to, const View& from, const Rows& rows, Site site);
// From L1 to the unified buffer of one of the block's vector cores.
void copyRowsToVectorCore(int subBlock, const View& to, const View& from, const Rows& rows, Site site);
// It holds for the whole tensor that the address lies in, and changes only the estimated time.
void hintL2(const uint8_t* address, bool bypasses, bool forLoads, bool forStores);
void fillGlobal(uint8_t* to, int64_t count, uint64_t value, int bytes, Site site);

}  // namespace opsmith
