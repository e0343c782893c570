"""A small call through a generated project, against starting Python, in processor time."""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import torch
from timing import best_times, processor_time

import opsmith

ROOT = Path(__file__).parents[1]


def main() -> None:
    ops = opsmith.load(ROOT / "examples/llm")
    device = opsmith.Device("ascend950", ops)
    with tempfile.TemporaryDirectory() as folder:
        project, empty = Path(folder, "project"), Path(folder, "venv")
        opsmith.generate(ops["GatedSilu"], project)
        gated_silu = opsmith.torch.register("GatedSilu", device, project)
        venv.create(empty, symlinks=True)  # an editable install slows Python's start
        calls = {
            "Device.launch": lambda: device.launch(project, torch.randn(4, 256)),
            "torch.ops": lambda: gated_silu(torch.randn(4, 256)),
        }
        peers = [
            lambda python=python: subprocess.run([python, "-c", "pass"], check=True)
            for python in (sys.executable, empty / "bin/python")
        ]
        *times, here, bare = best_times(
            *calls.values(), *peers, rounds=30, calls=4, clock=processor_time
        )
    print(f"python -c pass: {here * 1e3:.1f} ms here, {bare * 1e3:.1f} ms in an empty environment")
    for title, seconds in zip(calls, times, strict=True):
        print(
            f"{title}, GatedSilu of [4, 256]: {seconds * 1e3:.1f} ms, {seconds / here:.2f} and "
            f"{seconds / bare:.2f} times those (target: at most 1)"
        )


if __name__ == "__main__":
    main()
