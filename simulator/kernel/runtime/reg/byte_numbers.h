// A number for each byte of the unified buffer. Most accesses are of whole blocks, which share one.
#pragma once
#include <stdlib.h>

#include "machine/memory.h"

namespace opsmith::reg {

class ByteNumbers {
public:
    bool isOpen() const { return ofBlock; }
    // Makes every number 0.
    void open()
    {
        free(ofBlock);
        const int64_t blocks = mappedBytes() / BLOCK_BYTES;
        ofBlock = static_cast<uint32_t*>(calloc(blocks + mappedBytes(), sizeof(uint32_t)));
        if (!ofBlock) outOfMemory();
        ofByte = ofBlock + blocks;
    }

    // Numbers only grow, and stay below 2^31.
    void set(uint64_t start, uint64_t end, uint32_t number)
    {
        const uint64_t first = (start + BLOCK_BYTES - 1) / BLOCK_BYTES, last = end / BLOCK_BYTES;
        if (first > last) return setPart(start, end, number);
        if (start % BLOCK_BYTES) setPart(start, first * BLOCK_BYTES, number);
        if (end % BLOCK_BYTES) setPart(last * BLOCK_BYTES, end, number);
        if (last - first == REGISTER_BLOCKS) {
            std::fill_n(ofBlock + first, REGISTER_BLOCKS, number << 1);
        } else {
            std::fill(ofBlock + first, ofBlock + last, number << 1);
        }
    }

    uint32_t at(uint64_t byte) const
    {
        const uint32_t entry = ofBlock[byte / BLOCK_BYTES];
        return entry & IS_SPLIT ? ofByte[byte] : entry >> 1;
    }

    // The greatest in the blocks that these bytes touch.
    uint32_t greatestNear(uint64_t start, uint64_t end) const
    {
        uint32_t greatest = 0;
        for (uint64_t block = start / BLOCK_BYTES; block * BLOCK_BYTES < end; ++block)
            greatest = std::max(greatest, ofBlock[block]);
        return greatest >> 1;
    }

private:
    static constexpr uint32_t IS_SPLIT = 1, REGISTER_BLOCKS = 8;

    void setPart(uint64_t start, uint64_t end, uint32_t number)
    {
        uint32_t& entry = ofBlock[start / BLOCK_BYTES];
        if (!(entry & IS_SPLIT)) std::fill_n(ofByte + start / BLOCK_BYTES * BLOCK_BYTES, BLOCK_BYTES, entry >> 1);
        std::fill(ofByte + start, ofByte + end, number);
        entry = number << 1 | IS_SPLIT;
    }

    uint32_t* ofBlock = nullptr;  // twice its greatest number, plus IS_SPLIT if its bytes differ
    uint32_t* ofByte;
};

}  // namespace opsmith::reg
