"""What an estimate of time adds to a launch, and how long it takes without the arithmetic."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from kernels import ADD, ROOT, SCALAR_ADD, repeated, variant
from registers import REGISTER_STEPS
from timing import best_times, processor_time

import opsmith
from opsmith.simulator.kernel.launch import launch
from opsmith.simulator.kernel.options import KernelOptions

SIDE = 8192


def added_time(scratch: Path) -> None:
    """The peer is the same chip with no costs, which builds no graph and plays none."""
    for family in ("ascend910b", "ascend950"):
        (scratch / f"{family}.yaml").write_text(f"chip: {family}\nlike: {family}\ncosts: null\n")
    untimed = opsmith.load(*scratch.glob("*.yaml"))
    cases = [
        ("one small tile", "ascend910b", variant(scratch, ADD, 64), 6),
        ("a million calls of 256 B", "ascend910b", repeated(scratch, ADD, 1_000_000), 6),
        ("2^22 elements in tiles of 64", "ascend910b", variant(scratch, ADD, 64), 22),
        ("2^22 elements in tiles of 2,048", "ascend910b", variant(scratch, ADD, 2048), 22),
        ("2^20 elements as scalars", "ascend910b", variant(scratch, SCALAR_ADD, 2048), 20),
        ("2^22 elements in registers", "ascend950", variant(scratch, REGISTER_STEPS, 2048), 22),
    ]
    for title, chip, project, power in cases:
        x = np.ones(1 << power, np.float32)
        devices = opsmith.Device(chip), opsmith.Device(chip, untimed)
        runs = [partial(it.launch, project, x, x, alpha=1.0) for it in devices]
        timed, plain = best_times(*runs, rounds=40, clock=processor_time)
        print(f"{title}: {timed * 1e3:.0f} ms, {timed / plain:.2f} x as long as with no estimate")


def large_product() -> None:
    ops, a = opsmith.load(), np.zeros((SIDE, SIDE), np.float16)
    project, options = ROOT / "examples/product", KernelOptions(time_only=True)
    run = partial(launch, ops.chip("ascend910b"), ops, project, [a, a], {}, options=options)
    part = np.ones((SIDE // 8, SIDE), np.float32)
    timed, peer = best_times(run, lambda: part @ part.T, rounds=1, clock=processor_time)
    print(
        f"a product of {SIDE} cubed, timed only: {timed:.1f} s, {timed / peer / 64:.2f} x numpy's"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        added_time(Path(folder))
    large_product()
