"""A step on registers (mask, two loads, Add, store) against a tensor call of 256 B."""

import tempfile
from pathlib import Path

import numpy as np
from kernels import variant
from timing import best_times

import opsmith

TILE = 2048
LANES = 64
PASSES = 10_000
STEPS = PASSES * TILE // LANES

TENSOR_CALLS = (
    f"for (uint32_t at = 0; at < count; at += {LANES}) Add(y[at], x[at], bias[at], {LANES});"
)
REGISTER_STEPS = f"""__VEC_SCOPE__ {{
    auto *to = (__ubuf__ float*)y.GetPhyAddr(), *left = (__ubuf__ float*)x.GetPhyAddr();
    auto* right = (__ubuf__ float*)bias.GetPhyAddr();
    Reg::RegTensor<float> a, b, sum;
    uint32_t remaining = count;
    for (uint16_t at = 0; at < count; at += {LANES}) {{
        Reg::MaskReg mask = Reg::UpdateMask<float>(remaining);
        Reg::LoadAlign(a, left + at);
        Reg::LoadAlign(b, right + at);
        Reg::Add(sum, a, b, mask);
        Reg::StoreAlign(to + at, sum, mask);
    }}
}}"""


def main() -> None:
    device = opsmith.Device("ascend950")
    x, y = np.random.default_rng(0).random((2, TILE), np.float32)
    with tempfile.TemporaryDirectory() as scratch:
        # The launch of one pass is what everything but the loop costs.
        projects = [
            variant(
                Path(scratch), f"for (int pass = 0; pass < {passes}; ++pass) {{ {lines} }}", TILE
            )
            for lines, passes in (
                (REGISTER_STEPS, PASSES + 1),
                (TENSOR_CALLS, PASSES + 1),
                (TENSOR_CALLS, 1),
            )
        ]
        for project in projects:
            assert np.array_equal(device.launch(project, x, y), x + y)
        *loops, empty = best_times(*(lambda it=it: device.launch(it, x, y) for it in projects))
    step, call = ((seconds - empty) / STEPS * 1e9 for seconds in loops)
    print(f"register step: {step:.0f} ns, {step / call:.1f} x a 256 B tensor Add ({call:.0f} ns)")


if __name__ == "__main__":
    main()
