"""Kernel simulation: a large Add against numpy.add, a scalar loop, and a first build."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import best_times

import opsmith

EXAMPLE = Path(__file__).parents[1] / "examples" / "scale_add"
ELEMENTS = 1 << 24
SCALAR_ELEMENTS = 1 << 20
COMPUTE = "Muls(y, x, alpha, count);\n        Add(y, y, bias, count);"
ADD = "Add(y, x, bias, count);"
SCALAR_ADD = "for (uint32_t i = 0; i < count; ++i) y.SetValue(i, x.GetValue(i) + bias.GetValue(i));"


def variant(folder: Path, compute: str, tile: int) -> Path:
    """The example project with another Compute and tile size."""
    project = Path(shutil.copytree(EXAMPLE, tempfile.mkdtemp(dir=folder), dirs_exist_ok=True))
    edits = {
        "op_kernel/scale_add.cpp": (COMPUTE, compute),
        "op_host/scale_add.cpp": ("TILE = 2048", f"TILE = {tile}"),
    }
    for name, (old, new) in edits.items():
        text = (project / name).read_text()
        assert old in text
        (project / name).write_text(text.replace(old, new))
    return project


def against_numpy(title: str, project: Path, elements: int) -> None:
    device = opsmith.Device("ascend910b")
    x, y = np.random.default_rng(0).random((2, elements), np.float32)
    assert np.array_equal(device.launch(project, x, y), x + y)
    ours, peer = best_times(lambda: device.launch(project, x, y), lambda: np.add(x, y))
    print(f"{title}: {ours * 1e3:.0f} ms, {ours / peer:.1f} x numpy.add ({peer * 1e3:.1f} ms)")


def first_build(folder: Path) -> None:
    """In a new process with an empty cache, so that the simulator's own runtime is built too."""
    script = (
        "import sys, time, numpy, opsmith; x = numpy.ones(4096, 'f'); "
        "device = opsmith.Device('ascend910b'); start = time.perf_counter(); "
        "device.launch(sys.argv[1], x, x); print(time.perf_counter() - start)"
    )
    seconds, peers = [], []
    for _ in range(3):
        environment = os.environ | {"OPSMITH_CACHE": tempfile.mkdtemp(dir=folder)}
        command = [sys.executable, "-c", script, str(EXAMPLE)]
        seconds.append(float(subprocess.check_output(command, env=environment)))
        start = time.perf_counter()
        peer = ["g++", "-xc++", "-", "-o", str(folder / "peer")]
        subprocess.run(peer, input=b"#include <iostream>\nint main() {}", check=True)
        peers.append(time.perf_counter() - start)
    ours, ratio = min(seconds), min(seconds) / min(peers)
    print(f"first build and launch: {ours:.2f} s, {ratio:.1f} x building an empty iostream program")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for tile in (8192, 2048, 512):
            title = f"float32 Add of 2^24 in tiles of {tile}"
            against_numpy(title, variant(folder, ADD, tile), ELEMENTS)
        title = "float32 Add of 2^20 by GetValue and SetValue"
        against_numpy(title, variant(folder, SCALAR_ADD, 2048), SCALAR_ELEMENTS)
        first_build(folder)


if __name__ == "__main__":
    main()
