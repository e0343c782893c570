// The positions that a kernel names, and the memory that each is in.
#pragma once
#include "opsmith/abi/core.h"

namespace AscendC {

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    MAX
};
using QuePosition = TPosition;
}  // namespace AscendC

namespace opsmith {
using AscendC::TPosition;

constexpr Space spaceAt(TPosition position)
{
    switch (position) {
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1:
        case TPosition::TSCM: return Space::L1;
        case TPosition::A2: return Space::L0A;
        case TPosition::B2: return Space::L0B;
        case TPosition::CO1: return Space::L0C;
        case TPosition::C2: return Space::BIAS;
        case TPosition::C2PIPE2GM: return Space::FIXPIPE;
        default: return Space::UB;
    }
}
}  // namespace opsmith
