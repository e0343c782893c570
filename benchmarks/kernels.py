"""The kernel machine with every check on, against release 1 and against numpy.add."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_times

ROOT = Path(__file__).parents[1]
RELEASE = "c790d1e"
COMPUTE = "Muls(y, x, alpha, count);\n        Add(y, y, bias, count);"
ADD = "Add(y, x, bias, count);"
SCALAR_ADD = "for (uint32_t i = 0; i < count; ++i) y.SetValue(i, x.GetValue(i) + bias.GetValue(i));"
CALLS = {
    "float16 Add": "Add(as<half>(y), as<half>(x), as<half>(bias), 128);",
    "bfloat16 Add": "Add(as<bfloat16_t>(y), as<bfloat16_t>(x), as<bfloat16_t>(bias), 128);",
    "Cast, float32 to float16": "Cast(as<half>(y), x, RoundMode::CAST_RINT, 64);",
    "Cast, float32 to bfloat16": "Cast(as<bfloat16_t>(y), x, RoundMode::CAST_RINT, 64);",
    "Cast, float16 to float32": "Cast(y, as<half>(x), RoundMode::CAST_NONE, 64);",
    "Cast, float32 to int32": "Cast(as<int32_t>(y), x, RoundMode::CAST_FLOOR, 64);",
}


class Launcher:
    """A process that launches kernels with the opsmith in `tree`."""

    def __init__(self, tree: Path, scratch: Path) -> None:
        cache = tempfile.mkdtemp(dir=scratch)
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("launcher.py")],
            env=os.environ | {"PYTHONPATH": str(tree), "OPSMITH_CACHE": cache},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def launch(self, project: Path, elements: int) -> None:
        print(json.dumps([str(project), elements]), file=self.process.stdin, flush=True)
        if not self.process.stdout.readline():
            sys.exit("the launch failed")


def variant(scratch: Path, compute: str, tile: int) -> Path:
    """The example project with another Compute and tile size."""
    project = Path(tempfile.mkdtemp(dir=scratch))
    shutil.copytree(ROOT / "examples" / "scale_add", project, dirs_exist_ok=True)
    edit(project / "op_kernel/scale_add.cpp", COMPUTE, compute)
    edit(project / "op_host/scale_add.cpp", "TILE = 2048", f"TILE = {tile}")
    return project


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def repeated(scratch: Path, call: str, times: int) -> Path:
    """A kernel that makes one call again and again. `as<T>(x)` is x's buffer as another dtype."""
    views = re.findall(r"as<(\w+)>\((\w+)\)", call)
    declared = "".join(f"auto {name}2 = {name}.ReinterpretCast<{to}>(); " for to, name in views)
    body = re.sub(r"as<\w+>\((\w+)\)", r"\g<1>2", call)
    loop = f"{declared}for (int i = 0; i < {times}; ++i) {{ {body} }}"
    return variant(scratch, f"{loop} PipeBarrier<PIPE_V>(); {ADD}", 64)


def seconds_per_call(launcher: Launcher, scratch: Path, call: str, times: int) -> float:
    projects = repeated(scratch, call, times), repeated(scratch, call, 0)
    busy, idle = best_times(*(partial(launcher.launch, it, 64) for it in projects))
    return (busy - idle) / times


def single_calls(ours: Launcher, released: Launcher, scratch: Path) -> None:
    now = seconds_per_call(ours, scratch, ADD, 2_000_000)
    before = seconds_per_call(released, scratch, ADD, 100_000)
    print(f"one 256 B float32 Add: {now * 1e9:.0f} ns, {before / now:.1f} x as fast as {RELEASE}")
    for title, call in CALLS.items():
        ratio = seconds_per_call(ours, scratch, call, 2_000_000) / now
        print(f"one 256 B {title}: {ratio:.1f} x as long as float32's Add")


def whole_kernels(ours: Launcher, released: Launcher, scratch: Path) -> None:
    cases = [
        ("in tiles of 64", ADD, 64, 22),
        ("in tiles of 512", ADD, 512, 24),
        ("in tiles of 8,192", ADD, 8192, 24),
        ("by GetValue and SetValue", SCALAR_ADD, 2048, 20),
    ]
    for title, compute, tile, power in cases:
        project, x = variant(scratch, compute, tile), np.ones((2, 1 << power), np.float32)
        runs = [partial(it.launch, project, 1 << power) for it in (ours, released)]
        now, before, peer = best_times(*runs, partial(np.add, *x))
        print(
            f"Add of 2^{power} {title}: {now * 1e3:.0f} ms, {before / now:.1f} x as fast as "
            f"{RELEASE}, {now / peer:.1f} x as long as numpy.add"
        )


def builds(ours: Launcher, released: Launcher, scratch: Path) -> None:
    project, edits = variant(scratch, f"{ADD} int edit = 0;", 2048), itertools.count(1)
    start = time.perf_counter()
    ours.launch(project, 4096)
    print(f"first launch, which builds the runtime: {time.perf_counter() - start:.1f} s")

    def edit_and_launch(launcher: Launcher) -> None:
        edit(project / "op_kernel/scale_add.cpp", "int edit = ", f"int edit = {next(edits)} + ")
        launcher.launch(project, 4096)

    now, before = best_times(*(partial(edit_and_launch, it) for it in (ours, released)))
    print(f"build and launch after an edit: {now:.2f} s, {before / now:.1f} x as fast as {RELEASE}")


def memory_in_use() -> int:
    """By the whole machine, since two processes and a file that they share all count."""
    found = re.findall(r"^(?:AnonPages|Shmem):\s*(\d+)", Path("/proc/meminfo").read_text(), re.M)
    return 1024 * sum(map(int, found))


def memory(ours: Launcher, scratch: Path) -> None:
    project = variant(scratch, ADD, 2048)
    for elements in (1 << 23, 10 << 23):
        ours.launch(project, 64)
        idle = peak = memory_in_use()
        launch = threading.Thread(target=ours.launch, args=(project, elements))
        launch.start()
        while launch.is_alive():
            peak = max(peak, memory_in_use())
        tensors = 3 * 4 * elements
        print(f"memory for {tensors >> 20} MiB of tensors: {(peak - idle) / tensors:.2f} x that")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run(["git", "archive", RELEASE, "-o", scratch / "old.tar"], cwd=ROOT, check=True)
        shutil.unpack_archive(scratch / "old.tar", scratch / "old")
        ours, released = Launcher(ROOT, scratch), Launcher(scratch / "old", scratch)
        builds(ours, released, scratch)
        single_calls(ours, released, scratch)
        whole_kernels(ours, released, scratch)
        memory(ours, scratch)


if __name__ == "__main__":
    main()
