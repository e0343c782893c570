"""A checked float16 product of 1024 cubed, against numpy's float32 matmul on one thread."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

import resource
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from kernels import ROOT, edit

import opsmith

SIZE = 1024
ROUNDS = 7


def with_basic_calls(folder: Path) -> Path:
    """The example project with the example program's kernel, in tiles of 128 by 256 by 64."""
    project = Path(shutil.copytree(ROOT / "examples/product", folder / "product"))
    kernel, program = project / "op_kernel/product.cpp", ROOT / "examples/programs/matmul.asc"
    text = program.read_text()
    kernel.write_text(text[text.index('#include "kernel_') : text.index("template <typename T>")])
    edit(kernel, "M = 256, N = 256, K = 512", f"M = {SIZE}, N = {SIZE}, K = {SIZE}")
    edit(kernel, "ROWS = 64, COLUMNS = 128, DEPTH = 128", "ROWS = 128, COLUMNS = 256, DEPTH = 64")
    edit(kernel, "GM_ADDR cAt)", "GM_ADDR cAt, GM_ADDR workspace, GM_ADDR tiling)")
    edit(project / "op_host/product.cpp", "tiling->usedCoreNum", str(SIZE // 128 * SIZE // 256))
    return project


def processor_seconds(run: Callable[[], object]) -> float:
    """Of this process and of those that it starts."""

    def spent() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(it.ru_utime + it.ru_stime for it in usages)

    start = spent()
    run()
    return spent() - start


def main() -> None:
    a, b = np.random.default_rng(0).normal(size=(2, SIZE, SIZE)).astype(np.float16)
    peer = partial(np.matmul, a.astype(np.float32), b.astype(np.float32))
    with tempfile.TemporaryDirectory() as scratch:
        projects = {
            "the Matmul object": ROOT / "examples/product",
            "LoadData, Mmad and Fixpipe": with_basic_calls(Path(scratch)),
        }
        for chip in ("ascend910b", "ascend950"):
            for title, project in projects.items():
                launch = partial(opsmith.Device(chip).launch, project, a, b)
                np.testing.assert_allclose(launch(), peer(), rtol=1e-3, atol=1e-3)
                rounds = [
                    (processor_seconds(launch), processor_seconds(peer)) for _ in range(ROUNDS)
                ]
                ours, numpys = np.min(rounds, axis=0)
                print(f"{chip}, {title}: {ours * 1e3:.0f} ms, {ours / numpys:.1f} x numpy.matmul")


if __name__ == "__main__":
    main()
