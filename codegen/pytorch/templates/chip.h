// What tiling needs to know of a chip.
#pragma once

#include <cstdint>

namespace direct {

enum class Memory { L0_A, L0_B, L0_C, L1, L2, UB, COUNT };

struct Chip {
    uint32_t arch;
    uint32_t cubeCores;
    uint32_t vectorCores;
    uint64_t bytes[static_cast<int>(Memory::COUNT)];
};

// The one that this process runs on.
Chip CurrentChip();

}  // namespace direct
