"""Declarations and small tools for the generator's tests."""

import shutil
import subprocess
from pathlib import Path

import pytest

from opsmith.registry.declaration.declare import parse_operators

MOCK_CANN = Path(__file__).with_name("mock_cann")

SCALE_SHIFT = """
op: ScaleShift
inputs:
  - {name: x, dtype: [float16, float32, bfloat16]}
  - {name: bias, dtype: [float16, float32, bfloat16], kind: optional}
outputs:
  - {name: y, dtype: [float16, float32, bfloat16]}
attrs:
  alpha: {type: float, default: 1e-3}
compute: |
  scaled = cast(x, float32) * alpha
  y = cast(scaled + cast(bias, float32) if present(bias) else scaled, y.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend310p: {only: {x: [float16, float32]}}
"""

# With no compute:, so that the kernel and the shapes are the user's.
BARE = """
op: Bare
inputs: [{name: x, dtype: [float32, int32]}]
outputs: [{name: y, dtype: x}]
attrs:
  step: {type: int, default: 1}
chips: [ascend910b, ascend950]
"""

needs_compiler = pytest.mark.skipif(shutil.which("g++") is None, reason="g++ is not installed")


def declare(text):
    (op,) = parse_operators(text, "test.yaml")
    return op


def snapshot(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def build(source, program):
    """Compiles against the mock CANN headers, with warnings as errors."""
    command = ["g++", "-std=c++11", "-Wall", "-Wextra", "-Werror", f"-I{MOCK_CANN}"]
    done = subprocess.run([*command, source, "-o", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return program


def output_of(program, text=""):
    return subprocess.run([program], input=text, capture_output=True, text=True, check=True).stdout
