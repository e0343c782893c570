"""Large casts and elementwise chains on one core and on two. It needs Linux and two idle cores.

Run: python benchmarks/threads.py
"""

import os
import statistics
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from operators import CHAIN
from timing import best_times

import opsmith

ELEMENTS = 1 << 24
CASTS = [
    ("float32", "float16"),
    ("float32", "bfloat16"),
    ("float32", "float8_e4m3fn"),
    ("float32", "int8"),
    ("float32", "int32"),
    ("float16", "float32"),
    ("bfloat16", "float32"),
    ("float8_e4m3fn", "float32"),
    ("int32", "float32"),
    ("int32", "int64"),
]


def cases(device):
    a, b = np.random.default_rng(0).standard_normal((2, ELEMENTS), np.float32)
    for source, target in CASTS:
        x = opsmith.convert(a * 20, source)
        yield f"Cast {source} to {target}", partial(device.run, "Cast", x, dst_type=target)
    yield "Chain float32", partial(device.run, "Chain", a, b)
    for dtype in ("float32", "float16"):
        x1, x2 = opsmith.convert(a, dtype), opsmith.convert(b, dtype)
        yield f"Add {dtype}", partial(device.run, "Add", x1, x2)
        for op in ("Tanh", "Sigmoid", "Gelu"):
            yield f"{op} {dtype}", partial(device.run, op, x1)


def on_cores(cores, run):
    os.sched_setaffinity(0, cores)
    return run()


def traced(run):
    """A run's bits, and the MiB that it held beside them."""
    tracemalloc.start()
    bits = run().bits
    extra = tracemalloc.get_traced_memory()[1] - bits.nbytes
    tracemalloc.stop()
    return bits, extra / 2**20


def main():
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise SystemExit("this benchmark needs two cores")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.yaml")
        path.write_text(CHAIN)
        device = opsmith.Device("ascend950", opsmith.load(path))
    print(f"{'2^24 elements':<32}{'1 core, ms':>12}{'2 cores':>9}{'gain':>6}  MiB held")
    gains = []
    for label, run in cases(device):
        runs = partial(on_cores, cores[:1], run), partial(on_cores, cores, run)
        one, two = best_times(*runs)
        (bits, held), (threaded_bits, threaded_held) = map(traced, runs)
        assert np.array_equal(bits, threaded_bits), f"{label} gives other bits on two cores"
        gains.append(one / two)
        print(
            f"{label:<32}{one * 1e3:>12.1f}{two * 1e3:>9.1f}{one / two:>6.2f}"
            f"  {held:.1f} and {threaded_held:.1f}"
        )
    print(f"Same bits. Gain {statistics.geometric_mean(gains):.2f}, and {min(gains):.2f} at least")


if __name__ == "__main__":
    main()
