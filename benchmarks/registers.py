"""A step on registers and a thread of a SIMT gather, each against a tensor call of 256 B."""

import resource
import tempfile
from pathlib import Path

import numpy as np
from kernels import variant

import opsmith

TILE = 2048
LANES = 64
PASSES = 20_000
GATHERED = 1 << 22
ROUNDS = 3

TENSOR_CALLS = (
    f"for (uint32_t at = 0; at < count; at += {LANES}) Add(y[at], x[at], bias[at], {LANES});"
)
REGISTER_STEPS = f"""__VEC_SCOPE__ {{
    auto *to = (__ubuf__ float*)y.GetPhyAddr(), *left = (__ubuf__ float*)x.GetPhyAddr();
    auto* right = (__ubuf__ float*)bias.GetPhyAddr();
    Reg::RegTensor<float> a, b, sum;
    Reg::MaskReg mask;
    uint32_t remaining = count;
    for (uint16_t at = 0; at < count; at += {LANES}) {{
        mask = Reg::UpdateMask<float>(remaining);
        Reg::LoadAlign(a, left + at);
        Reg::LoadAlign(b, right + at);
        Reg::Add(sum, a, b, mask);
        Reg::StoreAlign(to + at, sum, mask);
    }}
}}"""
# y = x[bias], with one thread for each element.
GATHER = f"""
#include "kernel_operator.h"

__simt_vf__ LAUNCH_BOUND({TILE}) void Take(__gm__ float* x, __gm__ float* at, __gm__ float* y)
{{
    y[threadIdx.x] = x[int(at[threadIdx.x])];
}}

extern "C" __global__ __aicore__ void scale_add(GM_ADDR x, GM_ADDR at, GM_ADDR y, GM_ADDR, GM_ADDR)
{{
    const int step = {TILE} * AscendC::GetBlockNum();
    for (int first = {TILE} * AscendC::GetBlockIdx(); first < ELEMENTS; first += step) {{
        asc_vf_call<Take>(dim3({TILE}), (float*)x, (float*)at + first, (float*)y + first);
    }}
}}
"""


def child_seconds(device: opsmith.Device, project: Path, *inputs: np.ndarray) -> float:
    """The least processor time that a launch's own processes take, once they are built."""
    device.launch(project, *inputs)
    times = []
    for _ in range(ROUNDS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        device.launch(project, *inputs)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def step_seconds(device: opsmith.Device, folder: Path, lines: str) -> float:
    x, y = np.random.default_rng(0).random((2, TILE), np.float32)
    project = variant(folder, f"for (int pass = 0; pass < {PASSES}; ++pass) {{ {lines} }}", TILE)
    assert np.array_equal(device.launch(project, x, y), x + y)
    return child_seconds(device, project, x, y) / (PASSES * TILE // LANES)


def thread_seconds(device: opsmith.Device, folder: Path) -> float:
    """The indices are random within each tile, so that this times the checks and not the caches."""
    random = np.random.default_rng(0)
    x = random.random(GATHERED, np.float32)
    indices = np.arange(GATHERED) // TILE * TILE + random.integers(0, TILE, GATHERED)
    project = variant(folder, "", TILE)
    (project / "op_kernel/scale_add.cpp").write_text(GATHER.replace("ELEMENTS", str(GATHERED)))
    inputs = x, indices.astype(np.float32)
    assert np.array_equal(device.launch(project, *inputs), x[indices])
    return child_seconds(device, project, *inputs) / GATHERED


def loop_cost(folder: Path, name: str, *shapes: tuple[int, ...]) -> float:
    """A generated kernel's register loops, against its calls on tensors on ascend910b."""
    ops, random = opsmith.load(Path(__file__).parents[1] / "examples/llm"), np.random.default_rng(0)
    opsmith.generate(ops[name], folder / name, ops=ops)
    inputs = [random.random(shape, np.float32).astype(np.float16) for shape in shapes]
    devices = (opsmith.Device(chip, ops) for chip in ("ascend950", "ascend910b"))
    loops, calls = (child_seconds(device, folder / name, *inputs) for device in devices)
    return loops / calls


def main() -> None:
    device = opsmith.Device("ascend950")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        call = step_seconds(device, folder, TENSOR_CALLS)
        print(f"tensor Add of 256 B: {call * 1e9:.0f} ns")
        for title, seconds in (
            (
                "register step (mask, two loads, Add, store)",
                step_seconds(device, folder, REGISTER_STEPS),
            ),
            ("thread of a gather", thread_seconds(device, folder)),
        ):
            print(f"{title}: {seconds * 1e9:.0f} ns, {seconds / call:.1f} x the tensor call")
        ratio = loop_cost(folder, "RmsNorm", (512, 7168), (7168,))
        print(f"generated RmsNorm in register loops: {ratio:.1f} x its tensor calls")


if __name__ == "__main__":
    main()
