"""Totals and outputs that only some calls need, and text that only some builds need."""

import dataclasses
import itertools
import re
import subprocess

import numpy as np
import pytest

import opsmith
from support.codegen import needs_compiler
from support.lowering import declare, lowered, problems, whole

pytestmark = needs_compiler

_LARGEST = "max(x, axis=-1, keepdims=True)"
_SCALED = "(x * w if present(w) else x)"
_FORMULAS = [
    f"x - {_LARGEST} if flag else x + 1",
    f"{_SCALED} - sum({_SCALED}, axis=-1, keepdims=True) if n > 0 else zeros([1], float32)",
    f"sum({_SCALED}, axis=-1) if n > 1 else zeros([1], float32)",
    "x * sum(x * w, axis=-1, keepdims=True) if present(w) and flag else x * 2",
    f"x - min(x - {_LARGEST} if flag else x, axis=-1, keepdims=True)",
    "x - sum(x, axis=0, keepdims=True)",
    "x * sum(x, axis=0, keepdims=True) if n > 0 else zeros([1], float32)",
    f"{_LARGEST} if flag else sum(x, axis=0, keepdims=True)",
    "min(w, axis=-1, keepdims=True) if present(w) else max(x, axis=-1, keepdims=True) * 2",
    f"x + ({_LARGEST} if n > 1 else 3) * (max(w, axis=-1, keepdims=True) if present(w) else 1)",
]


@pytest.mark.parametrize("chip", ["ascend950", "ascend910b"])
def test_a_stage_skips_the_totals_and_outputs_that_a_call_does_not_need(tmp_path, chip):
    inputs, attrs = {"x": "float32", "w?": "float32"}, "{flag: bool, n: int}"
    op, ops = declare(tmp_path, inputs, [("float32", it) for it in _FORMULAS], [chip], attrs)
    assert not opsmith.generate(op, tmp_path / "project").notes
    device, random = opsmith.Device(chip, ops), np.random.default_rng(0)
    shapes = [((9, 70), None), ((9, 70), (70,)), ((5, 1), (2, 1, 33)), ((1, 70001), (1,))]
    for (x, w), (flag, n) in itertools.product(shapes, [(True, 2), (False, 1), (False, 0)]):
        tensors = whole("float32", x, random), w and whole("float32", w, random)
        found = problems(device, tmp_path / "project", op, tensors, {"flag": flag, "n": n})
        assert found == [], (x, w, flag, n)


_ROWS = """
op: Rows
inputs: [x, {name: bias, kind: optional}]
outputs: [y]
signatures:
  - {x: [float16, float32], bias: [float16, float32, int32], y: [float16, bfloat16]}
compute: |
  wide = widen(x) + float32(bias) if present(bias) else widen(x)
  y = cast(wide - max(widen(x), axis=-1, keepdims=True), y.dtype)
chips: [ascend950, ascend910b]
"""


def test_a_function_is_printed_once_and_each_build_gets_its_own(tmp_path):
    (tmp_path / "rows.yaml").write_text(_ROWS)
    ops = opsmith.load(tmp_path / "rows.yaml")
    text = lowered(ops["Rows"], ops).kernel.kernel.code
    functions = re.findall(r"^__aicore__ inline void Make.*?^}", text, re.MULTILINE | re.DOTALL)
    assert len(functions) <= 4  # it reads only x, on two chips

    def built(**dtypes):
        codes = {"DT_FLOAT": 0, "DT_FLOAT16": 1, "DT_INT32": 3, "DT_BF16": 27, "__NPU_ARCH__": 2201}
        macros = codes | {f"ORIG_DTYPE_{port}": dtype for port, dtype in dtypes.items()}
        command = ["g++", "-E", "-P", "-xc++", "-", *(f"-D{k}={v}" for k, v in macros.items())]
        return subprocess.run(
            command, input=text, text=True, capture_output=True, check=True
        ).stdout

    ports = {"X": "DT_FLOAT", "Y": "DT_BF16"}
    texts = [built(**ports, BIAS=it) for it in ("DT_FLOAT16", "DT_FLOAT", "DT_INT32")]
    assert len(set(texts)) == 3
    assert "<int32_t>" in texts[2]
    assert built(**ports) == texts[0]  # the first row, which is the one that the tiling finds
    assert all(it.count("void ComputeY(") == 1 for it in texts)


def test_rows_that_differ_in_a_few_lines_share_the_rest():
    op = opsmith.load()["DequantSwigluQuant"]
    chip = op.chip("ascend950")
    rows = tuple(it for it in chip.signatures if it[0].dtype.name == "int32")[:10]

    def lines(signatures):
        own = dataclasses.replace(op, chips=(dataclasses.replace(chip, signatures=signatures),))
        return lowered(own, opsmith.load()).kernel.kernel.code.count("\n")

    assert lines(rows) < 3 * lines(rows[:1])
