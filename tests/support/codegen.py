"""Declarations and small tools for the generator's tests."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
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


def inference(folder):
    """Runs calls through the generated C++. A call is (op, inputs, attributes, output counts)."""
    sources = sorted([*folder.rglob("*_infershape.cpp"), *folder.rglob("*_graph_infer.cpp")])
    texts = [source.read_text() for source in sources]
    includes = {line for text in texts for line in text.splitlines() if line.startswith("#include")}
    bodies = [f'namespace file{at} {{\n#include "{it}"\n}}' for at, it in enumerate(sources)]
    main = folder / "main.cpp"
    main.write_text("\n".join([*sorted(includes), *bodies, '#include "infer_main.h"']))
    program = build(main, folder / "infer")

    def run(calls):
        lines = output_of(program, "\n".join(" ".join(map(str, _encoded(*it))) for it in calls))
        return [json.loads(line) for line in lines.splitlines()]

    return run


def _encoded(op, inputs, attrs, counts):
    def listed(numbers):
        return [len(numbers), *map(int, numbers)]

    words = [op.name, len(inputs)]
    for port in inputs:
        words.append(len(port))
        for shape, code, values in port:
            words += [*listed(shape), code, *listed(values)]
    words.append(len(attrs))
    for value in attrs.values():
        value = np.float32(value).view(np.uint32) if isinstance(value, float) else value
        words += listed(value if isinstance(value, list) else [value])
    return words + listed(counts)
