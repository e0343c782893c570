"""Attributes that default to None mean the same to `run`, inference, the kernel and the golden."""

import runpy

import numpy as np
import pytest

import opsmith

DECLARATION = """
op: Bounded
inputs: [{name: x, dtype: [float32, float32]}]
outputs: [{name: y, dtype: [float32, float16]}]
attrs:
  low: {type: float, default: null}
  high: {type: int, default: None}
  scale: {type: float, default: ~}
  mode: {type: str, default: null, choices: [negate, square]}
  steps: {type: list_int, default: null}
  dtype: {type: dtype, default: null, of: y}
require:
  - scale > 0
compute: |
  stepped = x + steps[0]
  inside = clip(x if steps is None else stepped, low, high) * (scale or 2)
  changed = -inside if mode == "negate" else inside * inside
  y = cast(changed if mode else inside, dtype)
chips: [ascend910b]
"""
X = np.float32([-3, -1, 0, 2, 5])
CALLS = [
    ({}, X * 2),
    ({"low": None, "high": 1, "mode": "negate"}, np.minimum(X, 1) * -2),
    ({"low": 0, "scale": 0.5, "dtype": "float16"}, np.float16(np.maximum(X, 0) / 2)),
    ({"steps": [1], "mode": "square"}, (2 * X + 2) ** 2),
    ({"steps": [], "mode": ""}, X * 2),
]


def load(folder, text):
    (folder / "op.yaml").write_text(text)
    return opsmith.load(folder / "op.yaml")


def test_run_the_kernel_and_the_golden_agree(tmp_path):
    ops = load(tmp_path, DECLARATION)
    device = opsmith.Device("ascend910b", ops)
    opsmith.generate(ops["Bounded"], tmp_path / "project")
    module = runpy.run_path(next(tmp_path.rglob("golden.py")))
    (name,) = module["__golden__"]["kernel"].values()
    for attrs, expected in CALLS:
        assert device.run("Bounded", X, **attrs).tobytes() == expected.tobytes()
        assert device.launch(tmp_path / "project", X, **attrs).tobytes() == expected.tobytes()
        assert module[name](X, **attrs).tobytes() == expected.tobytes()
    with pytest.raises(opsmith.Error, match="scale > 0"):
        device.launch(tmp_path / "project", X, scale=-1)


def test_the_declaration_prints_back(tmp_path):
    op = load(tmp_path, DECLARATION)["Bounded"]
    assert "default: null" in op.to_yaml()
    assert load(tmp_path, op.to_yaml())["Bounded"] == op


def declared(attrs, compute, require="[]"):
    return (
        "op: One\ninputs: [{name: x, dtype: float32}]\noutputs: [{name: y, dtype: float32}]\n"
        f"attrs: {attrs}\nrequire: {require}\ncompute: {compute}\nchips: [ascend950]"
    )


def test_none_has_its_meaning_as_an_argument(tmp_path):
    ops = load(tmp_path, declared("{dim: {type: int, default: null}}", "y = sum(x, dim)"))
    device = opsmith.Device("ascend950", ops)
    assert device.infer("One", ("float32", (2, 3))).shape == ()
    assert device.infer("One", ("float32", (2, 3)), dim=0).shape == (3,)


def test_a_use_that_none_would_reach_is_an_error(tmp_path):
    attrs = "{a: {type: float, default: null}, b: {type: float, default: null}}"
    compute = "y = x * a if a is not None else x + b"
    with pytest.raises(opsmith.DefinitionError, match="'b' may be None"):
        load(tmp_path, declared(attrs, compute))["One"]
    assert load(tmp_path, declared(attrs, compute, "[a is not None or b is not None]"))["One"]


def test_text_and_bools(tmp_path):
    ops = load(tmp_path, declared("{s: {type: str, default: None}}", "y = x"))
    assert ops["One"].attrs[0].default == "None"
    with pytest.raises(opsmith.DefinitionError, match="cannot default to None"):
        load(tmp_path, declared("{flag: {type: bool, default: null}}", "y = x"))["One"]
